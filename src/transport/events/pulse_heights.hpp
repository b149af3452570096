#pragma once

#include <span>
#include <vector>

#include "transport/tally/named_view.hpp"
#include "transport/tally/requests.hpp"

namespace fluence::transport {

/// On the root: counts the deposits of finished events in the pulse-height spectra. The counts are
/// then added to the run's sums, so checkpoints and results keep them as they do any tally's.
class PulseHeights {
 public:
  /// The arguments must outlive it. `event_weights` is empty if all are 1.
  PulseHeights(std::span<PulseHeightRequest const> requests, Span<PulseHeightTally const> tallies,
               Span<double const> event_weights, std::uint64_t seed);

  /// Takes an event's whole deposit in a cell. The cells of all the tallies are numbered together.
  void add(std::uint64_t event, std::uint32_t cell, double energy) {
    pulses_.push_back({event, energy, cell});
  }

  /// Broadens and counts what it has been given.
  void count();

  /// Adds its counts to the run's sums.
  void add_to(std::vector<Uint128>& sums) const;

 private:
  struct Pulse {
    std::uint64_t event = 0;
    double energy = 0;
    std::uint32_t cell = 0;  ///< once it is placed, within its tally
    std::uint32_t tally = 0;
    std::uint32_t bin = 0;
  };

  void place(Pulse& pulse) const;

  std::span<PulseHeightRequest const> requests_;
  Span<PulseHeightTally const> tallies_;
  Span<double const> event_weights_;
  std::uint64_t seed_;
  std::vector<Pulse> pulses_;
  std::vector<std::vector<Uint128>> sums_;  ///< of each tally's block
};

}  // namespace fluence::transport
