#include <mpi.h>

#include <cmath>
#include <numeric>

#include "exec/memory.hpp"
#include "library/results.hpp"

// These cases hold on any number of ranks.
namespace fluence::test {
namespace {

using radiation::Field;
using radiation::LocalMesh;
using radiation::Solver;
using Numbers = std::vector<double>;

constexpr double light_speed = 29.9792458;
constexpr double radiation_constant = 0.01372;

/// A warm box beside a hot wall, with no mesh.
Problem warm_box(std::vector<std::string> const& changes = {}) {
  Problem problem = Problem::parse(R"toml(
solver = "radiation"
angles.order = 4
groups = { bounds = "0.01 0.8 2.5 30 keV", extend = false }
convergence = { tolerance = 1e-11, max_uncovered = 1 }
time = { end = "0.06 ns", step = "0.02 ns", method = "euler" }
material = [{ absorption = "3 / T / E", scattering = 2, heat_capacity = 0.02, temperature = "0.3 keV" }]
boundary = { default = "reflecting", "x-" = { temperature = "1 keV" }, "x+" = "vacuum" }
)toml");
  for (std::string const& change : changes) problem.apply(change);
  return problem;
}

Problem meshed(Problem problem) {
  return problem.apply(R"(mesh.box={zones=[4,3,2],size="1 0.75 0.5 cm"})");
}

/// The same zones. The last rank gets every other one from the end, the first the rest, and those
/// between none. Each lists all the nodes.
LocalMesh scattered_zones(Context const& context, std::vector<std::size_t>& numbers) {
  LocalMesh mesh;
  for (int node = 0; node < 60; ++node) {
    int const i = node % 5;
    int const j = node / 5 % 4;
    int const k = node / 20;
    mesh.nodes.insert(mesh.nodes.end(), {0.25 * i, 0.25 * j, 0.25 * k});
    mesh.node_ids.push_back(1'000'000'000'000 - 7L * node);
  }
  for (std::uint32_t zone = 24; zone-- > 0;) {
    if (context.rank() != (zone % 2 == 0 ? 0 : context.size() - 1)) continue;
    std::uint32_t const n = zone % 4 + 5 * (zone / 4 % 3) + 20 * (zone / 12);
    mesh.zone_nodes.insert(mesh.zone_nodes.end(),
                           {n, n + 1, n + 6, n + 5, n + 20, n + 21, n + 26, n + 25});
    if (zone % 4 == 0) mesh.boundaries["x-"].push_back({n, n + 5, n + 20, n + 25});
    if (zone % 4 == 3) mesh.boundaries["x+"].push_back({n + 1, n + 6, n + 21, n + 26});
    if (zone % 4 == 1) mesh.regions["foil"].push_back(numbers.size());
    numbers.push_back(zone);
  }
  return mesh;
}

double on_all_ranks(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

/// The largest difference, over the largest value that is wanted.
double relative_distance(Numbers const& values, Numbers const& wanted) {
  REQUIRE(values.size() == wanted.size());
  double difference = 0;
  double largest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    difference =
        std::max(std::isnan(values[i]) ? HUGE_VAL : std::abs(values[i] - wanted[i]), difference);
    largest = std::max(largest, std::abs(wanted[i]));
  }
  return on_all_ranks(difference, MPI_MAX) / on_all_ranks(largest, MPI_MAX);
}

double distance_between(Solver const& solver, Solver const& other) {
  double worst = 0;
  for (Field const field : {Field::temperature, Field::spectrum, Field::flux, Field::pressure,
                            Field::material_energy, Field::volume}) {
    double const distance = relative_distance(solver.get(field), other.get(field));
    if (!(distance <= worst)) worst = distance;
  }
  return worst;
}

template <class Indices>
Numbers picked(Numbers const& all, Indices const& zones, std::size_t width = 1) {
  Numbers own;
  for (auto const zone : zones)
    own.insert(own.end(), &all[zone * width], &all[zone * width] + width);
  return own;
}

double sum_over_zones(Numbers const& values, std::size_t first = 0, std::size_t stride = 1) {
  double sum = 0;
  for (std::size_t i = first; i < values.size(); i += stride) sum += values[i];
  return on_all_ranks(sum, MPI_SUM);
}

double radiation_in(Solver const& solver) {
  Numbers energies = solver.get(Field::radiation_energy);
  Numbers const volumes = solver.get(Field::volume);
  for (std::size_t z = 0; z < volumes.size(); ++z) energies[z] *= volumes[z];
  return sum_over_zones(energies);
}

void fill(Solver& solver, Field field, Numbers const& of_each_zone) {
  Numbers values;
  for (std::size_t z = 0; z < solver.zone_count(); ++z) {
    values.insert(values.end(), of_each_zone.begin(), of_each_zone.end());
  }
  solver.set(field, values);
}

void scale_field(Solver& solver, Field field, double factor) {
  Numbers values = solver.get(field);
  for (double& value : values) value *= factor;
  solver.set(field, values);
}

/// The box's nodes, squeezed along x and sheared. Its mirrors stay in their planes.
Numbers deformed(Solver const& solver, double squeeze, double shear) {
  Numbers nodes = solver.mesh().nodes;
  for (std::size_t i = 0; i < nodes.size(); i += 3) {
    nodes[i] = nodes[i] * (1 - squeeze * nodes[i]) + shear * nodes[i + 1] * (1 + nodes[i + 2]);
  }
  return nodes;
}

/// Where the angular flux is held.
std::vector<std::vector<std::string>> const flux_homes{
    {},
    {"sweep.mode=streamed", "sweep.batch_groups=2", "sweep.batch_angles=5"},
    {"sweep.mode=streamed", "sweep.host_memory=1 MB", "sweep.streaming=per_iteration"}};

}  // namespace

TEST_CASE("A host that takes the input's steps gets the results of a run", "[host]") {
  Context const context;
  std::string const method = GENERATE("euler", "auto");
  Problem problem = meshed(warm_box({"output.flux=true", "material.0.source=0.5"}));
  problem.set("time.method", method).set("material.0.source_window", "0.01 0.04 ns");
  problem.set("convergence.tolerance", 1e-8).set("time.tolerance", 0.05);
  problem.set("sweep.mode", "streamed");
  Result const result = run(context, problem);
  Solver solver(context, problem);
  std::uint64_t sweeps = 0;
  for (double const inflow : result["history/inflow_energy"].numbers()) {
    solver.set(Field::temperature, solver.get(Field::temperature));  // which changes nothing
    radiation::StepReport const step = solver.step(0.02);
    CHECK_THAT(step.inflow_energy, WithinRel(inflow, 1e-9));
    sweeps += step.sweeps;
  }
  auto const stored = [&](std::string const& name, std::size_t width) {
    return picked(result["zones/" + name].numbers(), solver.zone_numbers(), width);
  };
  CHECK(relative_distance(solver.get(Field::temperature), stored("temperature", 1)) < 1e-8);
  CHECK(relative_distance(solver.get(Field::flux), stored("flux", 3)) < 1e-8);
  CHECK(relative_distance(solver.get(Field::centre), stored("centre", 3)) == 0);
  CHECK_THAT(sweeps, WithinAbs(result["counters/sweeps"].number(), 2));
  CHECK_THROWS_WITH(solver.step(0.02), mentions("raise time.end"));
}

TEST_CASE("A host's own zones, regions and boundaries serve as the problem's mesh",
          "[host][ranks]") {
  Context const context;
  std::vector<std::size_t> numbers;
  LocalMesh const zones = scattered_zones(context, numbers);
  auto const foil = [](Value const& region) {
    return Value::table({{"region", region}, {"absorption", 30}, {"temperature", "0.6 keV"}});
  };
  Solver solver(context, warm_box().add("material", foil("foil")), zones);
  for (int step = 0; step < 3; ++step) solver.step(0.02);

  Value const slab = Value::table({{"min", "0.25 0 0 cm"}, {"max", "0.5 1 1 cm"}});
  Result const result = run(context, meshed(warm_box()).add("material", foil(slab)));
  CHECK(relative_distance(solver.get(Field::temperature),
                          picked(result["zones/temperature"].numbers(), numbers)) < 1e-9);
}

TEST_CASE("What a host sets acts as the same in the input does", "[host]") {
  Context const context;
  Solver given(context,
               meshed(warm_box({"material.0.absorption=[5,2,0.5]", "material.0.scattering=[0,1,3]",
                                "material.0.source=[1,0,2]", "material.0.heat_capacity=0.05",
                                "material.0.temperature=0.2 keV",
                                "material.0.radiation_temperature=0.5 keV"})));
  Solver set(context, meshed(warm_box()));
  fill(set, Field::absorption, {5, 2, 0.5});
  fill(set, Field::scattering, {0, 1, 3});
  fill(set, Field::source, {1, 0, 2});
  fill(set, Field::heat_capacity, {0.05});
  fill(set, Field::temperature, {0.2});
  if (GENERATE(true, false)) {
    fill(set, Field::radiation_energy, {radiation_constant * std::pow(0.5, 4)});
  } else {
    fill(set, Field::spectrum, {1, 0, 1e-9});
    set.set(Field::spectrum, given.get(Field::spectrum));
  }
  for (int step = 0; step < 2; ++step) {
    given.step(0.02);
    CHECK_THAT(set.step(0.02).source_energy, WithinRel(3 * 0.375 * 0.02, 1e-12));
  }
  CHECK(distance_between(set, given) < 1e-9);
  CHECK(set.get(Field::scattering) == given.get(Field::scattering));
}

TEST_CASE("Opacities, heat capacities and electrons follow the density", "[host]") {
  Context const context;
  std::string const capacity = GENERATE("0.01 GJ/g/keV", "0.01 * rho^2 * (1 + T)");
  auto const solver_at = [&](double density) {
    Problem problem =
        meshed(warm_box({"material.0.absorption=2 * rho / E", "material.0.compton=true"}));
    problem.set("material.0.heat_capacity", capacity).set("material.0.density", density);
    return Solver(context, problem.set("material.0.electron_density", 3e24 * density));
  };
  Solver dense = solver_at(2);
  Solver compressed = solver_at(0.5);
  fill(compressed, Field::density, {2});
  dense.step(0.02);
  compressed.step(0.02);
  CHECK(distance_between(compressed, dense) < 1e-9);
}

TEST_CASE("Controlled steps follow the relaxation after each jump in temperature", "[host]") {
  // With the energy a T^4 in the matter too, the difference of the two decays as exp(-2 sigma c t).
  Context const context;
  Problem problem =
      meshed(warm_box({"groups={}", "boundary={default='reflecting'}", "time.method=auto",
                       "time.tolerance=0.002", "convergence.tolerance=1e-7"}));
  problem.apply("mesh.box.zones=[3,1,1]").set("material.0.absorption", 1);
  Solver solver(context, problem.set("material.0.heat_capacity", "4 * a * T^3"));
  double matter = radiation_constant * std::pow(0.3, 4);
  double light = matter;
  for (double const factor : {1.5, 0.8, 1.1, 1.0, 1.2}) {
    scale_field(solver, Field::temperature, factor);
    matter *= std::pow(factor, 4);
    double const moved = (matter - light) / 2 * (1 - std::exp(-2 * light_speed * 0.015));
    matter -= moved;
    light += moved;
    CHECK(solver.step(0.015).substeps < 100);  // each changes the radiation by 1.6%
    CHECK_THAT(radiation_in(solver) / 0.375, WithinRel(light, 0.004));
    CHECK_THAT(sum_over_zones(solver.get(Field::energy_given)) / 0.375, WithinRel(-moved, 0.02));
  }
  CHECK(solver.step(solver.suggested_step()).substeps == 1);
}

TEST_CASE("The suggested Euler step aims to change a zone by a tenth", "[host]") {
  // A source alone takes the radiation from 0.8 keV to 1 keV, which is a fifth of that.
  Context const context;
  Solver solver(context, meshed(warm_box({"groups={}", "boundary={default='reflecting'}",
                                          "material=[{temperature='0.8 keV'}]"})));
  fill(solver, Field::source, {radiation_constant * (1 - std::pow(0.8, 4)) / 0.01});
  solver.step(0.01);
  CHECK_THAT(solver.suggested_step(), WithinRel(0.005, 1e-6));
}

TEST_CASE("A cold wall of matter gets the energy and momentum of the beam that it absorbs",
          "[host]") {
  Context const context;
  Problem problem =
      meshed(warm_box({"groups={}", "mesh={}", "boundary.x-={flux=3,direction=[1,0,0]}",
                       "material=[{absorption=30,heat_capacity=1e9,temperature='0 keV'}]"}));
  problem.apply("mesh.box.zones=[30,1,1]").set("time.method", GENERATE("euler", "auto"));
  Solver solver(context, problem.set("convergence.tolerance", 1e-9), {.sums_momentum = true});
  radiation::StepReport const step = solver.step(0.01);

  // What is still in flight has the rest. A GJ ns/cm is 0.01 g cm/ns.
  double const absorbed = 3 * 0.375 * 0.01 - step.radiation_energy - step.outflow_energy;
  CHECK_THAT(sum_over_zones(solver.get(Field::energy_given)), WithinRel(absorbed, 1e-6));
  CHECK_THAT(sum_over_zones(solver.get(Field::momentum_given), 0, 3),
             WithinRel(0.01 * absorbed / light_speed, 2e-3));
  CHECK_THAT(sum_over_zones(solver.get(Field::pressure), 0, 9),
             WithinRel(sum_over_zones(solver.get(Field::radiation_energy)), 1e-3));
}

TEST_CASE("A mesh that has moved solves as one that was made there", "[host][ranks]") {
  Context const context;
  double const shear = GENERATE(0.0, 0.6);
  std::vector<std::size_t> numbers;
  LocalMesh zones = scattered_zones(context, numbers);
  Problem const problem =
      warm_box({"material.0.radiation_temperature=0 keV", "material.0.source=0.1"});
  Solver moved(context, problem, zones);
  zones.nodes = deformed(moved, 0.3, shear);
  moved.move_nodes(zones.nodes);
  CHECK(moved.schedule_rebuilds() == (shear > 0 ? 1 : 0));
  Solver made(context, problem, zones);
  for (int step = 0; step < 2; ++step) {
    made.step(0.02);
    CHECK(moved.step(0.02).energy_error < 1e-10);
  }
  CHECK(distance_between(moved, made) < 1e-9);
}

TEST_CASE("A host's rings and shells solve as those of a box, and move", "[host][ranks]") {
  Context const context;
  bool const is_rz = GENERATE(true, false);
  LocalMesh zones;
  for (std::uint32_t node = 0; node < (is_rz ? 14 : 7); ++node) {
    zones.nodes.insert(zones.nodes.end(), {0.1 * (node % 7), node < 7 ? 0 : 0.5, 0});
    zones.node_ids.push_back(node);
  }
  std::vector<std::size_t> numbers;
  for (std::uint32_t zone = context.rank(); zone < 6; zone += context.size()) {
    numbers.push_back(zone);
    zones.zone_nodes.insert(zones.zone_nodes.end(), {zone, zone + 1});
    if (is_rz) zones.zone_nodes.insert(zones.zone_nodes.end(), {zone + 8, zone + 7});
  }
  Problem problem =
      warm_box({"boundary={}", "material.0.radiation_temperature=0 keV", "output.flux=true"});
  problem.set("mesh.geometry", is_rz ? "rz" : "spherical");
  Solver solver(context, problem, zones);
  for (double& coordinate : zones.nodes) coordinate *= 2;
  solver.move_nodes(zones.nodes);
  for (int step = 0; step < 3; ++step) solver.step(0.02);
  problem.apply(is_rz ? "mesh.box={zones=[6,1],size='1.2 1 cm'}"
                      : "mesh.box={zones=[6],size='1.2 cm'}");
  CHECK(relative_distance(solver.get(Field::flux),
                          picked(run(context, problem)["zones/flux"].numbers(), numbers, 3)) <
        1e-9);

  double const energy = radiation_in(solver);
  solver.move_nodes(deformed(solver, 0.2, is_rz ? 0.6 : 0));  // which takes some nodes off the axis
  CHECK_THAT(radiation_in(solver), WithinRel(energy, 1e-13));
  CHECK(solver.step(0.02).energy_error < 1e-10);
  CHECK_THROWS_WITH(solver.move_nodes(deformed(solver, 9, 0)), mentions("radius"));

  // Isotropic radiation presses alike in all directions.
  fill(solver, Field::radiation_energy, {0});
  fill(solver, Field::radiation_energy, {3});
  Numbers const identity{1, 0, 0, 0, 1, 0, 0, 0, 1};
  CHECK(relative_distance(solver.get(Field::pressure),
                          picked(identity, std::vector<int>(numbers.size()), 9)) < 1e-6);
}

TEST_CASE("Radiation keeps its energy and its directions as the nodes move", "[host][ranks]") {
  Context const context;
  Problem const problem = meshed(warm_box(GENERATE(from_range(flux_homes))));
  Solver still(context, problem);
  Solver moved(context, problem);
  still.step(0.02);
  moved.step(0.02);
  for (double const shear : {0.0, 0.6}) {
    moved.move_nodes(deformed(still, 0.3, shear));
    CHECK_THAT(radiation_in(moved), WithinRel(radiation_in(still), 1e-13));
  }
  moved.move_nodes(still.mesh().nodes);
  CHECK(moved.schedule_rebuilds() == 2);
  still.step(0.02);
  moved.step(0.02);
  CHECK(distance_between(moved, still) < 1e-9);

  // The next step starts from the angular flux, and so would not balance if that had been missed.
  moved.move_nodes(deformed(still, 0.2, 0));
  scale_field(moved, Field::radiation_energy, 0.7);
  CHECK(moved.step(0.02).energy_error < 1e-10);
}

TEST_CASE("Undo takes back steps, fields and moves, wherever the flux is held", "[host]") {
  Context const context;
  Problem problem = meshed(warm_box(GENERATE(from_range(flux_homes))));
  problem.set("time.method", "auto").set("time.tolerance", 0.1).set("convergence.tolerance", 1e-8);
  problem.set("material.0.radiation_temperature", "0.8 keV");
  Solver plain(context, problem);
  Solver undone(context, problem);
  for (int step = 0; step < 2; ++step) {
    undone.save();
    undone.step(0.001);
    fill(undone, Field::absorption, {1, 1, 1});
    fill(undone, Field::heat_capacity, {1});
    undone.move_nodes(deformed(plain, 0.01, 0.6 * step));
    undone.step(0.001);
    undone.undo();
    CHECK(undone.time() == plain.time());
    CHECK(undone.step(0.002).substeps == plain.step(0.002).substeps);
    CHECK(distance_between(undone, plain) < 1e-6);
  }
}

TEST_CASE("Arrays may be on the device, and the flux in single precision", "[host]") {
  Context const context;
  Problem problem = meshed(warm_box({"material.0.radiation_temperature=0 keV"}));
  Solver on_host(context, problem);
  Solver on_device(context, problem.set("sweep.precision", "single"));
  auto const as_span = [](exec::Array<double> const& array) {
    return std::span(array.data(), array.size());
  };
  on_host.move_nodes(deformed(on_host, 0.1, 0));
  on_device.move_nodes(as_span(exec::Array<double>(on_host.mesh().nodes)));
  for (Field const field : {Field::radiation_energy, Field::temperature, Field::heat_capacity}) {
    Numbers const values(on_host.zone_count(), 0.05);
    on_host.set(field, values);
    on_device.set(field, as_span(exec::Array<double>(values)));
    on_host.step(0.02);
    on_device.step(0.02);
  }
  for (Field const field : {Field::temperature, Field::pressure, Field::volume}) {
    exec::Array<double> const values(on_device.zone_count() * on_device.width(field));
    on_device.get(field, as_span(values));
    CHECK(relative_distance(values.download(), on_host.get(field)) < 1e-6);
  }
}

TEST_CASE("A fault on one rank is thrown on all, and the solver goes on", "[host][ranks]") {
  int polls = -1;
  Context const context({.should_stop = [&] { return --polls == 0; }});
  bool const is_last = context.rank() == context.size() - 1;
  Problem const problem = meshed(warm_box({"material.0.absorption=T < 5 ? 3 : -1"}));
  Solver plain(context, problem);
  Solver solver(context, problem);
  plain.step(0.02);
  solver.step(0.02);

  Numbers temperatures = solver.get(Field::temperature);
  if (is_last) temperatures[1] = std::nan("");
  CHECK_THROWS_WITH(solver.set(Field::temperature, temperatures), mentions("zone 1 has nan"));
  if (is_last) temperatures.pop_back();
  CHECK_THROWS_AS(solver.set(Field::temperature, temperatures), BadInput);
  CHECK_THROWS_WITH(solver.move_nodes(deformed(solver, 0.9, 0)), mentions("inside out"));
  CHECK_THROWS_WITH(solver.step(is_last ? -1 : 0.02), mentions("from 1e-30"));
  CHECK_THROWS_WITH(solver.get(Field::momentum_given), mentions("sums_momentum"));
  CHECK_THROWS_WITH(solver.undo(), mentions("call save"));
  if (is_last) polls = 3;
  CHECK_THROWS_AS(solver.step(0.02), Interrupted);

  solver.save();
  temperatures = solver.get(Field::temperature);
  if (is_last) temperatures[0] = 6;
  solver.set(Field::temperature, temperatures);
  CHECK_THROWS_WITH(solver.step(0.02), mentions("absorption"));
  solver.undo();

  plain.step(0.02);
  solver.step(0.02);
  CHECK(distance_between(solver, plain) < 1e-9);
}

TEST_CASE("Zones that make no mesh are refused on all ranks", "[host][ranks]") {
  Context const context;
  std::vector<std::size_t> numbers;
  auto const refuses = [&](std::string const& text, std::function<void(LocalMesh&)> const& spoil) {
    numbers.clear();
    LocalMesh zones = scattered_zones(context, numbers);
    if (context.rank() == context.size() - 1) spoil(zones);
    CHECK_THROWS_WITH(Solver(context, warm_box(), zones), mentions(text));
  };
  refuses("has node 60", [](LocalMesh& mesh) { mesh.zone_nodes[3] = 60; });
  refuses("ends within zone", [](LocalMesh& mesh) { mesh.zone_nodes.pop_back(); });
  refuses("has 7 nodes", [](LocalMesh& mesh) { mesh.node_counts = {7}; });
  refuses("node_ids", [](LocalMesh& mesh) { mesh.node_ids.pop_back(); });
  refuses("is at nan", [](LocalMesh& mesh) { mesh.nodes[177] = std::nan(""); });
  refuses("inside out", [](LocalMesh& mesh) { std::swap(mesh.zone_nodes[0], mesh.zone_nodes[6]); });
  refuses("that has its id", [](LocalMesh& mesh) { mesh.node_ids[59] = mesh.node_ids[4]; });
  refuses("no face on the outside", [](LocalMesh& mesh) { mesh.boundaries["x+"][0][0] = 1; });
  refuses("has zone 24", [](LocalMesh& mesh) { mesh.regions["foil"].push_back(24); });
  refuses("overlap", [](LocalMesh& mesh) {
    for (int c = 0; c < 8; ++c) mesh.zone_nodes.push_back(mesh.zone_nodes[c]);
  });
  CHECK_THROWS_WITH(Solver(context, meshed(warm_box()), scattered_zones(context, numbers)),
                    mentions("the caller's own zones"));
}

}  // namespace fluence::test
