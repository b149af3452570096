#pragma once

#include <memory>

#include "exec/graph.hpp"
#include "exec/profile.hpp"
#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/options.hpp"

namespace fluence::transport {

/// One way to run a batch of steps: their actions, and how those are launched.
class Schedule {
 public:
  /// The phases of `profile`, if there is one, are then the same whichever schedule a rank runs.
  Schedule(std::vector<Action> actions, LaunchMode mode, std::uint32_t steps,
           exec::Profile* profile);

  /// Puts a batch in the stream. It allocates nothing.
  void run();

  /// A graph keeps its kernels' arguments, so call this when the state has moved.
  void record();

  /// The actions within a graph cannot be timed. So now and then one more step follows it, kernel
  /// by kernel, and this shares the graphs' time so far among the actions as in those samples.
  void share_graph_time();

 private:
  void run_step(std::uint32_t step, exec::Profile* profile) const;

  std::vector<Action> actions_;
  LaunchMode mode_;
  std::uint32_t steps_;
  exec::Profile* profile_;
  std::unique_ptr<exec::Graph> graph_;
  std::unique_ptr<exec::Profile> samples_;
  std::uint64_t replays_ = 0;
  std::vector<double> shared_seconds_;  ///< what each action has been given so far
};

}  // namespace fluence::transport
