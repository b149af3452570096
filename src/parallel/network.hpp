#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>

namespace fluence::parallel {

/// What messages cost. A rank sends one at a time.
struct Network {
  double latency = 0;    ///< seconds
  double bandwidth = 0;  ///< bytes a second, out of each rank

  /// Of a reduction or a gather over all ranks, by recursive doubling.
  double collective_seconds(int ranks, double bytes = 0) const {
    return std::ceil(std::log2(ranks)) * latency + bytes / bandwidth;
  }
};

/// Reads a latency and a bandwidth, as in "40e-6,25e9". Throws InputError, which names `source`.
Network parse_network(std::string const& text, char const* source);

/// The slow network that FLUENCE_NETWORK asks to be emulated, if any. The ranks must then share a
/// clock, and so a node. Throws InputError.
std::optional<Network> const& emulated_network();

/// Seconds by that clock.
double node_time();
void sleep_until(double time);

/// Collectives are held back only after this call, so that a set-up is not.
void start_emulating_collectives();

/// Queues a message on this rank's emulated link, and returns when it would arrive.
double emulated_arrival(std::size_t bytes);

/// Waits for as long as a collective would take on the emulated network, if there is one.
void emulate_collective(int ranks, std::size_t bytes);

}  // namespace fluence::parallel
