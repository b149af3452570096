#include "transport/tally/voxel_mass.hpp"

#include <numeric>

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/tally/bin_edges.hpp"

namespace fluence::test {
namespace {

using namespace transport;

constexpr double water_density = 1;  // NIST's, in g/cm^3
constexpr double gold_density = 19.32;

/// A piece of gold in a 20 cm cube of water, which is the world.
std::vector<double> masses_about(Solid const& gold, Transform const& place, Mesh const& mesh,
                                 EdgeTable edges = {}) {
  Detector detector;
  add_volume(detector, "G4_Au", gold);
  add_volume(detector, "G4_WATER", make_box({10, 10, 10}), {{0, place}});
  Geometry const geometry(detector);
  return voxel_masses(mesh, edges, detector, geometry.view());
}

double with_gold(double volume, double of_gold) {
  return water_density * volume + (gold_density - water_density) * of_gold;
}

}  // namespace

TEST_CASE("A foil that is parallel to a voxel's faces is weighed exactly, however thin") {
  Mesh const mesh{{}, false, {{-1.3, 1, 3}, {-1.3, 1, 3}, {-1.3, 1, 3}}};
  int const normal = GENERATE(0, 1, 2);
  auto const half = [&](int axis) { return axis == normal ? 0.5e-3 : 5; };
  std::vector<double> const masses = masses_about(make_box({half(0), half(1), half(2)}), {}, mesh);
  for (int i = 0; i < 27; ++i) {
    int const place = std::array{i / 9, i / 3 % 3, i % 3}.at(normal);
    CHECK_THAT(masses.at(i), WithinRel(with_gold(1, place == 1 ? 1e-3 : 0), 1e-7));
  }
}

TEST_CASE("Rings are weighed exactly about a rod and across a plate") {
  Mesh const mesh{{}, true, {{0, 1, 2}, {0, pi / 2, 4}, {-0.25, 1, 1}}};
  std::vector<double> masses =
      masses_about(make_cone(5, {0, 1.5}, {0, 1.5}, {0, 2 * pi}), {}, mesh);
  CHECK_THAT(masses.at(1), WithinRel(gold_density * pi / 4, 1e-12));
  CHECK_THAT(masses.at(6), WithinRel(with_gold(3, 1.25) * pi / 4, 1e-7));
  masses = masses_about(make_box({5, 5, 0.1}), {}, mesh);
  CHECK_THAT(masses.at(1), WithinRel(with_gold(1, 0.2) * pi / 4, 1e-7));
  CHECK_THAT(masses.at(6), WithinRel(with_gold(3, 0.6) * pi / 4, 1e-7));
}

TEST_CASE("A mesh's voxels add up to the mass of a ball, a seed or a tilted foil in it") {
  bool const round = GENERATE(false, true);
  std::uint32_t const bins = GENERATE(1, 6);
  Mesh const mesh =
      round ? Mesh{{},
                   true,
                   {{0, 2.0 / bins, bins}, {0, 2 * pi / bins, bins}, {-2, 4.0 / bins, bins}}}
            : Mesh{{},
                   false,
                   {{-2, 4.0 / bins, bins}, {-2, 4.0 / bins, bins}, {-2, 4.0 / bins, bins}}};
  double const volume = round ? 16 * pi : 64;
  auto const check_gold = [&](Solid const& gold, Transform const& place, double expected) {
    std::vector<double> const masses = masses_about(gold, place, mesh);
    CHECK_THAT(std::accumulate(masses.begin(), masses.end(), 0.0),
               WithinRel(with_gold(volume, expected), 1e-3));
  };
  for (double const radius : {1.2, 0.2}) {
    check_gold(make_sphere({0, radius}, {0, 2 * pi}, {0, pi}), {{0.3, -0.2, 0.1}},
               4 * pi / 3 * std::pow(radius, 3));
  }
  double const s = std::sqrt(0.5);
  check_gold(make_box({1, 1, 0.01}), {{}, {1, 0, 0}, {0, s, s}, {0, -s, s}}, 0.08);
}

TEST_CASE("There is no mass outside the world") {
  Mesh const mesh{{}, false, {{5.5, 3, 3}, {0, 1, 1}, {0, 1, 1}}};
  std::vector<double> const masses = masses_about(make_box({1, 1, 1}), {}, mesh);
  CHECK_THAT(masses.at(0), WithinRel(3, 1e-12));
  CHECK_THAT(masses.at(1), WithinRel(1.5, 1e-7));
  CHECK(masses.at(2) == 0);
}

TEST_CASE("Uneven rings, sectors and layers are weighed exactly about a rod") {
  std::vector<double> table;
  Mesh const mesh{
      {},
      true,
      {add_uneven_axis({0, 0.1, 2, 2.5}, table), add_uneven_axis({0, 1, 4, 2 * pi}, table),
       add_uneven_axis({-3, -2.5, 4}, table)}};
  std::vector<double> const masses =
      masses_about(make_cone(5, {0, 1.5}, {0, 1.5}, {0, 2 * pi}), {}, mesh, InPlace()(table));
  CHECK_THAT(masses.at(0), WithinRel(gold_density * 0.01 / 2 * 0.5, 1e-12));
  CHECK_THAT(masses.at(9), WithinRel(with_gold(3.99, 2.24) * 3 / 2 * 6.5, 1e-7));
  CHECK_THAT(masses.at(14), WithinRel(2.25 * 3 / 2 * 0.5, 1e-12));
}

}  // namespace fluence::test
