#include "transport/stepping/schedule.hpp"

#include "exec/device.hpp"

namespace fluence::transport {

Schedule::Schedule(std::vector<Action> actions, LaunchMode mode, std::uint32_t steps)
    : actions_(in_running_order(std::move(actions))), mode_(mode), steps_(steps) {
  record();
}

void Schedule::run(exec::Profile& profile) const {
  if (graph_) {
    exec::DeviceRange const whole(profile, "step");
    exec::DeviceRange const range(profile, "graph");
    return graph_->replay();
  }
  for (std::uint32_t step = 0; step < steps_; ++step) {
    exec::DeviceRange const whole(profile, "step");
    for (Action const& action : actions_) {
      if (step % action.period != 0) continue;
      exec::DeviceRange const range(profile, action.name.c_str());
      action.launch();
      if (mode_ == LaunchMode::synchronised) exec::synchronize();
    }
  }
}

void Schedule::record() {
  if (mode_ != LaunchMode::graph) return;
  struct Node {
    Action const* action;
    std::size_t number;
    bool followed = false;
  };

  graph_ = std::make_unique<exec::Graph>();
  std::vector<std::size_t> last_of_step;
  for (std::uint32_t step = 0; step < steps_; ++step) {
    std::vector<Node> nodes;
    for (Action const& action : actions_) {
      if (step % action.period != 0) continue;
      std::vector<std::size_t> after;
      for (Node& earlier : nodes) {
        if (!action.follows(*earlier.action)) continue;
        after.push_back(earlier.number);
        earlier.followed = true;
      }
      nodes.push_back({&action, graph_->add(action.launch, after.empty() ? last_of_step : after)});
    }
    last_of_step.clear();
    for (Node const& node : nodes) {
      if (!node.followed) last_of_step.push_back(node.number);
    }
  }
  graph_->finish();
}

}  // namespace fluence::transport
