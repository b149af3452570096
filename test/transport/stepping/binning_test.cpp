#include <fmt/format.h>

#include "transport/stepping/scored.hpp"

/// Meshes and profiles against the same volume cut into real ones.
namespace fluence::test {
namespace {

/// The runs have different seeds, so each bin may differ by four errors of the difference.
void check_bins(Estimates const& scored, Estimates const& real) {
  for (std::size_t i = 0; i < real.means.size(); ++i) {
    CAPTURE(i);
    CHECK_THAT(scored.means.at(i),
               WithinAbs(real.means[i], 4 * std::hypot(scored.errors.at(i), real.errors[i])));
  }
}

Estimates profile_of(Tallies const& tallies, std::uint32_t first, std::uint32_t bins) {
  Estimates estimates;
  for (std::uint32_t i = 0; i < bins; ++i) estimates.add(tallies.per_primary({first + i}));
  return estimates;
}

Problem electrons_into(Detector detector, double energy, std::uint64_t seed) {
  Problem problem = beam_into(std::move(detector), Species::electron, energy, 2000);
  problem.sources.beams[0].position.x = -1e-7;
  problem.seed = seed;
  return problem;
}

}  // namespace

TEST_CASE("A depth profile and a mesh give what real layers do") {
  struct Slab {
    char const* material;
    double energy;
    double width;
    int layers;
    double field;
  };
  auto const [material, energy, width, layers, field] =
      GENERATE(Slab{"G4_WATER", 1, 0.025, 17, 0}, Slab{"G4_WATER", 10, 0.1, 50, 0},
               Slab{"G4_Pb", 2, 0.005, 12, 0}, Slab{"G4_WATER", 2, 0.05, 12, 1.5});
  CAPTURE(material, energy, field);
  Problem cut = electrons_into(make_stack(material, width, layers), energy, 1);
  cut.field.uniform.strength = field;
  ask_for(cut, fmt::format("cells = [{{volumes = '{}'}}]", material));
  Scored const real(cut);
  Estimates const expected = real.means(real.named.cells[0].block);

  double const depth = width * layers;
  Problem whole = electrons_into(make_stack(material, depth, 1), energy, 2);
  whole.field = cut.field;
  ask_for(whole, fmt::format("depth = {{max = '{} cm', bins = {}}}", depth, layers));
  Tallies const tallies = simulate(whole).tallies;
  check_bins(profile_of(tallies, tallies.layout().first_depth(), layers), expected);

  ask_for(whole, fmt::format("meshes = [{{min = '0 -50 -50 cm', max = '{} 50 50 cm', "
                             "bins = [{}, 1, 1]}}]",
                             depth, layers));
  whole.seed = 3;
  Scored const meshed(whole);
  check_bins(meshed.means(meshed.named.meshes[0].block), expected);
}

TEST_CASE("In thin layers, steps cross the bins and give what real bins do") {
  struct Stack {
    char const* material;
    double energy;
    double bin;
    int layers;
  };
  constexpr int bins = 6;
  auto const [material, energy, bin, layers] =
      GENERATE(Stack{"G4_Pb", 100, 0.3, 4}, Stack{"G4_WATER", 1, 0.06, 27});
  CAPTURE(material);
  Problem cut = electrons_into(make_stack(material, bin, bins), energy, 1);
  ask_for(cut, fmt::format("cells = [{{volumes = '{}'}}]", material));
  Scored const real(cut);

  Problem thin = electrons_into(make_stack(material, bins * bin / layers, layers), energy, 2);
  double const bare_steps = simulate(thin).counters.steps;
  ask_for(thin, fmt::format("meshes = [{{min = '0 -50 -50 cm', max = '{} 50 50 cm', "
                            "bins = [{}, 1, 1]}}]",
                            bins * bin, bins));
  Scored const meshed(thin);
  check_bins(meshed.means(meshed.named.meshes[0].block), real.means(real.named.cells[0].block));
  CHECK(meshed.results.counters.steps < 1.02 * bare_steps);
}

TEST_CASE("A radial profile and a cylindrical mesh give what real tubes do") {
  constexpr int rings = 12;
  constexpr double width = 0.025;
  Detector tubes;
  std::vector<Daughter> placed;
  for (int i = 0; i < rings; ++i) {
    Radii const radii{i * width, (i + 1) * width};
    placed.push_back({add_volume(tubes, "G4_WATER", make_cone(1, radii, radii, {0, 2 * pi})),
                      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}}});
  }
  add_volume(tubes, "G4_WATER", make_box({9, 9, 9}), placed);
  Tallies const real = simulate(electrons_into(tubes, 1, 1)).tallies;
  Estimates expected;
  for (int i = 0; i < rings; ++i) expected.add(real.per_primary({TallyLayout::deposit(i)}));

  Detector water;
  add_volume(water, "G4_WATER", make_box({9, 9, 9}));
  Problem whole = electrons_into(water, 1, 2);
  ask_for(whole, R"(radius = {max = '3 mm', bins = 12}
[[meshes]]
shape = 'cylinder'
origin = '0 0 0 cm'
axis = [1, 0, 0]
radius = '3 mm'
length = '2 cm'
bins = [12, 1, 1])");
  Scored const run(whole);
  Tallies const& tallies = run.results.tallies;
  check_bins(run.means(run.named.meshes[0].block), expected);
  check_bins(profile_of(tallies, tallies.layout().first_radius(), rings), expected);
}

TEST_CASE("No part of a deposit in lead leaks into the voxel of vacuum behind it") {
  Problem problem = electrons_into(make_stack("G4_Pb", 0.01, 1), 10, 1);
  ask_for(problem,
          "meshes = [{min = '-0.1 -500 -500 mm', max = '0.2 500 500 mm', bins = [3,1,1]}]");
  Scored const run(problem);
  std::vector<double> const voxels = run.means(run.named.meshes[0].block).means;
  CHECK(voxels[0] == 0);
  CHECK(voxels[1] > 0.1);
  CHECK(voxels[2] == 0);
}

}  // namespace fluence::test
