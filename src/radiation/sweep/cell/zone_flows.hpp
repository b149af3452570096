#pragma once

#include <type_traits>

#include "exec/launch.hpp"
#include "radiation/domain/view.hpp"
#include "radiation/mesh/mesh.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {

/// A corner's sides start at 3 c in its zone, since only a pyramid's last has four.
FLUENCE_FUNCTION std::uint32_t side_count(std::uint32_t corners) {
  return 3 * corners + (corners == 5 ? 1 : 0);
}

/// A zone's geometry as one ordinate sees it, which is the same for all groups.
struct ZoneFlows {
  /// Above zero if the direction leaves the corner through the face.
  struct alignas(16) Flows {
    double outer;
    double inner;
  };

  Flows of_side[3 * most_corners];
  std::uint32_t
      in_front[3 * most_corners];  ///< each outer face's place among the angle's face_nodes
  double volume[most_corners];

  /// Fills in the share of one of `members` threads. Each asks for `AtOnce` sides at once.
  template <std::uint32_t AtOnce = 2>
  FLUENCE_FUNCTION void find(DomainView const& domain, Visit const& visit, std::uint32_t corners,
                             Vec3 direction, std::uint32_t member, std::uint32_t members) {
    std::uint32_t const first = domain.first_side(visit.first_corner);
    std::uint32_t const sides = side_count(corners);
    for (std::uint32_t start = member; start < sides; start += AtOnce * members) {
      FLUENCE_UNROLL
      for (std::uint32_t i = 0; i < AtOnce; ++i) {
        std::uint32_t const wanted = start + i * members;
        std::uint32_t const s = wanted < sides ? wanted : start;
        std::uint32_t const c = min(s / 3, corners - 1);
        // A GPU loads a copy in few wide pieces, and a CPU would put one on its stack.
        std::conditional_t<exec::launches_on_gpu, Side const, Side const&> side =
            domain.sides[first + s];
        FaceNode const face_node = domain.face_nodes[first + s];
        double const corner_volume = domain.corners[visit.first_corner + c].volume;
        of_side[s] = {flow_through(direction, side.outer), flow_through(direction, side.inner)};
        in_front[s] = visit.slot(face_node.face()) * FaceNode::per_face + face_node.node();
        if (s == 3 * c) volume[c] = corner_volume;
      }
    }
  }
};

}  // namespace fluence::radiation
