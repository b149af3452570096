#include <pybind11/stl/filesystem.h>

#include <chrono>

#include "binding.hpp"

namespace fluence::python {
namespace {

/// Messages may quote any bytes from a user's files.
py::str decoded(std::string const& text) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
}

/// A Python function that the library may keep and call without the GIL. An exception from it stays
/// pending, which stops the run; `without_gil` then raises it.
class Callback {
 public:
  explicit Callback(py::object function)
      : function_(new py::object(std::move(function)), [](py::object* held) {
          py::gil_scoped_acquire const gil;
          delete held;
        }) {}

  template <class... Rest>
  void operator()(std::string const& text, Rest... rest) const {
    py::gil_scoped_acquire const gil;
    if (PyErr_Occurred() != nullptr) return;
    try {
      (*function_)(decoded(text), rest...);
    } catch (py::error_already_set& fault) {
      fault.restore();
    }
  }

 private:
  std::shared_ptr<py::object> function_;
};

/// Runs Python's signal handlers. Taking the GIL may mean a wait, so it does that only now and
/// then.
class SignalCheck {
 public:
  bool operator()() {
    auto const now = std::chrono::steady_clock::now();
    if (now < next_) return false;
    next_ = now + std::chrono::milliseconds(100);
    py::gil_scoped_acquire const gil;
    return PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0;
  }

 private:
  std::chrono::steady_clock::time_point next_;
};

Held<Context> make_context(std::optional<int> communicator, py::object const& on_note,
                           py::object const& on_warning, py::object const& on_progress) {
  ContextOptions options{communicator, Callback(on_note), Callback(on_warning)};
  options.should_stop = SignalCheck();
  if (!on_progress.is_none()) {
    options.on_progress = [show = Callback(on_progress)](ProgressReport const& report) {
      show(report.text, report.fraction, report.is_last);
    };
  }
  return without_gil([&] { return Held<Context>(new Context(options)); });
}

void translate(std::exception_ptr fault) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (fault) std::rethrow_exception(fault);
  } catch (Error const& error) {
    if (PyErr_Occurred() != nullptr) return;  // what stopped the run, such as KeyboardInterrupt
    char const* const name = dynamic_cast<BadInput const*>(&error) != nullptr      ? "BadInput"
                             : dynamic_cast<Interrupted const*>(&error) != nullptr ? "Interrupted"
                                                                                   : "Error";
    py::object const type = py::module_::import("fluence._errors").attr(name);
    PyErr_SetObject(type.ptr(), type(decoded(error.what()), error.is_on_all_ranks()).ptr());
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  module.attr("version") = version();
  module.attr("backend") = backend();

  py::class_<Context, Held<Context>>(module, "Context")
      .def(py::init(&make_context))
      .def("rank", &Context::rank);

  py::class_<Problem>(module, "Problem")
      .def_static("read", &Problem::read)
      .def_static("parse", &Problem::parse)
      .def("apply", [](Problem& problem, std::string text) { problem.apply(std::move(text)); })
      .def("toml", &Problem::toml);

  py::class_<Result>(module, "Result")
      .def("path", &Result::path)
      .def("image", [](Result const& result) {
        std::span const image = result.image();
        return py::bytes(reinterpret_cast<char const*>(image.data()), image.size());
      });

  module.def("validate", [](Context const& context, Problem const& problem) {
    return decoded(without_gil([&] { return validate(context, problem); }));
  });
  module.def("run", [](Context const& context, Problem const& problem,
                       std::optional<std::filesystem::path> const& output, bool restart,
                       bool resume, bool keep_earlier) {
    RunOptions const options{output.value_or(""), restart, resume, keep_earlier};
    return without_gil([&] { return run(context, problem, options); });
  });

  bind_pictures(module);
  bind_radiation(module);
  bind_transport(module);
}

}  // namespace fluence::python
