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
    return {zone_count(),      corner_count(), shared_count,   first_wall,
            closed_count,      place(zones),   place(corners), place(sides),
            place(face_nodes), place(borders), place(albedos), place(reduced_zones)};
  }

  /// Picks the values of its zones from those of the problem's mesh. None give none.
  template <class T>
  std::vector<T> own(std::vector<T> const& of_mesh) const {
    std::vector<T> values;
    if (of_mesh.empty()) return values;
    values.reserve(mesh_zones.size());
    for (std::uint32_t const z : mesh_zones) values.push_back(of_mesh[z]);
    return values;
  }

  std::uint32_t zone_count() const { return zones.size() - 1; }
  std::uint32_t corner_count() const { return corners.size() - 1; }

  /// Of a zone of the problem's mesh that this rank owns.
  std::uint32_t place_of(std::uint32_t mesh_zone) const {
    return std::ranges::lower_bound(mesh_zones, mesh_zone) - mesh_zones.begin();
  }

  /// The face of the problem's mesh that a border lies on, numbered as in Mesh::boundaries.
  std::uint32_t face_of(Border const& border) const {
    return most_faces * mesh_zones[corners[border.corner].zone] + face_nodes[border.side].face();
  }

  std::vector<double> zone_volumes() const;

  std::vector<Vec3> invariant;  ///< the axes along which nothing varies; see symmetry.hpp

  std::vector<Cell> zones;
  std::vector<Corner> corners;
  std::vector<Side> sides;
  std::vector<FaceNode> face_nodes;
  std::vector<ReducedZone> reduced_zones;
  std::vector<std::uint32_t> mesh_zones;  ///< each zone's place in the problem's mesh

  std::vector<Border> borders;
  std::uint32_t shared_count = 0;
  std::uint32_t first_wall = 0;
  std::uint32_t closed_count = 0;
  std::vector<double> albedos;
  std::vector<parallel::Neighbour> neighbours;  ///< whose the shared borders are

  MirrorTables::Tables mirrors;
  std::vector<double> half_range_ratios;  ///< of each wall

  /// Twice the volume of the whole mesh, over the area through which radiation leaves it.
  double escape_depth = 0;

  Vertices vertices;
};

}  // namespace fluence::radiation
