#pragma once

#include <optional>

#include "radiation/mesh/topology.hpp"

/// Faults that shared nodes alone do not show: a face with no neighbour, and yet a zone beyond it.
namespace fluence::radiation {

struct Contact {
  FaceId face;
  std::uint32_t zone;         ///< the zone beyond
  bool is_undecided = false;  ///< whether the search only gave up here, among too many faces
};

/// An exterior quadrilateral, three of whose nodes make an exterior triangle.
std::optional<Contact> find_split_quadrilateral(Mesh const& mesh);

/// An exterior face that lies against another zone, or inside it. Zones that touch only along a
/// line or at a point do not count. The time is at most in proportion to the number of zones.
std::optional<Contact> find_covered_face(Mesh const& mesh);

}  // namespace fluence::radiation
