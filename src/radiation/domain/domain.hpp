#pragma once

#include <vector>

#include "parallel/exchange.hpp"
#include "radiation/domain/mirror_tables.hpp"
#include "radiation/domain/view.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// The corners around each node of a domain.
struct Vertices {
  std::vector<std::uint32_t> of_corner;
  std::uint32_t count = 0;
  std::vector<Vec3> positions;

  /// The edges of this rank's zones along which anything flows, from each of their ends.
  std::vector<std::uint32_t> first_edge;
  std::vector<std::uint32_t> ends;

  /// The vertices that other ranks have too, once for each such rank, in an order both agree on.
  std::vector<std::uint32_t> shared;
  std::vector<parallel::Neighbour> neighbours;
};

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
