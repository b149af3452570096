#include "transport/field/fields.hpp"
#include "transport/stepping/shower.hpp"
#include "transport/stepping/step_charged.hpp"

namespace fluence::test {
namespace {

struct Life {
  Track track;
  Step::Fate fate = Step::Fate::alive;
  int steps = 0;
  double length = 0;
  double first_hit = infinity;  ///< the length at which it first met a boundary
};

/// Steps an electron among boxes until it ends, and skips its discrete interactions.
Life follow(Params const& params, Ray const& start, double energy) {
  Life life;
  life.track.particle = {start.direction, energy, Species::electron};
  life.track.position = start.origin;
  life.track.nav = params.navigator<SolidSet::boxes>().locate(start.origin);
  for (ChargedState state; life.fate == Step::Fate::alive; ++life.steps) {
    if (life.steps > 100000) FAIL("it hangs");
    Rng const rng = life.track.next_rng(params.seed, 0);
    Step const step =
        params.field.kind == FieldKind::map
            ? ChargedStep<SolidSet::boxes, FieldKind::map>(params, life.track, state, rng).take()
            : ChargedStep<SolidSet::boxes, FieldKind::uniform>(params, life.track, state, rng)
                  .take();
    life.fate = step.fate;
    life.length += step.length;
    if (state.on_boundary) life.first_hit = min(life.first_hit, life.length);
  }
  return life;
}

/// A detector whose field can be changed.
struct Bench {
  Problem problem;
  Model model{problem};

  explicit Bench(Detector detector)
      : problem(beam_into(std::move(detector), Species::electron, 1, 1)) {}

  Params with(Field field) {
    problem.field = std::move(field);
    return model.view();
  }

  /// Makes its test run twice (by GENERATE): with the helix, and with the map's integrator.
  Params with_constant(Vec3 field) {
    bool const as_map = GENERATE(false, true);
    UNSCOPED_INFO("as a map: " << as_map);
    return with(make_constant(problem.detector, field, as_map));
  }
};

/// A field that is 1 T at the origin, and doubles 10 cm along z either way. It has no divergence.
Field make_bottle(Detector const& detector) {
  return make_map(detector, {evenly(0, 4, 8), evenly(-20, 20, 400)}, [](Vec3 p) {
    return Vec3{-p.x * p.z / 100, 0, 1 + square(p.z) / 100};
  });
}

/// The radius in 1 T.
double radius_of(double energy) {
  return std::sqrt(energy * (energy + 2 * electron_mass)) / 2.99792458;
}

void check_same_scores(Problem const& first, Problem const& second) {
  Tallies const one = simulate(first).tallies;
  Tallies const other = simulate(second).tallies;
  for (std::uint32_t const index : {TallyLayout::deposit(0), TallyLayout::length(0)}) {
    Estimate const a = one.per_primary({index});
    Estimate const b = other.per_primary({index});
    CHECK_THAT(a.mean, WithinAbs(b.mean, 4 * std::hypot(a.error, b.error)));
  }
  CHECK(one.total({TallyLayout::stuck_tracks}) + other.total({TallyLayout::stuck_tracks}) == 0);
}

}  // namespace

TEST_CASE("An electron whose circle pokes 1 nm to 1 um into a wall is not lost") {
  Bench bench(make_stack(GENERATE("G4_Galactic", "G4_Pb"), 1, 1));
  Params const params = bench.with_constant({0, 0, 1});
  for (double const poke : {1e-7, 1e-6, 1e-5, 1e-4}) {
    Life const life = follow(params, {{poke - 2 * radius_of(3), 0, 0}, {0, -1, 0}}, 3);
    CAPTURE(poke);
    CHECK(life.fate != Step::Fate::stuck);
    CHECK(life.steps < 5000);
  }
}

TEST_CASE(
    "A spiral that dips into a wall by less than a chord can tell meets it within a few turns") {
  Bench bench(make_stack("G4_Pb", 1, 1, 1000));
  Params const params = bench.with_constant({0, 0, 1});
  double const pitch = 0.1;
  double const sine = std::sqrt(1 - square(pitch));
  double const radius = sine * radius_of(0.1);
  for (double const dip : {1e-8, 1e-7, 1e-6, 1e-5}) {
    Life const life = follow(params, {{dip - 2 * radius, 0, 0}, {0, -sine, pitch}}, 0.1);
    CAPTURE(dip);
    CHECK(life.first_hit < 5 * 2 * pi * radius_of(0.1));
  }
}

TEST_CASE("An electron crosses 50 vacuum layers on its circle") {
  Bench bench(make_stack("G4_Galactic", 0.37, 50));
  Params const params = bench.with_constant({0, 0, 1});
  Life const life = follow(params, {{-1, 0, 0}, {1, 0, 0}}, 1000);
  CHECK(life.fate == Step::Fate::escaped);
  CHECK(life.steps < 60);
  CHECK_THAT(life.length, WithinRel(radius_of(1000) * std::asin(101 / radius_of(1000)), 1e-6));
}

TEST_CASE("Spirals drift out through a thousand layers, in any field and at any energy") {
  Bench bench(make_stack("G4_Galactic", 0.05, 1000));
  for (bool const as_map : {false, true}) {
    for (double const strength : {1e-20, 1e-4, 1.0, 100.0, 1e6}) {
      Params const params =
          bench.with(make_constant(bench.problem.detector, {strength, 0, 0}, as_map));
      for (double const energy : {1.001 * lowest_energy, 1.0, 1e3, highest_energy}) {
        for (double const cosine : {1.0, 0.96}) {
          Life const life =
              follow(params, {{-1, 0, 0}, {cosine, std::sqrt(1 - square(cosine)), 0}}, energy);
          CAPTURE(as_map, strength, energy, cosine, life.steps);
          CHECK(life.fate == Step::Fate::escaped);
          CHECK_THAT(life.length, WithinRel(101 / cosine, 1e-4));
        }
      }
    }
  }
}

TEST_CASE("A bottle's prisoner is killed as a looper, and one in the loss cone leaves") {
  Bench bench(make_stack("G4_Galactic", 1, 1));
  Field bottle = make_bottle(bench.problem.detector);
  bottle.local_fields[0].grid.origin = {-10, 0, 0};
  Params const params = bench.with(bottle);
  // The mirror ratio is 5, so the cone has a half angle of 26.6 degrees.
  auto const at_degrees = [&](double angle) {
    Vec3 const direction{std::sin(angle * units::degree), 0, std::cos(angle * units::degree)};
    return follow(params, {{-10, 0, 0}, direction}, 0.01);
  };
  CHECK(at_degrees(26).fate == Step::Fate::escaped);
  for (double const angle : {27, 60, 90}) {
    Life const life = at_degrees(angle);
    CHECK(life.fate == Step::Fate::looping);
    CHECK(life.steps < 5000);
  }
}

TEST_CASE("A wisp of gas on its orbit does not keep a looper alive") {
  Bench bench(make_stack("G4_H", 1e-4, 1));
  bench.problem.msc = false;
  CHECK(follow(bench.with_constant({0, 0, 1}), {{-1, 0, 0}, {1, 0, 0}}, 30).fate ==
        Step::Fate::looping);
}

TEST_CASE("An energetic electron that circles in a gas is followed until it stops") {
  Bench bench(make_stack("G4_He", 1000, 1, 500));
  bench.problem.msc = false;
  Life const life = follow(bench.with_constant({0, 0, 4}), {{500, 0, 0}, {1, 0, 0}}, 300);
  CHECK(life.fate == Step::Fate::stopped);
  CHECK(life.length > 1000 * 2 * pi * radius_of(300) / 4);
}

TEST_CASE("In a map, a slab scores what the same slab cut in ten does") {
  Problem whole = beam_into(make_stack("G4_Fe", 5, 1), Species::electron, 100, 1000);
  whole.field =
      make_map(whole.detector, {evenly(-2, 8, 10), evenly(-9, 9, 9), evenly(-9, 9, 9)}, [](Vec3 p) {
        return Vec3{p.z, 1, 3 + p.x};
      });
  Problem cut = whole;
  cut.detector = make_stack("G4_Fe", 0.5, 10);
  check_same_scores(whole, cut);
}

TEST_CASE("A constant map scores what the uniform field does") {
  Problem uniform = beam_into(make_stack("G4_Al", 1, 5), Species::electron, 30, 1000);
  Problem mapped = uniform;
  uniform.field = make_constant(uniform.detector, {1, 0, 3}, false);
  mapped.field = make_constant(mapped.detector, {1, 0, 3}, true);
  mapped.seed = 2;
  check_same_scores(uniform, mapped);
}

TEST_CASE("A track is bent in the volume that has the field, and flies straight outside it") {
  Problem problem = beam_into(make_stack("G4_Galactic", 10, 1), Species::electron, 100, 1);
  problem.field = make_constant(problem.detector, {0, 0, 1}, true);
  if (GENERATE(false, true)) problem.field.local_fields = {{UniformField::of({0, 0, 1})}};
  problem.field.volumes.back() = {};
  double const angle = std::asin(10 / radius_of(100));
  Tallies const tallies = simulate(problem).tallies;
  CHECK_THAT(tallies.total({TallyLayout::length(0)}), WithinRel(radius_of(100) * angle, 1e-6));
  CHECK_THAT(tallies.total({TallyLayout::length(1)}), WithinRel(1 + 90 / std::cos(angle), 1e-6));
}

}  // namespace fluence::test
