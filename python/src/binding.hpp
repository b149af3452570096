#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <span>

#include "fluence/fluence.hpp"

/// What the files of the extension share. Arrays cross as plain buffers, so that the extension
/// works with every release of NumPy.
namespace fluence::python {

namespace py = pybind11;

/// Every call of the library goes through this, since another thread may be inside the library and
/// waiting for the GIL. It raises what a callback or Ctrl-C has left pending.
template <class Work>
auto without_gil(Work work) {
  auto const raise_pending = [] {
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
  };
  auto const unlocked = [&] {
    py::gil_scoped_release const release;
    return work();
  };
  if constexpr (std::is_void_v<decltype(work())>) {
    unlocked();
    raise_pending();
  } else {
    auto value = unlocked();
    raise_pending();
    return value;
  }
}

struct DeleteWithoutGil {
  template <class T>
  void operator()(T* object) const {
    // Its members may need the GIL again, and must not see an exception that is on its way.
    py::error_scope const pending;
    py::gil_scoped_release const release;
    delete object;
  }
};

/// The holder for a class that has a Context.
template <class T>
using Held = std::unique_ptr<T, DeleteWithoutGil>;

/// The values of a C-contiguous array of float64, which must outlive them.
inline std::span<double const> numbers_in(py::buffer const& array) {
  py::buffer_info const info = array.request();
  if (info.format != "d" || PyBuffer_IsContiguous(info.view(), 'C') == 0) {
    throw py::type_error("a contiguous array of float64 is needed");
  }
  return {static_cast<double const*>(info.ptr), static_cast<std::size_t>(info.size)};
}

/// For numpy.frombuffer.
template <class T>
py::bytearray as_bytes_object(std::vector<T> const& values) {
  return {reinterpret_cast<char const*>(values.data()), values.size() * sizeof(T)};
}

void bind_pictures(py::module_& module);
void bind_radiation(py::module_& module);
void bind_transport(py::module_& module);

}  // namespace fluence::python
