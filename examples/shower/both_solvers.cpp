#include <cstdio>
#include <fluence/fluence.hpp>

namespace {

/// Electrons of several energies in one detector, whose tables are built once.
void run_showers(fluence::Context const& context, char const* input) {
  fluence::transport::Solver solver(context,
                                    fluence::Problem::read(input).set("source.energy", "100 MeV"));
  for (double const energy : {100, 200, 400}) {
    std::vector<fluence::transport::PrimaryParticle> const electrons(
        10, {.pdg_code = 11, .energy = energy, .position = {-22, 0, 0}, .direction = {1, 0, 0}});
    double const deposit = solver.run(electrons)["tallies/energy/deposited"].number() / 10;
    if (context.rank() == 0) std::printf("%g MeV deposits %.0f MeV\n", energy, deposit);
  }
}

/// A slab that a black body heats from one side.
void heat_slab(fluence::Context const& context) {
  fluence::Problem problem = fluence::Problem::radiation();
  problem.set("mesh.box.zones", {10, 1, 1}).set("mesh.box.size", "1 0.1 0.1 cm");
  problem.set("angles.order", 2).set("time.end", "0.1 ns").set("time.step", "0.05 ns");
  problem.set("material",
              fluence::Value::table(
                  {{"absorption", 5}, {"heat_capacity", 0.03}, {"temperature", "0.1 keV"}}));
  problem.set("boundary.default", "reflecting").set("boundary.x-.temperature", "1 keV");
  std::vector const temperatures = fluence::run(context, problem)["zones/temperature"].numbers();
  if (context.rank() == 0) std::printf("The slab's face is at %.2f keV\n", temperatures.front());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("Usage: both_solvers testem3.toml\n", stderr);
    return 2;
  }
  fluence::Context const context;
  run_showers(context, argv[1]);
  heat_slab(context);
} catch (fluence::Error const& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
