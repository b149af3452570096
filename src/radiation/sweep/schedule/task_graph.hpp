#pragma once

#include <array>
#include <span>

#include "radiation/sweep/schedule/schedule.hpp"

namespace fluence::radiation {

/// A rank's part of the graph of a sweep. A *task* is one level of one angle, for a set of groups.
/// It follows the angle's level before, and the tasks of other ranks that it has inflow from. It
/// may also follow a task of a PreviousAngle.
class TaskGraph {
 public:
  /// What a level shares with one neighbour, for the first ordinate of its pair and the second.
  struct Link {
    std::uint32_t neighbour = 0;
    std::array<std::uint32_t, 2> faces_out{};
    std::array<std::uint32_t, 2> needed{};  ///< the neighbour's PairLevels::progress
  };

  struct Task {
    std::uint32_t corners = 0;
    std::uint32_t progress = 0;  ///< of its angle, once it is done
    std::span<Link const> links;
  };

  explicit TaskGraph(std::vector<int> ranks) : neighbours(std::move(ranks)) {}

  void add_pair(PairLevels const& pair);

  std::uint32_t task_count(std::uint32_t angle) const {
    return pairs_[angle / 2].own.levels.size();
  }
  Task task(std::uint32_t angle, std::uint32_t turn) const;

  PreviousAngle const& previous(std::uint32_t angle) const {
    return pairs_[angle / 2].own.previous[angle % 2];
  }

  /// The share of an angle's hyperplanes that come after this rank's last.
  double share_downwind(std::uint32_t angle) const;

  std::vector<int> neighbours;

 private:
  struct Pair {
    PairLevels own;  ///< without its shared faces
    std::vector<std::uint32_t> first_link;
    std::vector<Link> links;
  };

  std::vector<Pair> pairs_;
};

}  // namespace fluence::radiation
