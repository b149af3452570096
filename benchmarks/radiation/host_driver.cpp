// Drives a radiation input as a host code would, and prints as JSON the seconds that each call
// takes.
#include <chrono>
#include <cstdio>
#include <fluence/fluence.hpp>
#include <functional>

namespace {

using fluence::radiation::Field;

double seconds_of(std::function<void()> const& work) {
  auto const start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> scaled(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

/// Before each step the temperatures are multiplied by `factor`.
void drive(fluence::Problem const& problem, int steps, double length, double factor) {
  fluence::Context const context;
  fluence::radiation::Solver solver(context, problem);
  std::string figures;
  auto const time = [&](std::string const& name, std::function<void()> const& work) {
    figures += ", \"" + name + "\": " + std::to_string(seconds_of(work));
  };
  std::uint64_t sweeps = 0;
  time("steps", [&] {
    for (int step = 0; step < steps; ++step) {
      solver.set(Field::temperature, scaled(solver.get(Field::temperature), factor));
      sweeps += solver.step(length).sweeps;
    }
  });

  solver.save();  // which allocates
  time("save", [&] { solver.save(); });
  time("undo", [&] { solver.undo(); });
  for (auto const& [name, field] : {std::pair{"set temperature", Field::temperature},
                                    std::pair{"set radiation_energy", Field::radiation_energy}}) {
    std::vector<double> const values = scaled(solver.get(field), 1.01);
    time(name, [&, changed = field] { solver.set(changed, values); });
  }
  time("get pressure", [&] { solver.get(Field::pressure); });
  std::vector<double> nodes = scaled(solver.mesh().nodes, 0.5);
  time("move_nodes, same order", [&] { solver.move_nodes(nodes); });
  for (std::size_t i = 0; i < nodes.size(); i += 3) nodes[i] += 0.3 * nodes[i + 1];
  time("move_nodes, new order", [&] { solver.move_nodes(nodes); });
  if (context.rank() > 0) return;
  std::printf("{\"sweeps\": %s, \"rebuilds\": %s%s}\n", std::to_string(sweeps).c_str(),
              std::to_string(solver.schedule_rebuilds()).c_str(), figures.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 5) {
    std::fputs("Usage: host_driver INPUT STEPS STEP_NS FACTOR [KEY=VALUE]...\n", stderr);
    return 2;
  }
  try {
    fluence::Problem problem = fluence::Problem::read(argv[1]);
    for (int i = 5; i < argc; ++i) problem.apply(argv[i]);
    drive(problem, std::stoi(argv[2]), std::stod(argv[3]), std::stod(argv[4]));
  } catch (std::exception const& fault) {
    std::fprintf(stderr, "host_driver: %s\n", fault.what());
    return 1;
  }
}
