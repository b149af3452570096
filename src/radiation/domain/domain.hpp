#pragma once

#include <vector>

#include "parallel/exchange.hpp"
#include "radiation/domain/mirror_tables.hpp"
#include "radiation/domain/vertices.hpp"
#include "radiation/domain/view.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// The zones that one rank owns, cut into corners.
struct Domain {
  Domain(Problem const& problem, parallel::World const& world);

  /// `place` is InPlace or an exec::Uploader.
  template <class Place>
  DomainView view(Place&& place) const {
    return {zone_count(),   corner_count(), shared_count,      closed_count,  place(zones),
            place(corners), place(sides),   place(face_nodes), place(borders)};
  }

  std::uint32_t zone_count() const { return zones.size() - 1; }
  std::uint32_t corner_count() const { return corners.size() - 1; }

  std::vector<Cell> zones;
  std::vector<Corner> corners;
  std::vector<Side> sides;
  std::vector<FaceNode> face_nodes;
  std::vector<std::uint32_t> mesh_zones;  ///< each zone's place in the problem's mesh

  std::vector<Border> borders;
  std::uint32_t shared_count = 0;
  std::uint32_t closed_count = 0;
  std::vector<parallel::Neighbour> neighbours;  ///< whose the shared borders are

  MirrorTables::Tables mirrors;
  std::vector<double> half_range_ratios;  ///< of each open border

  Vertices vertices;
};

}  // namespace fluence::radiation
