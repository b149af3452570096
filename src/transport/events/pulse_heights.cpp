#include "transport/events/pulse_heights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/threads.hpp"
#include "transport/physics/random.hpp"

namespace fluence::transport {
namespace {

/// In two's complement, as in a FixedSum.
Uint128 fixed_point(double value) {
  auto const magnitude = static_cast<Uint128>(std::rint(std::fabs(value) / FixedSum::unit));
  return value < 0 ? -magnitude : magnitude;
}

/// A bin includes its upper edge. The margin is far more than the rounding of an event's sum, so a
/// line on an edge is not split between two bins.
std::uint32_t pulse_height_bin(std::vector<double> const& edges, double height) {
  double const lowered = max(height * (1 - 1e-9) - 1e-8, std::numeric_limits<double>::min());
  return std::ranges::lower_bound(edges, lowered) - edges.begin() - 1;
}

}  // namespace

PulseHeights::PulseHeights(std::span<PulseHeightRequest const> requests,
                           Span<PulseHeightTally const> tallies, Span<double const> event_weights,
                           std::uint64_t seed)
    : requests_(requests), tallies_(tallies), event_weights_(event_weights), seed_(seed) {
  for (PulseHeightTally const& tally : tallies) sums_.emplace_back(tally.block.size());
}

void PulseHeights::place(Pulse& pulse) const {
  // No track has this identifier, nor do the sources use it.
  constexpr std::uint64_t broadening_stream = ~std::uint64_t{1};
  RandomKey const key{seed_, pulse.event, broadening_stream, pulse.cell};
  while (pulse.cell >= tallies_[pulse.tally].cells) pulse.cell -= tallies_[pulse.tally++].cells;
  PulseHeightRequest const& request = requests_[pulse.tally];
  double const sigma = request.broadening.sigma_at(pulse.energy);
  double const noise = sigma > 0 ? sigma * Rng(key).normal() : 0;
  pulse.bin = pulse_height_bin(request.edges, pulse.energy + noise);
}

void PulseHeights::count() {
  constexpr std::size_t for_a_thread = 1 << 14;
  on_host_threads((pulses_.size() + for_a_thread - 1) / for_a_thread, [&](std::size_t part) {
    std::size_t const end = min((part + 1) * for_a_thread, pulses_.size());
    for (std::size_t i = part * for_a_thread; i < end; ++i) place(pulses_[i]);
  });
  Uint128 const one = fixed_point(1);
  bool const is_weighted = event_weights_.size > 0;
  for (Pulse const& pulse : pulses_) {
    Block block = tallies_[pulse.tally].block;
    block.first = 0;
    std::uint32_t const bin = pulse.cell * (requests_[pulse.tally].edges.size() - 1) + pulse.bin;
    std::vector<Uint128>& sums = sums_[pulse.tally];
    sums[block.index(0, bin, PulseHeightTally::weight_score)] +=
        is_weighted ? fixed_point(event_weights_[pulse.event]) : one;
    sums[block.index(0, bin, PulseHeightTally::squared_weight_score)] +=
        is_weighted ? fixed_point(square(event_weights_[pulse.event])) : one;
  }
  pulses_.clear();
}

void PulseHeights::add_to(std::vector<Uint128>& sums) const {
  for (std::uint32_t tally = 0; tally < tallies_.size; ++tally) {
    std::size_t place = tallies_[tally].block.first;
    for (Uint128 const sum : sums_[tally]) sums[place++] += sum;
  }
}

}  // namespace fluence::transport
