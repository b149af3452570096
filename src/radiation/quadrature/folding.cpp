#include "radiation/quadrature/folding.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

/// Adds an ordinate, and its opposite in the mesh's plane.
void add_pair(Ordinate const& ordinate, FoldedQuadrature& folded) {
  auto const [x, y, z] = ordinate.direction;
  folded.ordinates.insert(folded.ordinates.end(), {ordinate, {{-x, -y, z}, ordinate.weight}});
  folded.terms.resize(folded.ordinates.size());
}

/// Gives their terms to a ring's `members`, which run from its starting direction to its finishing
/// one. `edge` is the radial cosine below which a share of the ring's weight lies.
///
/// The coefficients `alpha` keep a uniform flux uniform. The flux is taken as linear in the cosine
/// between the edges, which gives the diffusion limit with no dip at the axis (Morel and Montry,
/// Transp. Theory Stat. Phys. 13 (1984) 615).
template <class Edge>
void link_ring(std::vector<std::uint32_t> const& members, std::uint32_t ring, Edge const& edge,
               FoldedQuadrature& folded) {
  double whole = 0;
  for (std::uint32_t const member : members) whole += folded.ordinates[member].weight;
  double passed = 0;
  double alpha = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    auto const [direction, weight] = folded.ordinates[members[i]];
    AngularTerm& term = folded.terms[members[i]];
    term.ring = ring;
    if (i > 0) term.previous = members[i - 1];
    term.finishes = i + 1 == members.size();
    if (weight == 0) continue;
    double const next_alpha = alpha - weight * direction.x;
    term.extrapolation =
        (edge((passed + weight) / whole) - direction.x) / (direction.x - edge(passed / whole));
    term.coupling = (next_alpha * term.extrapolation + alpha) / weight;
    passed += weight;
    alpha = next_alpha;
  }
}

}  // namespace

FoldedQuadrature fold_for_xy(Quadrature const& quadrature) {
  FoldedQuadrature folded;
  for (auto const& [direction, weight] : quadrature) {
    // No ordinate lies on the line that parts the first of each pair from the second.
    if (direction.z > 0 && direction.x + std::numbers::e * direction.y > 0)
      add_pair({direction, 2 * weight}, folded);
  }
  return folded;
}

FoldedQuadrature fold_for_rz(Quadrature const& quadrature) {
  std::map<double, Quadrature> by_axial_cosine;
  for (auto const& [direction, weight] : quadrature) {
    auto const [x, y, z] = direction;
    if (z > 0 && y > 0) by_axial_cosine[z].push_back({{x, z, y}, 2 * weight});
  }
  FoldedQuadrature folded;
  std::uint32_t rings = 0;
  for (auto& [axial, ring] : by_axial_cosine) {
    double const sine = std::sqrt(1 - axial * axial);
    std::ranges::sort(ring, {}, [](Ordinate const& ordinate) { return ordinate.direction.x; });
    ring.insert(ring.begin(), {{-sine, axial, 0}, 0});
    ring.push_back({{sine, axial, 0}, 0});
    std::vector<std::uint32_t> rising;
    std::vector<std::uint32_t> falling;  // their opposites
    for (Ordinate const& ordinate : ring) {
      rising.push_back(folded.ordinates.size());
      falling.insert(falling.begin(), rising.back() + 1);
      add_pair(ordinate, folded);
    }
    auto const edge = [sine](double share) { return -sine * std::cos(pi * share); };
    link_ring(rising, rings++, edge, folded);
    link_ring(falling, rings++, edge, folded);
  }
  return folded;
}

FoldedQuadrature fold_for_sphere(Quadrature const& quadrature) {
  std::map<double, double> inward{{-1, 0}};  // the weight of each cosine
  for (auto const& [direction, weight] : quadrature) {
    if (direction.z < 0) inward[direction.z] += weight;
  }
  FoldedQuadrature folded;
  std::vector<std::uint32_t> members(2 * inward.size());
  for (auto const& [cosine, weight] : inward) {
    std::uint32_t const pair = folded.ordinates.size() / 2;
    members[pair] = 2 * pair;
    members[members.size() - 1 - pair] = 2 * pair + 1;
    add_pair({{cosine, 0, std::sqrt(1 - cosine * cosine)}, weight}, folded);
  }
  link_ring(
      members, 0, [](double share) { return 2 * share - 1; }, folded);
  return folded;
}

}  // namespace fluence::radiation
