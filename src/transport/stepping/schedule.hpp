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
  Schedule(std::vector<Action> actions, LaunchMode mode, std::uint32_t steps);

  /// Puts a batch in the stream. It allocates nothing.
  void run(exec::Profile& profile) const;

  /// A graph keeps its kernels' arguments, so call this when the state has moved.
  void record();

 private:
  std::vector<Action> actions_;
  LaunchMode mode_;
  std::uint32_t steps_;
  std::unique_ptr<exec::Graph> graph_;
};

}  // namespace fluence::transport
