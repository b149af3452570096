#include "binding.hpp"
#include "library/shower_picture.hpp"

namespace fluence::python {

void bind_pictures(py::module_& module) {
  module.def("shower", [](Context const& context, Problem const& problem, std::uint64_t event,
                          int across, int up, std::optional<double> width, std::size_t most_steps) {
    ShowerPicture const shower = without_gil([&] {
      return picture_shower(context, problem, {event, across, up, width, most_steps});
    });
    io::Picture const& slice = shower.slice;
    py::list legend;
    for (auto const& [name, colour] : slice.legend) {
      legend.append(py::make_tuple(name, colour.text()));
    }
    return py::make_tuple(
        as_bytes_object(shower.steps), shower.steps_taken, as_bytes_object(slice.pixels),
        slice.across.pixels,
        py::make_tuple(slice.across.low, slice.across.high, slice.up.low, slice.up.high), legend,
        slice.title);
  });
}

}  // namespace fluence::python
