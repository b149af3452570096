#include "radiation/diagnostics/boundary_flows.hpp"

#include <algorithm>

namespace fluence::radiation {

BoundaryFlows::BoundaryFlows(Model const& model)
    : groups_(model.problem.groups()), width_(model.problem.flow_width()) {
  Domain const& domain = model.domain;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> faces;  // and the walls on them
  for (std::uint32_t i = domain.first_wall; i < domain.borders.size(); ++i) {
    faces.emplace_back(domain.face_of(domain.borders[i]), i - domain.first_wall);
  }
  std::ranges::sort(faces);
  for (NamedSet const& set : model.problem.mesh.boundaries) {
    Surface& surface = surfaces_.emplace_back();
    for (std::uint32_t const face : set.members) {
      auto at = std::ranges::lower_bound(faces, std::pair{face, 0U});
      for (; at != faces.end() && at->first == face; ++at) {
        Border const& border = domain.borders[domain.first_wall + at->second];
        surface.walls.push_back(at->second);
        surface.exposures[border.kind] +=
            model.problem.boundaries[border.kind].exposure(domain.sides[border.side].outer);
      }
    }
  }
}

std::vector<double> BoundaryFlows::powers(std::vector<double> const& incoming,
                                          std::vector<double> const& leakage) const {
  std::vector<double> powers(2 * width_ * surfaces_.size());
  for (std::size_t s = 0; s < surfaces_.size(); ++s) {
    double* const inflow = &powers[2 * width_ * s];
    for (auto const& [kind, exposure] : surfaces_[s].exposures) {
      for (std::size_t g = 0; g < groups_; ++g) {
        inflow[g % width_] += pi * exposure * incoming[kind * groups_ + g];
      }
    }
    for (std::uint32_t const wall : surfaces_[s].walls) {
      for (std::size_t g = 0; g < width_; ++g) inflow[width_ + g] += leakage[wall * width_ + g];
    }
  }
  return powers;
}

}  // namespace fluence::radiation
