#include "radiation/quadrature/quadrature.hpp"

#include <algorithm>
#include <numbers>

#include "support/catch.hpp"

namespace fluence::test {
namespace {

using namespace radiation;

constexpr double sphere = 4 * std::numbers::pi;

/// The mean of x^a y^b z^c over the sphere.
double moment(Quadrature const& quadrature, int a, int b, int c) {
  long double sum = 0;
  for (auto const& [d, weight] : quadrature) {
    sum += weight * std::pow(d.x, a) * std::pow(d.y, b) * std::pow(d.z, c);
  }
  return static_cast<double>(sum) / sphere;
}

bool equal(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

/// Whether the set has exactly this ordinate.
bool has(Quadrature const& quadrature, Vec3 direction, double weight) {
  return std::any_of(quadrature.begin(), quadrature.end(), [&](Ordinate const& other) {
    return equal(other.direction, direction) && other.weight == weight;
  });
}

void check_promises(Quadrature const& quadrature) {
  CHECK_THAT(moment(quadrature, 0, 0, 0), WithinRel(1.0, 4e-16));
  for (std::size_t i = 0; i < quadrature.size(); ++i) {
    auto const [d, weight] = quadrature[i];
    REQUIRE(weight > 0);
    REQUIRE_THAT(norm(d), WithinAbs(1, 3e-16));
    REQUIRE(equal(quadrature[i ^ 1].direction, -d));
    REQUIRE(quadrature[i ^ 1].weight == weight);
    REQUIRE(has(quadrature, {-d.x, d.y, d.z}, weight));
    REQUIRE(has(quadrature, {d.y, d.x, d.z}, weight));
  }
}

}  // namespace

TEST_CASE("Level-symmetric sets are symmetric, and integrate even powers up to their order") {
  int const order = GENERATE(2, 4, 6, 8, 10, 12, 14, 16);
  CAPTURE(order);
  Quadrature const quadrature = level_symmetric(order);
  CHECK(std::ssize(quadrature) == order * (order + 2L));
  check_promises(quadrature);
  for (auto const& [d, weight] : quadrature) REQUIRE(has(quadrature, {d.y, d.z, d.x}, weight));
  for (int power = 2; power <= order; power += 2) {
    CHECK_THAT(moment(quadrature, power, 0, 0), WithinRel(1.0 / (power + 1), 2e-15));
  }
}

TEST_CASE("Level-symmetric sets are the standard LQn sets") {
  // The first cosine and the distinct weights, which the usual tables scale to 1 in an octant.
  auto const [order, first_cosine, weights] = GENERATE(table<int, double, std::vector<double>>(
      {{4, 0.3500212, {0.3333333}},
       {6, 0.2666355, {0.1761263, 0.1572071}},
       {8, 0.2182179, {0.1209877, 0.0907407, 0.0925926}},
       {12, 0.1672126, {0.0707626, 0.0558811, 0.0373377, 0.0502819, 0.0258513}},
       {16,
        0.1389568,
        {0.0489872, 0.0413296, 0.0212326, 0.0256207, 0.0360486, 0.0144589, 0.0344958,
         0.0085179}}}));
  CAPTURE(order);
  double least_cosine = 1;
  for (auto const& [direction, weight] : level_symmetric(order)) {
    least_cosine = min(least_cosine, std::fabs(direction.x));
    double gap = 1;
    for (double const listed : weights) gap = min(gap, std::fabs(8 * weight / sphere - listed));
    REQUIRE(gap < 3e-7);
  }
  CHECK_THAT(least_cosine, WithinAbs(first_cosine, 2e-7));
}

TEST_CASE("Product sets integrate polynomials") {
  auto const [polar, azimuthal] = GENERATE(table<int, int>({{1, 1}, {2, 3}, {5, 2}, {64, 1}}));
  CAPTURE(polar, azimuthal);
  Quadrature const quadrature = product_quadrature(polar, azimuthal);
  CHECK(std::ssize(quadrature) == 8L * polar * azimuthal);
  check_promises(quadrature);
  int const highest = 4 * polar - 2;
  CHECK_THAT(moment(quadrature, 0, 0, highest), WithinRel(1.0 / (highest + 1), 2e-14));
  CHECK_THAT(moment(quadrature, 2, 0, 0), WithinRel(1.0 / 3, 1e-15));
  if (azimuthal > 1) CHECK_THAT(moment(quadrature, 2, 2, 2), WithinRel(1.0 / 105, 1e-15));
}

TEST_CASE("Sets that do not exist are refused") {
  for (int const order : {0, 7, 18}) CHECK_THROWS_WITH(level_symmetric(order), mentions("even"));
  CHECK_THROWS_WITH(product_quadrature(0, 1), mentions("at least one"));
  CHECK_THROWS_WITH(product_quadrature(1, 0), mentions("at least one"));
}

TEST_CASE("Mirror images are found in each plane of symmetry") {
  auto const check = [](Quadrature const& quadrature, Vec3 normal) {
    std::vector<std::uint32_t> const images = mirror_images(quadrature, normal);
    REQUIRE(images.size() == quadrature.size());
    double worst = 0;
    for (std::size_t i = 0; i < images.size(); ++i) {
      Vec3 const in = quadrature[i].direction;
      Vec3 const out = quadrature[images[i]].direction;
      worst = max(worst, std::fabs(dot(in + out, normal)) + norm(cross(in - out, normal)));
    }
    CHECK(worst < 1e-10);
  };
  check(level_symmetric(8), {0, 0, -1});
  check(level_symmetric(8), unit({1, 1e-12, 0}));
  check(level_symmetric(16), unit({0, 1, -1}));
  check(product_quadrature(40, 33), {0.5, std::sqrt(0.75), 0});
}

TEST_CASE("There are no mirror images unless every ordinate has one") {
  Quadrature quadrature = level_symmetric(8);
  CHECK(mirror_images(quadrature, unit({1, 2, 3})).empty());
  CHECK(mirror_images(quadrature, unit({1, 1e-9, 0})).empty());
  CHECK(mirror_images(product_quadrature(3, 3), unit({1, 0, 1})).empty());
  quadrature.back().weight *= 1.001;
  CHECK(mirror_images(quadrature, {1, 0, 0}).empty());
}

}  // namespace fluence::test
