#include "transport/stepping/scored.hpp"

namespace fluence::test {
namespace {

constexpr std::uint32_t iron = 0;
constexpr std::uint32_t tank = 2;

/// 1 MeV photons onto a wall of iron in slices of 2 cm, with a tank of water behind it.
Problem shield(std::uint32_t slices, std::uint64_t photons, std::string const& input = "") {
  Detector built;
  double const half = slices;
  Daughter first{iron, {}};
  first.transform.origin.x = 1 - half;
  add_volume(built, "G4_Fe", make_box({1, 50, 50}));
  add_volume(built, "G4_AIR", make_box({half, 50, 50}), {first});
  built.volumes[1].row = transport::Row{{1, 0, 0}, -half, 2, slices};
  add_volume(built, "G4_WATER", make_box({5, 50, 50}));
  std::vector<Daughter> placed{{1, {}}, {tank, {}}};
  placed[0].transform.origin.x = half;
  placed[1].transform.origin.x = 2 * half + 6;
  add_volume(built, "G4_Galactic", make_box({200, 200, 200}), placed);

  Problem problem = beam_into(built, Species::photon, 1, photons);
  problem.scoring.exit_angle = {1, 1e-6};
  Scratch const scratch;
  io::Section const file = io::Section::load(scratch.write("in.toml", input), {});
  TallyRequests const tallies = read_tallies(file.section("tallies"), problem.detector).second;
  problem.importances = read_importances(file, problem.detector, tallies);
  return problem;
}

constexpr char const* doubling = "[[importance]]\nvolumes = 'G4_Fe'\nper_copy = 2.1\n";

void check_agreement(Results const& a, Results const& b, std::uint32_t sum) {
  Estimate const one = a.tallies.per_primary({sum});
  Estimate const other = b.tallies.per_primary({sum});
  CAPTURE(sum);
  CHECK_THAT(one.mean, WithinAbs(other.mean, 4 * std::hypot(one.error, other.error)));
  CHECK(std::hypot(one.error, other.error) < 0.1 * one.mean);
}

}  // namespace

TEST_CASE("Means with importances are those of the analogue run") {
  Results const analogue = simulate(shield(4, 40000));
  std::string const input = GENERATE(as<std::string>{}, doubling,
                                     // Falling; and a jump that takes several steps to make up.
                                     "[[importance]]\nvolumes = 'G4_Fe'\nper_copy = 0.8\n",
                                     "[[importance]]\nvolumes = 'G4_WATER'\nvalue = 37\n");
  CAPTURE(input);
  Results const weighted = simulate(shield(4, 20000, input));
  for (std::uint32_t const sum :
       {TallyLayout::deposit(iron), TallyLayout::length(iron), TallyLayout::deposit(tank),
        std::uint32_t{TallyLayout::escaped_energy}, std::uint32_t{TallyLayout::transmitted}}) {
    check_agreement(analogue, weighted, sum);
  }
  auto const [roulette, error] =
      weighted.tallies.per_primary({weighted.tallies.layout().roulette_energy()});
  CHECK(error > 0);
  CHECK_THAT(roulette, WithinAbs(0, 4 * error));
}

TEST_CASE("Importances find the one photon in a million that crosses a shield uncollided") {
  Problem problem = shield(14, 12000, "[[importance]]\nvolumes = 'G4_Fe'\nper_copy = 2.2\n");
  problem.range_cut = 10;
  Results const results = simulate(problem);
  auto const [mean, error] = results.tallies.per_primary({results.tallies.layout().first_angle()});
  // XCOM without coherent scattering: 0.0595 cm2/g in iron, and 0.0707 in water. The tables are
  // within 1% of it, which is 14% at this depth.
  double const exact = std::exp(-0.0595 * 7.874 * 28 - 0.0707 * 10);
  CHECK_THAT(mean, WithinAbs(exact, 3 * error + 0.14 * exact));
  CHECK(error < 0.15 * mean);
}

TEST_CASE("The errors of a run with importances are the spread between seeds") {
  constexpr int runs = 40;
  Problem problem = shield(5, 500, doubling);
  problem.range_cut = 10;
  double sum = 0;
  double squares = 0;
  double variances = 0;
  for (problem.seed = 1; problem.seed <= runs; ++problem.seed) {
    auto const [mean, error] = simulate(problem).tallies.per_primary({TallyLayout::deposit(tank)});
    sum += mean;
    squares += square(mean);
    variances += square(error);
  }
  double const spread = std::sqrt((squares - square(sum) / runs) / (runs - 1));
  CHECK_THAT(spread / std::sqrt(variances / runs), WithinAbs(1, 3 / std::sqrt(2.0 * runs)));
}

TEST_CASE("Weights follow their tracks, however those are scheduled") {
  Problem problem =
      shield(6, 300, doubling + std::string("[[importance]]\nvolumes = 'G4_WATER'\nvalue = 900"));
  Results const first = simulate(problem);
  for (SteppingOptions const& options :
       {SteppingOptions{3}, SteppingOptions{50, SortKey::shuffle, "advance", 1, true},
        SteppingOptions{20, SortKey::none, "advance", 1, false, LaunchMode::graph, 32}}) {
    problem.stepping = options;
    CHECK(simulate(problem).tallies.sums() == first.tallies.sums());
  }
}

TEST_CASE("An importance of 0 ends every track, and the balance has its energy") {
  Results const results = simulate(shield(2, 100, "[[importance]]\nvolumes = 'G4_Fe'\nvalue = 0"));
  CHECK_THAT(results.balance().roulette, WithinRel(100, 1e-9));
}

TEST_CASE("Importances that cannot work are refused") {
  auto const [input, cause] = GENERATE(table<std::string, std::string>(
      {{"[[importance]]\nvolumes = 'G4_WATER'\nper_copy = 2", "is for replicas"},
       {"[[importance]]\nvolumes = 'G4_WATER'\nvalue = -1", "value"},
       {"[[importance]]\nvolumes = 'G4_WATER'\nvalue = 1e11", "cannot resolve"},
       {"[[importance]]\nvolumes = 'G4_Fe'\nper_copy = 20", "cannot resolve"},
       {"[[importance]]\nvolumes = 'G4_Fe'\n[[tallies.events]]\nvolumes = '*'", "analogue"},
       {"[[importance]]\nvolumes = 'G4_Fe'\n[[tallies.pulse_heights]]\nvolumes = '*'\nmax = '1 "
        "MeV'",
        "analogue"},
       {"[[importance]]\nvolumes = 'G4_Fe'\n[[tallies.cells]]\nvolumes = '*'\nper_event = true",
        "analogue"}}));
  CHECK_THROWS_WITH(shield(10, 1, input), mentions(cause) && mentions("in.toml"));
}

}  // namespace fluence::test
