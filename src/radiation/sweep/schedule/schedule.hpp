#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {

/// Zones that depend only on earlier levels: a rank's part of a hyperplane, which may be empty.
struct Level {
  std::uint32_t first_visit = 0;
  std::uint32_t visits = 0;
  std::uint32_t corners = 0;
};

/// A face between two ranks, whose flux passes from the earlier level to the later.
struct SharedFace {
  int rank = 0;  ///< the other
  std::uint32_t slot = 0;
  std::uint32_t own_level = 0;
  std::uint32_t other_level = 0;
};

/// How the first ordinate of a pair goes through a domain.
struct PairLevels {
  std::vector<Level> levels;
  std::vector<SharedFace> shared_faces;  ///< by rank, in an order that both ranks agree on

  /// The number of a level among an ordinate's own, or the reverse.
  std::uint32_t turn(std::uint32_t angle, std::uint32_t level) const {
    return angle % 2 ? levels.size() - 1 - level : level;
  }
};

/// Visits of a kind stand together, so that the threads of a warp agree. The slower kinds are
/// first.
inline constexpr std::size_t visit_kinds = 4;
inline std::uint32_t kind_of(Visit const& visit, DomainView const& domain) {
  bool const is_aligned = (visit.plan & Visit::is_aligned) != 0;
  if (!is_aligned &&
      domain.zones[visit.zone + 1].first_corner != domain.zones[visit.zone].first_corner + 4)
    return 0;
  return visit.boundary_faces() != 0 ? 1 : is_aligned ? 2 : 3;
}

/// The order in which each pair of opposite ordinates visits a domain's zones and their corners.
struct Schedule {
  Schedule(Problem const& problem, Domain const& domain, parallel::World const& world);

  template <class Place>
  ScheduleView view(Place&& place) const {
    return {place(visits).data, place(cuts), place(first_cut)};
  }

  std::vector<PairLevels> pairs;
  std::vector<Visit> visits;
  std::vector<Cut> cuts;
  std::vector<std::uint32_t> first_cut{0};

  /// The cuts whose partners are on other ranks: that rank and the cut's number. Two ranks list
  /// those that they share in the same order.
  std::vector<std::pair<int, std::uint32_t>> shared_cuts;

  /// The most that any ordinate has, which sizes the buffers.
  struct Extremes {
    std::uint32_t levels = 0;
    std::uint32_t mesh_zones = 0;    ///< in a level, on all ranks together
    std::uint32_t corners = 0;       ///< in a level
    std::uint32_t shared_faces = 0;  ///< sent or received after a level
    std::uint32_t slots = 0;
  } most;
};

}  // namespace fluence::radiation
