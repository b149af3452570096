#pragma once

#include <string>
#include <vector>

#include "exec/profile.hpp"
#include "io/checkpoint.hpp"
#include "io/result_reader.hpp"

namespace fluence {

/// The time that a run spends in each phase. Its counters span restarts, so its times do too: each
/// rank adds its own to those that the root had reached at the checkpoint.
class Timings {
 public:
  void restore(io::CheckpointReader const& checkpoint);

  /// On all ranks together: the same from a finished run's result, which only the root has.
  void restore(parallel::Ranks const& ranks, io::ResultReader const* result);

  /// `phases` are those of this process, so far.
  void save(io::CheckpointWriter& checkpoint, std::vector<exec::PhaseTime> phases) const;

  /// On all ranks, which have been through the same phases in the same order. Returns the slowest
  /// rank's time in each.
  std::vector<exec::PhaseTime> write(io::ResultFile& file, parallel::World const& world,
                                     std::vector<exec::PhaseTime> phases) const;

 private:
  void take_lines(std::string const& text);
  void add_earlier(std::vector<exec::PhaseTime>& phases) const;

  std::vector<exec::PhaseTime> earlier_;
};

/// Adds to a phase, which it lists last if it is new.
void add_time(std::vector<exec::PhaseTime>& phases, exec::PhaseTime const& time);

std::string describe_timings(std::vector<exec::PhaseTime> const& slowest);

}  // namespace fluence
