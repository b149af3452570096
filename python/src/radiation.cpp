#include "binding.hpp"

namespace fluence::python {
namespace {

using radiation::Field;
using radiation::LocalMesh;

void bind_radiation_data(py::module_& module) {
  py::enum_<Field>(module, "Field")
      .value("temperature", Field::temperature)
      .value("density", Field::density)
      .value("heat_capacity", Field::heat_capacity)
      .value("absorption", Field::absorption)
      .value("scattering", Field::scattering)
      .value("source", Field::source)
      .value("radiation_energy", Field::radiation_energy)
      .value("spectrum", Field::spectrum)
      .value("material_energy", Field::material_energy)
      .value("energy_given", Field::energy_given)
      .value("momentum_given", Field::momentum_given)
      .value("flux", Field::flux)
      .value("pressure", Field::pressure)
      .value("volume", Field::volume)
      .value("centre", Field::centre);
  py::class_<LocalMesh>(module, "LocalMesh")
      .def(py::init<decltype(LocalMesh::nodes), decltype(LocalMesh::node_ids),
                    decltype(LocalMesh::zone_nodes), decltype(LocalMesh::node_counts),
                    decltype(LocalMesh::regions), decltype(LocalMesh::boundaries)>());
}

}  // namespace

void bind_radiation(py::module_& module) {
  using radiation::Solver;
  bind_radiation_data(module);
  py::class_<Solver, Held<Solver>>(module, "RadiationSolver")
      .def(py::init([](Context const& context, Problem const& problem, LocalMesh const* zones,
                       bool sums_momentum) {
        return without_gil([&] {
          return Held<Solver>(zones != nullptr
                                  ? new Solver(context, problem, *zones, {sums_momentum})
                                  : new Solver(context, problem, {sums_momentum}));
        });
      }))
      .def("step",
           [](Solver& solver, double length) {
             radiation::StepReport const step = without_gil([&] { return solver.step(length); });
             return std::tuple(step.substeps, step.sweeps, step.material_energy,
                               step.radiation_energy, step.source_energy, step.inflow_energy,
                               step.outflow_energy, step.energy_error);
           })
      .def("get",
           [](Solver const& solver, Field field) {
             return as_bytes_object(without_gil([&] { return solver.get(field); }));
           })
      .def("set",
           [](Solver& solver, Field field, py::buffer const& array) {
             std::span const values = numbers_in(array);
             without_gil([&] { solver.set(field, values); });
           })
      .def("move_nodes",
           [](Solver& solver, py::buffer const& array) {
             std::span const coordinates = numbers_in(array);
             without_gil([&] { solver.move_nodes(coordinates); });
           })
      .def("set_time",
           [](Solver& solver, double time) { without_gil([&] { solver.set_time(time); }); })
      .def("save", [](Solver& solver) { without_gil([&] { solver.save(); }); })
      .def("undo", [](Solver& solver) { without_gil([&] { solver.undo(); }); })
      // These only look at what the host holds, and so wait for no other thread.
      .def("nodes", [](Solver const& solver) { return as_bytes_object(solver.mesh().nodes); })
      .def("zone_numbers",
           [](Solver const& solver) { return as_bytes_object(solver.zone_numbers()); })
      .def("time", &Solver::time)
      .def("suggested_step", &Solver::suggested_step)
      .def("zone_count", &Solver::zone_count)
      .def("group_bounds", &Solver::group_bounds);
}

}  // namespace fluence::python
