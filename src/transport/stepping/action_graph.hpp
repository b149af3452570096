#pragma once

#include <functional>
#include <string>
#include <vector>

#include "transport/stepping/queue.hpp"

namespace fluence::transport {

/// One stage of a step: something that puts work in the stream.
struct Action {
  std::string name;                      ///< also that of its timing and its NVTX range
  std::vector<std::string> after = {};   ///< the actions that it must follow
  std::vector<std::string> before = {};  ///< and those that it must precede
  std::function<void()> launch = {};
  QueueRange tracks = {};           ///< where those that it concerns are, when it begins
  std::uint32_t period = 1;         ///< it runs in one step of so many
  bool const* is_wanted = nullptr;  ///< if this is given, it runs only while that is true

  bool runs_in(std::uint32_t step) const {
    return step % period == 0 && (is_wanted == nullptr || *is_wanted);
  }

  bool follows(Action const& other) const;
};

/// Sorts actions topologically; those that are free to keep their order do. Throws
/// std::logic_error for a cycle or an unknown name.
std::vector<Action> in_running_order(std::vector<Action> actions);

/// A numbered line for each action, with those that it follows.
std::string describe(std::vector<Action> const& ordered);

}  // namespace fluence::transport
