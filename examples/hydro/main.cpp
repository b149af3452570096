// A piston drives a radiative shock into a gas. The gas is this program's, and the radiation is
// Fluence's.
#include <cstdio>
#include <fluence/fluence.hpp>
#include <string>

#include "gas.hpp"

namespace {

using fluence::radiation::Field;
using fluence::radiation::Solver;
using hydro::Gas;
using hydro::gigajoule;

// With 1 g/cm^3 these give the gas of Lowrie and Edwards, Shock Waves 18 (2008) 129.
constexpr double start_temperature = 0.12156;  // keV
constexpr double absorption = 577.35;          // 1/cm

/// Fluence's mesh is a column of hexahedra along z, with four nodes for each of the gas's.
std::vector<double> coordinates_of(Gas const& gas) {
  std::vector<double> coordinates;
  for (double const z : gas.position) {
    coordinates.insert(coordinates.end(), {0, 0, z, 1, 0, z, 1, 1, z, 0, 1, z});
  }
  return coordinates;
}

Solver make_solver(fluence::Context const& context, Gas const& gas, double end) {
  fluence::radiation::LocalMesh mesh{.nodes = coordinates_of(gas)};
  for (std::uint32_t i = 0; i < gas.zones(); ++i) {
    for (std::uint32_t corner = 0; corner < 8; ++corner) mesh.zone_nodes.push_back(4 * i + corner);
  }
  fluence::Problem problem = fluence::Problem::radiation();
  problem
      .set("angles.order", 2)  // whose Eddington factor is 1/3, as in diffusion
      .set("boundary.default", "reflecting")
      .set("time.method", "euler")  // the gas's steps are short enough
      .set("time.end", std::to_string(end) + " ns")
      .set("time.step", std::to_string(end / 1000) + " ns")
      .add("material",
           fluence::Value::table({{"absorption", absorption},
                                  {"heat_capacity", 1},  // until the gas gives its own
                                  {"temperature", std::to_string(start_temperature) + " keV"}}));
  return {context, problem, mesh, {.sums_momentum = true}};
}

/// The gas moves first, and the radiation moves with it. Then they exchange energy and momentum.
void advance(Gas& gas, Solver& radiation, double step) {
  std::vector<double> const pressure = radiation.get(Field::pressure);
  std::vector<double> const old_volume = radiation.get(Field::volume);
  gas.advance(step);
  radiation.move_nodes(coordinates_of(gas));

  std::vector<double> energy = radiation.get(Field::radiation_energy);
  std::vector<double> temperature(gas.zones());
  std::vector<double> capacity(gas.zones());
  for (std::size_t i = 0; i < gas.zones(); ++i) {
    double const work = pressure[9 * i + 8] * (gas.volume(i) - old_volume[i]);  // along z
    energy[i] -= work / gas.volume(i);
    temperature[i] = gas.temperature(i);
    capacity[i] = gas.density(i) * hydro::specific_heat / gigajoule;
  }
  radiation.set(Field::radiation_energy, energy);
  radiation.set(Field::temperature, temperature);
  radiation.set(Field::heat_capacity, capacity);
  radiation.step(step);

  std::vector<double> const heat = radiation.get(Field::energy_given);
  std::vector<double> const momentum = radiation.get(Field::momentum_given);
  for (std::size_t i = 0; i < gas.zones(); ++i) {
    gas.energy[i] += heat[i] * gigajoule;
    gas.push(i, momentum[3 * i + 2]);
  }
}

void print_profile(Gas const& gas, Solver const& radiation) {
  std::vector<double> const energy = radiation.get(Field::radiation_energy);
  std::puts("z_cm,density_g_per_cm3,velocity_cm_per_ns,temperature_keV,radiation_GJ_per_cm3");
  for (std::size_t i = 0; i < gas.zones(); ++i) {
    std::printf("%.9g,%.9g,%.9g,%.9g,%.9g\n", gas.position[i] + gas.volume(i) / 2, gas.density(i),
                (gas.velocity[i] + gas.velocity[i + 1]) / 2, gas.temperature(i), energy[i]);
  }
}

/// Until the shock has crossed three quarters of the gas.
void run_shock(double mach, int zones, double length, double density) {
  if (!(mach > 1 && zones > 1 && length > 0 && density > 0)) {
    throw std::invalid_argument(
        "the Mach number and the zones must be over 1, and the rest over 0");
  }
  fluence::Context const context;
  Gas gas(zones, length, density, start_temperature);
  double const sound = hydro::sound_speed(start_temperature);
  gas.velocity[0] = 2 / (hydro::adiabatic_index + 1) * (mach - 1 / mach) * sound;
  double const end = 0.75 * length / (mach * sound);

  Solver radiation = make_solver(context, gas, end);
  while (radiation.time() < end) {
    advance(gas, radiation, std::min(gas.longest_step(), radiation.suggested_step()));
  }
  print_profile(gas, radiation);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || argc > 5) {
    std::fputs("Usage: hydro MACH [ZONES [LENGTH_CM [DENSITY_G_PER_CM3]]] > shock.csv\n", stderr);
    return 2;
  }
  try {
    run_shock(std::stod(argv[1]), argc > 2 ? std::stoi(argv[2]) : 400,
              argc > 3 ? std::stod(argv[3]) : 0.06, argc > 4 ? std::stod(argv[4]) : 1);
  } catch (std::exception const& fault) {
    std::fprintf(stderr, "hydro: %s\n", fault.what());
    return 1;
  }
}
