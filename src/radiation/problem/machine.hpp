#pragma once

#include <cstdint>

#include "parallel/network.hpp"
#include "radiation/mesh/partition.hpp"

namespace fluence::radiation {

/// The cost model's figures for a rank and its network. They choose the partition and the order of
/// a sweep's tasks, and so change its speed but not its result.
struct Machine {
  double sweep_rate = 0;  ///< corners x angles x groups a second, in large stages
  double stage = 0;       ///< the seconds that each stage takes besides
  double launch = 0;      ///< the seconds of any other small kernel
  double copy_rate = 0;   ///< bytes a second, into a message or out of one
  parallel::Network network;

  /// Whether the host sweeps, so that MPI can move messages on only between stages.
  bool is_polled = false;

  /// An H100, with 200 Gb/s for each.
  static Machine gpu() { return {48e9, 7e-6, 3e-6, 1e12, {40e-6, 25e9}}; }

  /// CPU cores that share memory.
  static Machine cpu(int threads) {
    double const launch = threads > 1 ? 3e-6 : 0.3e-6;
    return {0.07e9 * threads, launch, launch, 3e9, {2e-6, 5e9}, true};
  }
};

/// One angle's flux on a face: a number for each group at each of four nodes.
inline double face_bytes(std::uint32_t groups) { return 4.0 * sizeof(double) * groups; }

inline PartitionCosts partition_costs(Machine const& machine, double angles, std::uint32_t groups) {
  double const leaving = face_bytes(groups) * angles / 2;
  return {.corner = angles * groups / machine.sweep_rate,
          .hyperplane = machine.stage,
          .message = machine.network.latency,
          .face_copy = 2 * leaving / machine.copy_rate,
          .face_wire = leaving / machine.network.bandwidth,
          .is_polled = machine.is_polled};
}

}  // namespace fluence::radiation
