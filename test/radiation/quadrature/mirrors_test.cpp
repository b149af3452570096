#include <algorithm>
#include <numbers>
#include <random>

#include "core/units.hpp"
#include "radiation/quadrature/interpolation.hpp"
#include "radiation/quadrature/mirror_fit.hpp"
#include "support/catch.hpp"

namespace fluence::test {
namespace {

using namespace radiation;

constexpr Vec3 z_axis{0, 0, 1};
constexpr double one_degree = std::numbers::pi / 180;

Vec3 random_direction(std::mt19937& random) {
  std::normal_distribution<double> normal;
  return unit({normal(random), normal(random), normal(random)});
}

/// The ordinate of a pair that runs into a mirror.
Vec3 arriving(Quadrature const& quadrature, std::size_t pair, Vec3 normal) {
  Vec3 const first = quadrature[2 * pair].direction;
  return dot(first, normal) > 0 ? first : -first;
}

/// Calls `visit(to, from, share)` for each term.
template <class Visitor>
void for_each_term(Interpolation const& table, Visitor const& visit) {
  for (std::size_t row = 0; row + 1 < table.first.size(); ++row) {
    for (std::uint32_t t = table.first[row]; t < table.first[row + 1]; ++t) {
      visit(row, table.terms[t].from, table.terms[t].share);
    }
  }
}

/// Checks that the shares are weighted means, and deliver all that each source holds.
void check_conserves(Interpolation const& table, std::vector<double> given,
                     std::vector<double> const& taken) {
  REQUIRE(table.first.size() == taken.size() + 1);
  std::vector<double> sums(taken.size());
  for_each_term(table, [&](std::size_t to, std::size_t from, double share) {
    REQUIRE(share > 0);
    sums[to] += share;
    given.at(from) -= share * taken[to];
  });
  for (double const sum : sums) REQUIRE_THAT(sum, WithinAbs(1, 1e-15));
  for (double const left : given) REQUIRE_THAT(left, WithinAbs(0, 1e-13));
}

std::vector<MirrorFaces> wedge_about(Vec3 axis, double start, double degrees) {
  auto const normal = [&](double angle) {
    return from_frame_of(axis, {-std::sin(angle * one_degree), std::cos(angle * one_degree), 0});
  };
  return {{normal(start), 100}, {normal(start + degrees), 100}, {axis, 30}};
}

}  // namespace

TEST_CASE("Reflection in any plane conserves power and isotropy, and is nearly specular") {
  Quadrature const quadrature =
      GENERATE(level_symmetric(2), level_symmetric(8), product_quadrature(5, 7));
  std::size_t const pairs = quadrature.size() / 2;
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Vec3 const normal = random_direction(random);
    std::vector<double> powers(pairs);
    for (std::size_t p = 0; p < pairs; ++p) {
      powers[p] = quadrature[2 * p].weight * dot(arriving(quadrature, p, normal), normal);
    }
    Interpolation const table = reflection(quadrature, normal, z_axis);
    check_conserves(table, powers, powers);

    double square_miss = 0;
    for_each_term(table, [&](std::size_t to, std::size_t from, double share) {
      Vec3 const in = arriving(quadrature, from, normal);
      Vec3 const miss = in - 2 * dot(in, normal) * normal + arriving(quadrature, to, normal);
      square_miss += share * powers[to] * dot(miss, miss) / std::numbers::pi;
    });
    // That is the solid angle of one ordinate. A diffuse mirror misses by 10 / 9.
    CHECK(square_miss < 2 * std::numbers::pi / pairs);
  }
}

TEST_CASE("Interpolation finds the cheapest of all the ways to match equal weights") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    Quadrature from;
    Quadrature to;
    std::vector<std::size_t> match(6);
    for (std::size_t i = 0; i < match.size(); ++i) {
      from.push_back({random_direction(random), 1});
      to.push_back({random_direction(random), 1});
      match[i] = i;
    }
    auto const cost = [&](std::size_t i, std::size_t j) {
      return square(norm(to[i].direction - from[j].direction));
    };
    double least = infinity;
    do {
      double sum = 0;
      for (std::size_t i = 0; i < match.size(); ++i) sum += cost(i, match[i]);
      least = min(least, sum);
    } while (std::next_permutation(match.begin(), match.end()));
    double found = 0;
    for_each_term(between_sets(from, to),
                  [&](std::size_t i, std::size_t j, double share) { found += share * cost(i, j); });
    CHECK_THAT(found, WithinRel(least, 1e-12));
  }
}

TEST_CASE("A flux keeps its sum on another set of ordinates") {
  auto const weights = [](Quadrature const& quadrature) {
    std::vector<double> all(quadrature.size());
    std::ranges::transform(quadrature, all.begin(), &Ordinate::weight);
    return all;
  };
  Quadrature const from = level_symmetric(8);
  Quadrature const to = fitted(from, fit_to_mirrors(from, wedge_about(unit({1, 2, 3}), 5, 20)));
  check_conserves(between_sets(from, to), weights(from), weights(to));
}

TEST_CASE("A mirror that is parallel to the polar axis keeps the polar cosine") {
  Quadrature const quadrature = level_symmetric(8);
  double const angle = GENERATE(1, 17, 45, 71) * one_degree;
  Vec3 const normal{std::cos(angle), std::sin(angle), 0};
  for_each_term(reflection(quadrature, normal, z_axis), [&](std::size_t to, std::size_t from,
                                                            double share) {
    double const change = arriving(quadrature, to, normal).z + arriving(quadrature, from, normal).z;
    REQUIRE(share * std::abs(change) < 1e-12);
  });
}

TEST_CASE("A wedge about any axis gets ordinates that its mirrors map onto each other") {
  Quadrature const given = GENERATE(level_symmetric(8), product_quadrature(3, 2));
  Vec3 const axis = GENERATE(Vec3{0, 0, 1}, Vec3{1, 0, 0}, unit({1, -2, 3}));
  double const degrees = GENERATE(5, 10, 25, 30, 45, 60, 90, 120);
  CAPTURE(given.size(), axis.x, degrees);
  std::vector<MirrorFaces> const mirrors = wedge_about(axis, 7, degrees);
  MirrorFit const fit = fit_to_mirrors(given, mirrors);
  REQUIRE(fit.is_needed);
  Quadrature const quadrature = fitted(given, fit);
  for (MirrorFaces const& mirror : mirrors)
    CHECK(!mirror_images(quadrature, mirror.normal).empty());

  // The diffusion limit needs the second moments to be isotropic.
  Vec3 const any = unit({3, 1, -2});
  double sum = 0;
  double second_moment = 0;
  for (auto const& [direction, weight] : quadrature) {
    sum += weight;
    second_moment += weight * square(dot(direction, any));
  }
  CHECK_THAT(sum, WithinRel(4 * std::numbers::pi, 1e-13));
  CHECK_THAT(second_moment, WithinRel(sum / 3, 1e-13));
}

TEST_CASE("Ordinates change only as far as flat mirrors need") {
  Quadrature const given = level_symmetric(8);
  CHECK(!fit_to_mirrors(given, {}).is_needed);
  CHECK(!fit_to_mirrors(given, wedge_about(z_axis, 0, 45)).is_needed);
  CHECK(!fit_to_mirrors(given, wedge_about(unit({1, 1e-5, 0}), 0, 90)).is_needed);
  CHECK(fit_to_mirrors(given, wedge_about(unit({1, 2, 3}), 7, 90)).sectors == 0);
  CHECK(fit_to_mirrors(given, wedge_about(z_axis, 0, 10)).sectors == 18);
  CHECK(fit_to_mirrors(given, wedge_about(z_axis, 0, 17)).sectors == 21);  // 1.98 of them
  CHECK(fit_to_mirrors(given, wedge_about(z_axis, 0, 1)).sectors == most_sectors);

  std::mt19937 random(3);
  std::vector<MirrorFaces> ball(500);
  for (MirrorFaces& facet : ball) facet = {random_direction(random), 3};
  CHECK(!fit_to_mirrors(given, ball).is_needed);
  ball.push_back({unit({1, 2, 3}), 700});
  CHECK(!mirror_images(fitted(given, fit_to_mirrors(given, ball)), unit({1, 2, 3})).empty());
}

}  // namespace fluence::test
