#pragma once

#include <vector>

#include "radiation/domain/device_messenger.hpp"

namespace fluence::radiation {

/// Swaps the same number of items with each of the same ranks, time after time.
class Halo {
 public:
  /// An item is at most `widest` numbers.
  Halo(std::vector<parallel::Neighbour> neighbours, std::uint32_t widest)
      : neighbours_(std::move(neighbours)), messenger_(parallel::items_in(neighbours_) * widest) {}

  /// What the constructor allocates on the device.
  static std::size_t bytes(std::vector<parallel::Neighbour> const& neighbours,
                           std::uint32_t widest) {
    return DeviceMessenger::bytes(parallel::items_in(neighbours) * widest);
  }

  /// Sets `received[i]` to the item that the other rank picked where this one picks `picks[i]`.
  void swap(double* values, Span<std::uint32_t const> picks, double* received,
            std::uint32_t width) {
    messenger_.exchange({neighbours_, values, picks.data}, {neighbours_, received}, width);
  }

  std::uint32_t items() const { return parallel::items_in(neighbours_); }

 private:
  std::vector<parallel::Neighbour> neighbours_;
  DeviceMessenger messenger_;
};

}  // namespace fluence::radiation
