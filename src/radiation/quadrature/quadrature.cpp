#include "radiation/quadrature/quadrature.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace fluence::radiation {
namespace {

/// The sets are worked out with digits to spare, and rounded once.
using Real = long double;

constexpr Real half_turn = std::numbers::pi_v<Real>;

struct Node {
  Real cosine = 0;
  Real weight = 0;
};

/// The positive half of the Gauss-Legendre rule with 2 * count nodes. Its weights sum to 1.
std::vector<Node> gauss_legendre(int count) {
  int const degree = 2 * count;
  std::vector<Node> nodes;
  for (int i = 0; i < count; ++i) {
    Real x = std::cos(half_turn * (i + 0.75L) / (degree + 0.5L));
    Real slope = 0;
    for (int newton = 0; newton < 6; ++newton) {  // the guess has two digits, and each doubles them
      Real lower = 1;
      Real value = x;
      for (int n = 2; n <= degree; ++n) {
        Real const higher = ((2 * n - 1) * x * value - (n - 1) * lower) / n;
        lower = value;
        value = higher;
      }
      slope = degree * (lower - x * value) / (1 - x * x);
      x -= value / slope;
    }
    nodes.push_back({x, 2 / ((1 - x * x) * slope * slope)});
  }
  return nodes;
}

/// Reflects ordinates of the first octant into all eight.
Quadrature fill_octants(Quadrature const& octant) {
  Quadrature all;
  all.reserve(8 * octant.size());
  for (double const y_sign : {1.0, -1.0}) {
    for (double const x_sign : {1.0, -1.0}) {
      for (auto const& [first, weight] : octant) {
        Vec3 const direction{x_sign * first.x, y_sign * first.y, first.z};
        all.push_back({direction, weight});
        all.push_back({-direction, weight});
      }
    }
  }
  return all;
}

/// The squared cosines of a level-symmetric set, which its symmetry spaces evenly.
std::vector<Real> level_squares(int levels, Real first_cosine) {
  Real const first = first_cosine * first_cosine;
  std::vector<Real> squares(levels);
  for (int i = 0; i < levels; ++i) squares[i] = first + i * (1 - 3 * first) / (levels - 1);
  return squares;
}

/// The product of mu^2 - s over `squares`.
Real vanishing_at(std::vector<Real> const& squares, Real mu_squared) {
  Real product = 1;
  for (Real const s : squares) product *= mu_squared - s;
  return product;
}

/// The integral of that product from mu = 0 to 1, by a rule that is exact for it.
Real integral_vanishing_at(std::vector<Real> const& squares, std::vector<Node> const& rule) {
  Real sum = 0;
  for (auto const& [mu, weight] : rule) sum += weight * vanishing_at(squares, mu * mu);
  return sum;
}

/// The levels, and the weight of each, that integrate even powers of a cosine up to 2 * count.
/// Interpolation gives all but the highest power; that one fixes the first cosine.
std::vector<Node> even_moment_levels(int count) {
  if (count == 1) return {{std::sqrt(1 / 3.0L), 1}};
  std::vector<Node> const rule = gauss_legendre(count + 1);
  auto const highest_error = [&](Real first_cosine) {
    return integral_vanishing_at(level_squares(count, first_cosine), rule);
  };

  // The condition has several roots. These pick the one of the LQn sets.
  constexpr std::array roughly{0.350L, 0.267L, 0.218L, 0.189L, 0.167L, 0.152L, 0.139L};
  Real low = roughly.at(count - 2) - 0.001L;
  Real high = low + 0.002L;
  bool const negative_below = highest_error(low) < 0;
  for (int halving = 0; halving < 64; ++halving) {
    Real const middle = (low + high) / 2;
    ((highest_error(middle) < 0) == negative_below ? low : high) = middle;
  }

  std::vector<Real> const squares = level_squares(count, low);
  std::vector<Node> levels;
  for (int i = 0; i < count; ++i) {
    std::vector<Real> others = squares;
    others.erase(others.begin() + i);
    levels.push_back({std::sqrt(squares[i]),
                      integral_vanishing_at(others, rule) / vanishing_at(others, squares[i])});
  }
  return levels;
}

/// An ordinate of the first octant, by the level of each of its cosines.
struct Point {
  std::array<int, 3> levels{};
  Real weight = 0;

  int times_on(int level) const { return std::count(levels.begin(), levels.end(), level); }
};

/// Shares each level's weight among its points. From S14 on there are many ways; the usual tables
/// have the one with the least sum of squares, to which projecting onto each level's condition in
/// turn converges (Kaczmarz's method).
void share_weights(std::vector<Node> const& levels, std::vector<Point>& points) {
  constexpr int rounds = 200;
  for (int round = 0; round < rounds; ++round) {
    for (int level = 0; level < std::ssize(levels); ++level) {
      Real missing = 3 * levels[level].weight;  // once for each axis
      Real norm = 0;
      for (Point const& point : points) {
        int const times = point.times_on(level);
        missing -= times * point.weight;
        norm += times * times;
      }
      for (Point& point : points) point.weight += point.times_on(level) * missing / norm;
    }
  }
}

}  // namespace

Quadrature level_symmetric(int order) {
  if (order < 2 || order > 16 || order % 2 != 0) {
    throw std::invalid_argument("a level-symmetric order is even, from 2 to 16");
  }
  int const count = order / 2;
  std::vector<Node> const levels = even_moment_levels(count);
  std::vector<Point> points;
  for (int k = 0; k < count; ++k) {
    for (int j = 0; j + k < count; ++j) points.push_back({{count - 1 - j - k, j, k}});
  }
  share_weights(levels, points);

  auto const cosine = [&](int level) { return static_cast<double>(levels[level].cosine); };
  Quadrature octant;
  for (auto const& [on, weight] : points) {
    octant.push_back({{cosine(on[0]), cosine(on[1]), cosine(on[2])},
                      static_cast<double>(half_turn / 2 * weight)});
  }
  return fill_octants(octant);
}

Quadrature product_quadrature(int polar, int azimuthal) {
  if (polar < 1 || azimuthal < 1) {
    throw std::invalid_argument("a product quadrature needs at least one angle in each octant");
  }
  Real const spacing = half_turn / 2 / azimuthal;
  Quadrature octant;
  for (auto const& [mu, weight] : gauss_legendre(polar)) {
    Real const sine = std::sqrt(1 - mu * mu);
    // One expression gives both x and y, so that swapping them is an exact symmetry.
    auto const across = [&](int i) {
      return static_cast<double>(sine * std::sin((i + 0.5L) * spacing));
    };
    for (int i = 0; i < azimuthal; ++i) {
      octant.push_back({{across(azimuthal - 1 - i), across(i), static_cast<double>(mu)},
                        static_cast<double>(weight * spacing)});
    }
  }
  return fill_octants(octant);
}

Quadrature with_sectors(Quadrature const& quadrature, int sectors) {
  struct Ring {
    int azimuths = 0;
    Real weight = 0;
  };
  std::map<double, Ring> rings;
  for (auto const& [direction, weight] : quadrature) {
    if (direction.z < 0) continue;
    ++rings[direction.z].azimuths;
    rings[direction.z].weight += weight;
  }
  Quadrature all;
  for (auto const& [mu, ring] : rings) {
    int const azimuths = (ring.azimuths + 2 * sectors - 1) / (2 * sectors) * (2 * sectors);
    Real const sine = std::sqrt(1 - Real{mu} * mu);
    auto const weight = static_cast<double>(ring.weight / azimuths);
    for (int i = 0; i < azimuths; ++i) {
      Real const azimuth = (2 * i + 1) * half_turn / azimuths;
      Vec3 const direction{static_cast<double>(sine * std::cos(azimuth)),
                           static_cast<double>(sine * std::sin(azimuth)), mu};
      all.push_back({direction, weight});
      all.push_back({-direction, weight});
    }
  }
  return all;
}

double half_range_ratio(Quadrature const& quadrature, Vec3 normal) {
  double power = 0;
  for (std::size_t i = 0; i < quadrature.size(); i += 2) {
    power += quadrature[i].weight * std::abs(dot(quadrature[i].direction, normal));
  }
  return power / std::numbers::pi;
}

std::vector<std::uint32_t> mirror_images(Quadrature const& quadrature, Vec3 normal,
                                         double tolerance) {
  auto const mirrored = [&](Ordinate const& ordinate) {
    return Ordinate{ordinate.direction - 2 * dot(ordinate.direction, normal) * normal,
                    ordinate.weight};
  };
  auto const same = [&](Ordinate const& a, Ordinate const& b) {
    Vec3 const gap = a.direction - b.direction;
    return dot(gap, gap) <= square(tolerance) &&
           std::fabs(a.weight - b.weight) <= tolerance * a.weight;
  };

  // Most planes fail on any ordinate, which one pass finds out for less than a sort costs.
  if (quadrature.empty()) return {};
  Ordinate const probe = mirrored(quadrature.front());
  if (std::none_of(quadrature.begin(), quadrature.end(),
                   [&](Ordinate const& other) { return same(probe, other); })) {
    return {};
  }

  // Along an axis that no set is symmetric about, few ordinates have nearly the same height.
  Vec3 const axis = unit({1, std::numbers::e, std::numbers::pi});
  auto const height = [&](std::uint32_t i) { return dot(quadrature[i].direction, axis); };
  std::vector<std::uint32_t> rising(quadrature.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::sort(rising.begin(), rising.end(), [&](auto a, auto b) { return height(a) < height(b); });

  std::vector<std::uint32_t> images;
  for (Ordinate const& ordinate : quadrature) {
    Ordinate const image = mirrored(ordinate);
    double const lowest = dot(image.direction, axis) - 2 * tolerance;
    auto match = std::partition_point(rising.begin(), rising.end(),
                                      [&](std::uint32_t i) { return height(i) < lowest; });
    match = std::find_if(match, rising.end(),
                         [&](std::uint32_t i) { return same(image, quadrature[i]); });
    if (match == rising.end()) return {};
    images.push_back(*match);
  }
  return images;
}

}  // namespace fluence::radiation
