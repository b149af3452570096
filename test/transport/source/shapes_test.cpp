#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/statistics.hpp"
#include "transport/solid/host_solid.hpp"
#include "transport/source/sources_in.hpp"

namespace fluence::test {
namespace {

constexpr int draws = 20000;

/// Photons of 1 MeV.
Sources photons(std::string const& keys, Detector const& detector = make_stack("G4_Pb", 1, 1)) {
  return sources_in({}, "[source]\nparticle = 'gamma'\nenergy = '1 MeV'\n" + keys, detector);
}

Sources at_origin(std::string const& keys) { return photons("position = '0 0 0 cm'\n" + keys); }

template <class Measure>
void check_density(Sources const& sources, Measure measure, Function const& density, double low,
                   double high) {
  CHECK(chi_square_sigmas(sampler(sources, measure), density, linear_edges(low, high, 12), draws) <
        4);
}

template <class Measure>
void check_mean(Sources const& sources, Measure measure, double expected) {
  Moments const moments = moments_of(sampler(sources, measure), draws);
  CHECK_THAT(moments.mean, WithinAbs(expected, 4 * moments.error + 1e-8));
}

double flat_density(double /*x*/) { return 1; }
double rising_density(double x) { return x; }
double x_of(Primary const& p) { return p.position.x; }
double y_of(Primary const& p) { return p.position.y; }
double z_of(Primary const& p) { return p.position.z; }
double off_x_axis(Primary const& p) { return std::hypot(p.position.y, p.position.z); }

/// Volume 0 is a brick of 2 x 4 x 6 cm. It is placed thrice in a row in a rack (1), which is turned
/// to lie along y, from 10 to 16 cm. A ball (3) of radius 4 cm, about x = -20 cm, has a cubic hole
/// (2) of 4 cm.
Detector bricks_and_ball() {
  Detector detector;
  add_volume(detector, "G4_Pb", make_box({1, 2, 3}));
  add_volume(detector, "G4_AIR", make_box({3, 2, 3}), {{0, {{-2, 0, 0}}}});
  detector.volumes[1].row = transport::Row{{1, 0, 0}, -3, 2, 3};
  add_volume(detector, "G4_He", make_box({2, 2, 2}));
  add_volume(detector, "G4_WATER", make_sphere({0, 4}, {0, 2 * pi}, {0, pi}), {{2, {}}});
  add_volume(detector, "G4_Galactic", make_box({30, 30, 30}),
             {{1, {{0, 13, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}}, {3, {{-20, 0, 0}}}});
  return detector;
}

}  // namespace

TEST_CASE("A cone is uniform in solid angle, or follows the cosine law") {
  auto const cosine = [](Primary const& p) { return p.particle.direction.y; };
  auto const azimuth = [](Primary const& p) {
    return std::atan2(p.particle.direction.x, p.particle.direction.z);
  };
  std::string const along_y = "direction = [0, 5, 0]\n";
  check_density(at_origin(along_y + "cone = '60 deg'"), cosine, flat_density, 0.5, 1);
  check_density(at_origin(along_y + "cone = '60 deg'"), azimuth, flat_density, -pi, pi);
  check_density(at_origin(along_y + "cone = '120 180 deg'"), cosine, flat_density, -1, -0.5);
  check_density(at_origin(along_y + "cosine_law = true"), cosine, rising_density, 0, 1);
  check_density(at_origin(along_y + "cosine_law = true\ncone = '60 deg'"), cosine, rising_density,
                0.5, 1);
}

TEST_CASE("A source fills a simple shape evenly") {
  auto const in = [](std::string const& shape) {
    return at_origin("direction = 'isotropic'\nvolume = {" + shape + "}");
  };
  Sources const box = in("shape='box', size='2 4 6 cm', axis=[1,0,0], across=[0,0,1]");
  check_density(box, x_of, flat_density, -3, 3);
  check_density(box, y_of, flat_density, -2, 2);
  check_density(box, z_of, flat_density, -1, 1);

  auto const distance = [](Primary const& p) { return norm(p.position); };
  check_density(in("shape='sphere', radius='3 cm', inner_radius='1 cm'"), distance, square<double>,
                1, 3);
  Function const slice_area = [](double x) { return 9 - x * x; };
  check_density(in("shape='sphere', radius='3 cm'"), x_of, slice_area, -3, 3);

  Sources const pipe =
      in("shape='cylinder', radius='3 cm', inner_radius='2 cm', length='8 cm', axis=[1,0,0]");
  check_density(pipe, off_x_axis, rising_density, 2, 3);
  check_density(pipe, x_of, flat_density, -4, 4);
  check_mean(pipe, y_of, 0);
}

TEST_CASE("The cosine law inward from a convex surface gives a mean chord of 4 V / S") {
  std::vector<std::tuple<char const*, Solid, double>> const cases{
      {"shape='sphere', radius='3 cm'", make_sphere({0, 3}, {0, 2 * pi}, {0, pi}), 4},
      {"shape='box', size='2 4 12 cm'", make_box({1, 2, 6}), 4.0 * 96 / 160},
      {"shape='cylinder', radius='1 cm', length='3 cm'",
       make_cone(1.5, {0, 1}, {0, 1}, {0, 2 * pi}), 4.0 * 3 / 8}};
  for (auto const& [shape, solid, chord] : cases) {
    HostSolid const body(solid);
    auto const from = [text = shape](char const* direction) {
      return at_origin(
          fmt::format("direction = '{}'\ncosine_law = true\nsurface = {{{}}}", direction, text));
    };
    auto const length = [&](Primary const& p) {
      return body.distance_out({p.position, p.particle.direction});
    };
    auto const is_inside = [&](Primary const& p) { return body.height(p.position) < 0 ? 1 : 0; };
    check_mean(from("inward"), length, chord);
    CHECK(moments_of(sampler(from("inward"), is_inside), draws).mean == 1);
    CHECK(moments_of(sampler(from("outward"), is_inside), draws).mean == 0);
  }
}

TEST_CASE("A source covers a surface evenly") {
  auto const on = [](std::string const& shape) {
    return at_origin("direction = 'outward'\nsurface = {" + shape + "}");
  };
  Sources const ring = on("shape='disc', radius='3 cm', inner_radius='1 cm', axis=[-1,0,0]");
  check_density(ring, off_x_axis, rising_density, 1, 3);
  CHECK(ring.view().primary(0, 1).particle.direction.x == -1);
  check_density(on("shape='rectangle', size='2 8 cm'"), y_of, flat_density, -4, 4);
  check_density(on("shape='sphere', radius='2 cm'"), x_of, flat_density, -2, 2);  // Archimedes
  check_density(on("shape='cylinder', radius='2 cm', length='2 cm', ends=false"), z_of,
                flat_density, -1, 1);
  auto const upward = [](Primary const& p) { return p.particle.direction.z == 1 ? 1 : 0; };
  check_mean(on("shape='cylinder', radius='1 cm', length='3 cm'"), upward, 1.0 / 8);
  check_mean(on("shape='box', size='2 4 12 cm'"), upward, 8.0 / 160);
}

TEST_CASE("A source fills every copy of named volumes, and not their daughters") {
  Detector const detector = bricks_and_ball();
  auto const in = [&](std::string const& names) {
    return photons("direction = 'isotropic'\nvolume = " + names, detector);
  };
  Sources const bricks = in("'G4_Pb'");
  check_density(bricks, x_of, flat_density, -2, 2);
  check_density(bricks, y_of, flat_density, 10, 16);
  check_density(bricks, z_of, flat_density, -3, 3);

  Function const slice_area = [](double z) { return pi * (16 - z * z) - (z * z < 4 ? 16 : 0); };
  check_density(in("'G4_WATER'"), z_of, slice_area, -4, 4);

  double const ball = 4 * pi / 3 * 64;
  auto const in_ball = [](Primary const& p) { return p.position.x < -10 ? 1 : 0; };
  check_mean(in("['G4_Pb', 'G4_WATER']"), in_ball, (ball - 64) / (ball - 64 + 144));
  check_mean(in("['G4_Pb', 'G4_WATER', 'G4_He']"), in_ball, ball / (ball + 144));
  check_density(in("'*'"), x_of, flat_density, -30, 30);
  CHECK_THROWS_WITH(in("'G4_AIR'"), mentions("almost no room outside its daughters"));

  std::string const line =
      "direction = 'isotropic'\nposition = '-20 0 0 cm'\n"
      "volume = {shape='cylinder', radius='0 cm', length='20 cm'}\nconfine = ";
  Function const outside_hole = [](double z) { return z * z < 4 ? 0 : 1; };
  check_density(photons(line + "['G4_Pb', 'G4_WATER']", detector), z_of, outside_hole, -4, 4);
  CHECK_THROWS_WITH(photons(line + "'G4_Pb'", detector), mentions("holds almost none"));
}

TEST_CASE("The particles of a decay share its point and time, and nothing else") {
  std::string const where =
      GENERATE("volume = 'G4_Pb'", "position = '1 0 0 cm'\nspot.sigma = '1 cm'",
               "position = '1 0 0 cm'\nvolume = {shape = 'sphere', radius = '1 cm'}");
  Sources const sources =
      sources_in({}, beam_with("energy = '7 MeV'") + "[[source]]\n" + where + R"(
weight = 3
time = '2 us'
emissions = [{particle = 'gamma', energy = '1 MeV', probability = 0.5},
             {particle = 'e-', energy = '2 MeV', probability = 0.4}])");
  SourceView const view = sources.view();
  auto const over_decays = [&](auto measure, double expected) {
    std::uint64_t index = 0;
    auto const next = [&]() -> double {
      index += 2;
      return measure(view.primary(index - 2, 1), view.primary(index - 1, 1));
    };
    Moments const moments = moments_of(next, draws);
    CHECK_THAT(moments.mean, WithinAbs(expected, 4 * moments.error));
  };
  using P = Primary const&;
  auto const both = [](P a, P b) { return a.exists() && b.exists(); };
  over_decays(both, 0.75 * 0.5 * 0.4);
  over_decays([](P a, P b) { return a.particle.energy + b.particle.energy; }, 7 / 4.0 + 0.75 * 1.3);
  CHECK_THAT(2 * sources.mean_energy(), WithinRel(7 / 4.0 + 0.75 * 1.3, 1e-12));
  over_decays(
      [&](P a, P b) {
        return both(a, b) ? square(dot(a.particle.direction, b.particle.direction)) : 0;
      },
      0.75 * 0.5 * 0.4 / 3);
  over_decays(
      [&](P a, P b) {
        return both(a, b) && (norm(a.position - b.position) > 0 || a.time != 2000 ||
                              b.time != 2000 || b.particle.species != Species::electron);
      },
      0);
  CHECK(view.event_of(5) == 2);
  CHECK(view.trial_of(5) == 2);
}

TEST_CASE("An impossible shape, cone or decay is refused") {
  auto const with = [](std::string const& keys) { return beam_with("energy = '1 MeV'\n" + keys); };
  auto const point = [](std::string const& keys) {
    return "[source]\nposition = '0 0 0 cm'\n" + keys;
  };
  std::string const photon = "particle = 'gamma', energy = '1 MeV'";
  std::string const decay = point("emissions = [{" + photon + "}]\n");
  std::vector<std::pair<std::string, char const*>> const cases{
      {with("cone = '2 1 deg'"), "not a range of angles"},
      {with("cone = '4 rad'"), "over 180 degrees"},
      {with("cone = '91 deg'\ncosine_law = true"), "over 90 degrees"},
      {with("cone = '1 deg'\ndivergence = '1 deg'"), "beside cone"},
      {decay + "cosine_law = true", "for an isotropic source"},
      {decay + "direction = 'inward'", "needs a surface"},
      {with("volume = 'G4_Pb'"), "beside a named volume"},
      {with("volume = 'G4_Pb'\nspot.sigma = '1 mm'"), "beside spot"},
      {with("surface = 'G4_Pb'"), "is not a shape"},
      {with("confine = 'G4_Pb'"), "no shape to confine"},
      {with("volume = {shape = 'disc', radius = '1 cm'}"), "source[0].volume.shape"},
      {with("volume = {shape = 'box', size = '1 2 cm'}"), "give 3"},
      {with("volume = {shape = 'box', radius = '1 cm'}"), "unknown key"},
      {with("surface = {shape = 'sphere', radius = '0 cm'}"), "above zero"},
      {with("volume = {shape='sphere', radius='1 cm', inner_radius='2 cm'}"), "above the radius"},
      {with("emissions = [{" + photon + "}]"), "beside emissions"},
      {point("emissions = [{" + photon + ", probability = 2}]"), "probability"},
      {point("emissions = [{" + photon + ", probability = 0}]"), "emits nothing"},
      {"[source]\nvolume = 'G4_Pb'\nemissions = [{" + photon + "}]\n[tallies.depth]\nbins = 1",
       "named volumes"},
  };
  Scratch const scratch;
  for (auto const& [text, cause] : cases) {
    CHECK_THROWS_WITH(sources_in(scratch, text), mentions(cause));
  }
}

}  // namespace fluence::test
