#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {

/// A rank's zones of one hyperplane, which depend only on those of earlier ones.
struct Level {
  std::uint32_t first_visit = 0;
  std::uint32_t visits = 0;
  std::uint32_t corners = 0;
  std::uint32_t depth = 0;  ///< the hyperplane's number in the whole mesh
};

/// A face between two ranks, whose flux passes from the earlier hyperplane to the later.
struct SharedFace {
  std::uint32_t neighbour = 0;  ///< its place in Domain::neighbours
  std::uint32_t slot = 0;
  std::uint32_t level = 0;        ///< of the zone on this side
  std::uint32_t other_depth = 0;  ///< of that beyond
};

/// A rank sends and receives between *rounds* of at most this many stages.
inline constexpr std::uint32_t most_round_stages = 16;

/// The ordinate whose half-angle flux another needs; see AngularTerm.
struct PreviousAngle {
  std::uint32_t ordinate = 0;

  /// For each of the other's levels in turn, how many of its own it must have swept. Empty if there
  /// is no such ordinate.
  std::vector<std::uint32_t> needed;
};

/// The levels of the first ordinate of a pair. The second takes them backwards.
struct PairLevels {
  std::vector<Level> levels;             ///< none is empty
  std::vector<SharedFace> shared_faces;  ///< by neighbour, in an order that both ranks agree on
  std::uint32_t depth = 0;               ///< the hyperplanes of the whole mesh
  std::array<PreviousAngle, 2> previous = {};  ///< for each of the two ordinates

  /// The place of a level in an ordinate's own order, or the reverse.
  std::uint32_t turn(std::uint32_t angle, std::uint32_t level) const {
    return angle % 2 ? levels.size() - 1 - level : level;
  }

  /// The number of hyperplanes that an ordinate has swept once it has swept this one.
  std::uint32_t progress(std::uint32_t angle, std::uint32_t hyperplane) const {
    return angle % 2 ? depth - hyperplane : hyperplane + 1;
  }

  bool flows_out(std::uint32_t angle, SharedFace const& face) const {
    return progress(angle, levels[face.level].depth) < progress(angle, face.other_depth);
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
    return {place(visits).data, place(cuts), place(first_cut), place(angular_terms).data};
  }

  std::vector<int> neighbours;  ///< the ranks of Domain::neighbours
  std::vector<PairLevels> pairs;
  std::vector<Visit> visits;
  std::vector<Cut> cuts;
  std::vector<std::uint32_t> first_cut{0};
  std::vector<AngularTerm> angular_terms;
  std::size_t half_angle_corners = 0;  ///< the domain's, once for each ring of ordinates

  /// The cuts whose partners are on other ranks: that rank and the cut's number. Two ranks list
  /// those that they share in the same order.
  std::vector<std::pair<int, std::uint32_t>> shared_cuts;

  /// The most that any ordinate has, which sizes the buffers.
  struct Extremes {
    std::uint32_t levels = 0;
    std::uint32_t zones = 0;         ///< in a level
    std::uint32_t corners = 0;       ///< likewise
    std::uint32_t shared_faces = 0;  ///< through which it flows out
    std::uint32_t slots = 0;
  } most;

  /// The most that any rank has of the same, for what the ranks must agree on.
  Extremes most_anywhere;
};

}  // namespace fluence::radiation
