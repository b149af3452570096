// Seeds: test/io/seeds/radiation*.toml test/io/seeds/formula.txt inputs/radiation/*.toml

#include <numeric>

#include "radiation/problem/formula.hpp"
#include "radiation/problem/opacity_law.hpp"
#include "radiation/problem/problem.hpp"
#include "support/files.hpp"
#include "support/fuzz.hpp"
#include "support/fuzzed_input.hpp"

namespace fluence::test {
namespace {

void try_formula(std::string const& text) {
  try {
    radiation::Formula const formula =
        radiation::Formula(text, "T", io::Dimension::opacity).at_energy(3);
    for (double const temperature : {0.0, 0.5, 1e9}) formula(temperature);
  } catch (std::invalid_argument const&) {  // NOLINT(bugprone-empty-catch): a refusal is right
  }
}

/// A large mesh is a fair request, which only slows the search.
bool has_large_mesh(io::Section const& input) {
  io::Section const mesh = input.section("mesh");
  if (mesh.has("sphere")) return mesh.section("sphere").integer("zones", 1, 1 << 27) > 500;
  if (!mesh.has("box")) return false;
  io::Section const box = mesh.section("box");
  double count = 1;
  if (box.has("zones")) {
    for (double const zones : box.numbers("zones", "")) count *= zones;
  } else {
    for (char const* axis : {"x", "y", "z", "r"}) {
      if (!box.has(axis)) continue;
      std::vector<double> const blocks = box.section(axis).numbers("zones", "");
      count *= std::accumulate(blocks.begin(), blocks.end(), 0.0);
    }
  }
  return count > 500 && count <= 1 << 27;
}

}  // namespace

/// Bytes that start with = are one formula, which is far quicker to try than a whole input.
void fuzz(std::string_view bytes) {
  if (bytes.starts_with('=')) return try_formula(std::string(bytes.substr(1)));
  static Scratch const scratch;
  [[maybe_unused]] static auto const table =
      scratch.write("table.csv", "T,E,value\n1,1,1\n1,2,0\n2,1,3\n2,2,4\n");
  if (may_leave_directory(bytes)) return;
  auto const input = io::Section::load(scratch.write("in.toml", bytes), overrides_in(bytes));
  if (has_large_mesh(input)) return;
  radiation::Problem const problem = radiation::read_problem(input);
  check_reads_back(input, scratch);
  double const step = problem.time ? problem.time->step : 0;
  std::vector<double> groups(problem.groups());
  for (radiation::Material const& material : problem.materials) {
    material.absorption->fill(2, material.density, groups);
    material.source(0, step, groups);
  }
  for (radiation::Boundary const& boundary : problem.boundaries) boundary.temperature(step);
}

}  // namespace fluence::test
