#include "transport/stepping/schedule.hpp"

#include <optional>

#include "exec/device.hpp"

namespace fluence::transport {
namespace {

/// With 8 steps or more in a graph, at most one step in 129 is a sample.
constexpr std::uint64_t replays_per_sample = 16;

}  // namespace

Schedule::Schedule(std::vector<Action> actions, LaunchMode mode, std::uint32_t steps,
                   exec::Profile* profile)
    : actions_(in_running_order(std::move(actions))),
      mode_(mode),
      steps_(steps),
      profile_(profile),
      shared_seconds_(actions_.size()) {
  // A kernel is loaded when it is first launched. There are no tracks yet, so this does no more.
  run_step(0, nullptr);
  record();
  if (profile == nullptr) return;
  profile->declare("step");
  if (graph_) profile->declare("graph");
  for (Action const& action : actions_) profile->declare(action.name.c_str());
  if (!graph_) return;
  samples_ = std::make_unique<exec::Profile>();
  samples_->reserve_events();
  for (Action const& action : actions_) samples_->declare(action.name.c_str());
  samples_->declare("graph");
}

void Schedule::run() {
  if (!graph_) {
    for (std::uint32_t step = 0; step < steps_; ++step) {
      std::optional<exec::DeviceRange> whole;
      if (profile_ != nullptr) whole.emplace(*profile_, "step");
      run_step(step, profile_);
    }
    return;
  }
  if (profile_ == nullptr) return graph_->replay();
  exec::DeviceRange const whole(*profile_, "step");
  exec::DeviceRange const all_graphs(*profile_, "graph");
  exec::DeviceRange const own_graphs(*samples_, "graph");
  graph_->replay();
  // The host queues these kernels while the graph runs, so they follow it without gaps.
  if (replays_ % replays_per_sample == 0) {
    run_step(replays_ / replays_per_sample % steps_, samples_.get());
  }
  ++replays_;
}

void Schedule::run_step(std::uint32_t step, exec::Profile* profile) const {
  for (Action const& action : actions_) {
    if (!action.runs_in(step)) continue;
    std::optional<exec::DeviceRange> range;
    if (profile != nullptr) range.emplace(*profile, action.name.c_str());
    action.launch();
    if (mode_ == LaunchMode::synchronised) exec::synchronize();
  }
}

void Schedule::share_graph_time() {
  if (!samples_) return;
  std::vector<exec::PhaseTime> const& phases = samples_->totals();  // the actions, then "graph"
  double sampled = 0;
  for (std::size_t i = 0; i < actions_.size(); ++i) sampled += phases[i].seconds;
  if (sampled == 0) return;
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    double const seconds = phases.back().seconds * phases[i].seconds / sampled;
    profile_->add(actions_[i].name.c_str(), seconds - shared_seconds_[i]);
    shared_seconds_[i] = seconds;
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
      if (!action.runs_in(step)) continue;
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
