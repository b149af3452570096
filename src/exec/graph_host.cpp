#include "exec/graph.hpp"

namespace fluence::exec {

/// A CPU has no launch overhead to save, so a replay just calls the functions again in order.
struct Graph::Recording {
  std::vector<std::function<void()>> nodes;
};

Graph::Graph() : recording_(std::make_unique<Recording>()) {}

Graph::~Graph() = default;

std::size_t Graph::add(std::function<void()> const& work,
                       std::vector<std::size_t> const& /*after*/) {
  recording_->nodes.push_back(work);
  return recording_->nodes.size() - 1;
}

void Graph::finish() {}

void Graph::replay() const {
  for (auto const& work : recording_->nodes) work();
}

}  // namespace fluence::exec
