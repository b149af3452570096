#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/geometry/trace.hpp"
#include "transport/physics/random.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// Each level holds `copies` of the one below, side by side along x.
Detector make_nest(int levels, int copies) {
  Detector detector;
  double half = 0.5;
  add_volume(detector, "G4_Pb", make_box({half, 1, 1}));
  for (int level = 0; level < levels; ++level) {
    std::vector<Daughter> row;
    row.reserve(copies);
    for (int i = 0; i < copies; ++i) {
      row.push_back({static_cast<std::uint32_t>(level), {{(2 * i + 1 - copies) * half, 0, 0}}});
    }
    half *= copies;
    add_volume(detector, "G4_AIR", make_box({half, 1, 1}), row);
  }
  return detector;
}

}  // namespace

TEST_CASE("Touching layers at inexact offsets leave their mother no path") {
  Geometry const geometry(make_stack("G4_Pb", 0.1 / 3, 50));
  Vec3 const direction = unit({GENERATE(1.0, 0.1), 0.3, -0.2});
  std::vector<Segment> const segments = trace(geometry.view(), {{-1, 0, 0}, direction});
  REQUIRE(segments.size() == 52);
  for (int i = 1; i <= 50; ++i) {
    CHECK(segments[i].volume == 0);
    CHECK_THAT(segments[i].length, WithinAbs(0.1 / 3 / direction.x, 1e-11));
  }
}

TEST_CASE("A ray along a face or an edge goes its whole length") {
  Detector detector = make_stack("G4_Pb", 1, 3);
  double const angle = GENERATE(0.0, 0.3, 1.1);
  Transform const turn{
      {}, {std::cos(angle), std::sin(angle), 0}, {-std::sin(angle), std::cos(angle), 0}};
  add_volume(detector, "G4_AIR", make_sphere({0, 500}, {0, 2 * pi}, {0, pi}), {{1, turn}});
  Geometry const geometry(detector);
  Vec3 const start = GENERATE(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{2, 0, 50});
  double length = 0;
  for (Segment const& each : trace(geometry.view(), {turn.point_out(start), turn.y_axis}))
    length += each.length;
  CHECK_THAT(length, WithinAbs(std::sqrt(square(500) - dot(start, start)), 1e-6));
}

TEST_CASE("The bounding-volume hierarchy finds what trying every daughter finds") {
  int const count = GENERATE(1, 2, 3, 7, 100);
  Rng rng({.seed = 5});
  Detector detector;
  add_volume(detector, "G4_Pb", make_sphere({0, 0.4}, {0, 2 * pi}, {0, pi}));
  std::vector<Daughter> balls(count);
  for (int i = 0; i < count; ++i) {  // one in each cell of a grid, so that none overlap
    auto const [rest, x] = std::div(i, 5);
    auto const [z, y] = std::div(rest, 5);
    balls[i].transform.origin = Vec3{x - 2.0, y - 2.0, z - 2.0} + 0.09 * sample_isotropic(rng);
  }
  add_volume(detector, "G4_AIR", make_sphere({0, 9}, {0, 2 * pi}, {0, pi}), balls);
  Geometry const geometry(detector);
  Navigator const navigator = geometry.view();

  for (int i = 0; i < 3000; ++i) {
    Ray const ray{4 * rng.uniform() * sample_isotropic(rng), sample_isotropic(rng)};
    double safety = 9 - norm(ray.origin);
    double distance = within_ball(ray, 9).exit;
    for (Daughter const& ball : balls) {
      Ray const local{ray.origin - ball.transform.origin, ray.direction};
      safety = min(safety, norm(local.origin) - 0.4);
      if (Chord const chord = within_ball(local, 0.4); chord.lies_ahead())
        distance = min(distance, chord.enter);
    }
    REQUIRE(navigator.locate(ray.origin).volume == (safety > 0 ? 1 : 0));
    if (safety < 0) continue;
    REQUIRE_THAT(navigator.safety(navigator.localise(0, ray)), WithinAbs(safety, 1e-12));
    REQUIRE_THAT(navigator.distance(navigator.localise(0, ray), infinity),
                 WithinAbs(distance, 1e-12));
  }
}

TEST_CASE("The grid finds the last daughter that holds a point, among boxes of all sizes") {
  Rng rng({.seed = 6});
  auto const random_vector = [&](auto sample) { return Vec3{sample(), sample(), sample()}; };
  Detector detector;
  std::vector<Daughter> boxes(GENERATE(3, 40, 600));
  for (Daughter& box : boxes) {
    Vec3 const half_size = random_vector([&] { return std::exp(-5 * rng.uniform()); });
    box.volume = add_volume(detector, "G4_Pb", make_box(half_size));
    box.transform.origin = random_vector([&] { return 8 * std::pow(rng.uniform(), 3); });
  }
  std::uint32_t const world = add_volume(detector, "G4_AIR", make_box({20, 20, 20}), boxes);
  Geometry const geometry(detector);
  auto const extent_of = [&](Daughter const& box) {
    return detector.solid_of(box).extent().placed(box.transform);
  };
  for (int i = 0; i < 2000; ++i) {  // beside a corner of one
    Extent const near = extent_of(boxes[i % boxes.size()]);
    Vec3 const point = (i % 2 == 0 ? near.low : near.high) + 1e-9 * sample_isotropic(rng);
    std::uint32_t expected = world;
    for (Daughter const& box : boxes) {
      if (Box{0.5 * extent_of(box).size()}.height(point - box.transform.origin) <= 0) {
        expected = box.volume;
      }
    }
    REQUIRE(geometry.view().locate(point).volume == expected);
  }
}

TEST_CASE("Slanted wires have boxes that turn with them, and a ray meets each where it should") {
  constexpr int count = 200;
  constexpr double pitch = 0.5;
  constexpr double radius = 0.01;
  Vec3 const along{0.6, 0.8, 0};
  Vec3 const across{-0.8, 0.6, 0};
  Detector detector;
  add_volume(detector, "G4_Cu", make_box({100, radius, radius}));
  std::vector<Daughter> wires(count);
  for (int i = 0; i < count; ++i) wires[i].transform = {(i + 1) * pitch * across, along, across};
  add_volume(detector, "G4_lAr", make_box({300, 300, 1}), wires);
  Geometry const geometry(detector);
  Navigator const navigator = geometry.view();
  CHECK(navigator.volumes[1].box_axes != Hierarchy::Node::own_axes);
  CHECK_THAT(navigator.safety(navigator.localise(0, {70 * along + 10.2 * across, {}})),
             WithinAbs(0.2 - radius, 1e-12));

  std::vector<Segment> const segments = trace(navigator, {-40 * along, {0, 1, 0}});
  REQUIRE(segments.size() == 2 * count + 1);
  for (std::size_t i = 1; i + 1 < segments.size(); ++i) {
    CHECK_THAT(segments[i].length,
               WithinAbs((i % 2 == 1 ? 2 * radius : pitch - 2 * radius) / across.y, 1e-8));
  }
}

TEST_CASE("Where siblings overlap a track stays in its own, and else takes the one placed last") {
  double const side = GENERATE(-1, 1);
  Detector detector;
  add_volume(detector, "G4_Pb", make_box({2, 1, 1}));
  add_volume(detector, "G4_Fe", make_box({2, 1, 1}));
  add_volume(detector, "G4_AIR", make_box({9, 9, 9}), {{0, {{-side, 0, 0}}}, {1, {{side, 0, 0}}}});
  Geometry const geometry(detector);
  for (double const x : {-0.5, 0.5}) CHECK(geometry.view().locate({x, 0, 0}).volume == 1);
  std::vector<Segment> const segments = trace(geometry.view(), {{-5 * side, 0, 0}, {side, 0, 0}});
  REQUIRE(segments.size() == 4);
  CHECK_THAT(segments[1].length, WithinAbs(4, 1e-8));
  CHECK_THAT(segments[2].length, WithinAbs(2, 1e-8));
}

TEST_CASE("A billion placed volumes are navigated without being flattened") {
  Geometry const geometry(make_nest(9, 10));
  Navigator const navigator = geometry.view();
  CHECK(geometry.placed_volumes() == 1111111111);
  CHECK(navigator.placements.size == 90);
  Ray const ray{{123456789.25, 0, 0}, {1, 0, 0}};
  NavigationState const nav = navigator.locate(ray.origin);
  CHECK(nav.volume == 0);
  CHECK(navigator.localise(nav.path, ray).ray.origin.x == -0.25);
  CHECK(!nav.is(navigator.locate(ray.at(1))));
}

TEST_CASE("A path holds 128 bits, and a deeper hierarchy is refused") {
  Geometry const geometry(make_nest(128, 1));
  CHECK(geometry.view().locate({}).path == ~Path{0});
  CHECK(trace(geometry.view(), {{}, {1, 0, 0}}).size() == 1);
  CHECK_THROWS_WITH(Geometry(make_nest(129, 1)), mentions("nest too deeply"));
}

TEST_CASE("A row of a billion slices takes one placement, and may leave its mother's ends free") {
  Detector detector;
  add_volume(detector, "G4_Pb", make_box({1, 5e-4, 1}));
  add_volume(detector, "G4_AIR", make_box({1, 6e5, 1}), {{0, {{0, 5e-4 - 5e5, 0}}}});
  detector.volumes.back().row = transport::Row{{0, 1, 0}, -5e5, 1e-3, 1'000'000'000};
  Geometry const geometry(detector);
  Navigator const navigator = geometry.view();
  CHECK(geometry.placed_volumes() == 1e9 + 1);
  CHECK(navigator.placements.size == 1);
  CHECK(navigator.safety(navigator.localise(0, {{0, 5e5 + 0.25, 0}, {}})) == 0.25);

  Ray const ray{{0, 123.45625, 0}, {}};
  NavigationState const nav = navigator.locate(ray.origin);
  CHECK(nav.path == 500123457);
  CHECK_THAT(navigator.localise(nav.path, ray).ray.origin.y, WithinAbs(-2.5e-4, 1e-9));

  // It enters the last slice at x = 0.5, and leaves the world in the middle of the 1001st.
  Vec3 const slant{1, -2.001, 0};
  std::vector<Segment> const segments = trace(navigator, {Vec3{0.5, 5e5, 0} - slant, unit(slant)});
  REQUIRE(segments.size() == 1002);
  CHECK_THAT(segments[0].length, WithinAbs(norm(slant), 1e-8));
  CHECK_THAT(segments[500].length, WithinAbs(1e-3 * norm(slant) / 2.001, 1e-8));
}

}  // namespace fluence::test
