#include "binding.hpp"

namespace fluence::python {
namespace {

/// Each row has the members of a PrimaryParticle, in their order.
std::vector<transport::PrimaryParticle> primaries_in(std::span<double const> table) {
  constexpr std::size_t columns = 10;
  std::vector<transport::PrimaryParticle> primaries;
  primaries.reserve(table.size() / columns);
  for (; table.size() >= columns; table = table.subspan(columns)) {
    primaries.push_back({static_cast<std::int32_t>(table[0]),
                         table[1],
                         {table[2], table[3], table[4]},
                         {table[5], table[6], table[7]},
                         table[8],
                         table[9] != 0});
  }
  return primaries;
}

}  // namespace

void bind_transport(py::module_& module) {
  using Solver = transport::Solver;
  using Seed = std::optional<std::uint64_t>;
  py::class_<Solver, Held<Solver>>(module, "TransportSolver")
      .def(py::init([](Context const& context, Problem const& problem) {
        return without_gil([&] { return Held<Solver>(new Solver(context, problem)); });
      }))
      .def("run_source",
           [](Solver& solver, std::uint64_t events, Seed seed) {
             return without_gil([&] { return solver.run(events, seed); });
           })
      .def("run_primaries", [](Solver& solver, py::buffer const& table, Seed seed) {
        std::vector const primaries = primaries_in(numbers_in(table));
        return without_gil([&] { return solver.run(primaries, seed); });
      });
}

}  // namespace fluence::python
