#include "transport/stepping/action_graph.hpp"

#include <algorithm>
#include <stdexcept>

namespace fluence::transport {
namespace {

bool has(std::vector<std::string> const& names, std::string const& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void check_names(std::vector<Action> const& actions) {
  std::vector<std::string> known;
  known.reserve(actions.size());
  for (Action const& action : actions) known.push_back(action.name);
  for (Action const& action : actions) {
    for (auto const* names : {&action.after, &action.before}) {
      for (std::string const& name : *names) {
        if (!has(known, name)) throw std::logic_error("there is no action named " + name);
      }
    }
  }
}

}  // namespace

std::vector<Action> in_running_order(std::vector<Action> actions) {
  check_names(actions);
  std::vector<Action> ordered;
  while (!actions.empty()) {
    auto const ready = std::find_if(actions.begin(), actions.end(), [&](Action const& action) {
      return std::none_of(actions.begin(), actions.end(), [&](Action const& other) {
        return has(action.after, other.name) || has(other.before, action.name);
      });
    });
    if (ready == actions.end()) throw std::logic_error("the actions of a step form a cycle");
    ordered.push_back(std::move(*ready));
    actions.erase(ready);
  }
  return ordered;
}

}  // namespace fluence::transport
