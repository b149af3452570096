#pragma once

#include "radiation/domain/device_messenger.hpp"
#include "radiation/sweep/schedule/schedule.hpp"

namespace fluence::radiation {

/// The lagged faces between ranks, whose outflow in one sweep is the other rank's inflow in the
/// next.
class SharedCuts {
 public:
  SharedCuts(Schedule const& schedule, std::uint32_t groups)
      : groups_(groups), messenger_(schedule.shared_cuts.size() * groups) {
    std::vector<std::uint32_t> cuts;
    for (auto const& [rank, cut] : schedule.shared_cuts) {
      parallel::count_item(neighbours_, rank);
      cuts.push_back(cut);
    }
    cuts_ = exec::Array(cuts);
  }

  /// What the constructor allocates on the device, and at most on the host.
  static std::size_t bytes(Schedule const& schedule, std::uint32_t groups) {
    std::size_t const cuts = schedule.shared_cuts.size();
    return sizeof(std::uint32_t) * cuts + DeviceMessenger::bytes(cuts * groups);
  }

  /// Swaps each one's groups with its partner's. `values` has those of all of the cuts.
  void swap(double* values) {
    DeviceMessenger::Load const both{neighbours_, values, cuts_.data()};
    messenger_.exchange(both, both, groups_);
  }

 private:
  std::uint32_t groups_;
  std::vector<parallel::Neighbour> neighbours_;
  exec::Array<std::uint32_t> cuts_;
  DeviceMessenger messenger_;
};

}  // namespace fluence::radiation
