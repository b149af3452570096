#pragma once

#include <span>
#include <tuple>

#include "radiation/sweep/schedule/levels.hpp"
#include "radiation/sweep/schedule/schedule.hpp"

namespace fluence::radiation {

/// How a domain's zones are joined to each other and to those of other ranks. Faces are numbered by
/// the domain's zones, except those that are `far`, which are numbered as in the rank's mesh.
struct DomainGraph {
  DomainGraph(Problem const& problem, Domain const& domain);

  FaceId far_side(FaceId id) const {
    return zones.beyond[face_id(mesh_zones[zone_of(id)], face_of(id))];
  }

  ZoneGraph zones;
  std::vector<std::uint32_t> const& mesh_zones;
  std::vector<std::uint32_t> own;  ///< the domain's number for each zone of the mesh, or no_zone
  bool lags_ranks;                 ///< whether the inflow from other ranks is lagged

  /// The faces on other ranks: the place in Domain::neighbours, a number that both ranks agree on,
  /// and the face.
  std::vector<std::tuple<std::uint32_t, FaceId, FaceId>> shared;
};

/// One pair's part of a Schedule.
struct PairSchedule {
  PairLevels levels;
  std::vector<Cut> cuts;  ///< without their pair or partner
  Schedule::Extremes most;
};

/// Orders a domain's zones by their hyperplanes, gives their faces slots in the front, and fills in
/// `visits`, one for each zone.
PairSchedule schedule_pair(DomainGraph const& mesh, DomainView const& domain, Vec3 direction,
                           Levels levels, std::span<Visit> visits);

}  // namespace fluence::radiation
