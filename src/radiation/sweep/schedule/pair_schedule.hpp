#pragma once

#include <span>
#include <tuple>

#include "radiation/sweep/schedule/levels.hpp"
#include "radiation/sweep/schedule/schedule.hpp"

namespace fluence::radiation {

/// How a domain lies in its mesh. Faces are numbered by the domain's zones unless they are `far`.
struct DomainGraph {
  DomainGraph(Mesh const& mesh, Share const& share, Domain const& domain);

  FaceId far_side(FaceId id) const {
    return graph.beyond[face_id(mesh_zones[zone_of(id)], face_of(id))];
  }

  ZoneGraph graph;
  std::vector<std::uint32_t> const& mesh_zones;
  std::vector<std::uint32_t> own;  ///< the domain's number for each zone of the mesh, or no_zone

  /// The faces on other ranks: the rank, a number that both agree on, and the face.
  std::vector<std::tuple<int, FaceId, FaceId>> shared;
};

/// One pair's part of a Schedule.
struct PairSchedule {
  PairLevels route;
  std::vector<Cut> cuts;  ///< without their pair or partner
  Schedule::Extremes most;
};

/// Takes a pair through a domain by its levels, and fills in `visits`, one for each zone.
PairSchedule schedule_pair(DomainGraph const& mesh, DomainView const& domain, Vec3 direction,
                           Levels levels, std::span<Visit> visits);

}  // namespace fluence::radiation
