#include "transport/stepping/action_graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

bool Action::follows(Action const& other) const {
  return has(after, other.name) || has(other.before, name);
}

std::vector<Action> in_running_order(std::vector<Action> actions) {
  check_names(actions);
  std::vector<Action> ordered;
  while (!actions.empty()) {
    auto const ready = std::find_if(actions.begin(), actions.end(), [&](Action const& action) {
      return std::none_of(actions.begin(), actions.end(),
                          [&](Action const& other) { return action.follows(other); });
    });
    if (ready == actions.end()) throw std::logic_error("the actions of a step form a cycle");
    ordered.push_back(std::move(*ready));
    actions.erase(ready);
  }
  return ordered;
}

std::string describe(std::vector<Action> const& ordered) {
  std::string text;
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    std::vector<std::string> earlier;
    for (Action const& other : ordered) {
      if (ordered[i].follows(other)) earlier.push_back(other.name);
    }
    text += fmt::format("  {:>2} {}", i + 1, ordered[i].name);
    if (!earlier.empty()) text += fmt::format(", after {}", fmt::join(earlier, ", "));
    if (ordered[i].period > 1) text += fmt::format("; every {} steps", ordered[i].period);
    text += '\n';
  }
  return text;
}

}  // namespace fluence::transport
