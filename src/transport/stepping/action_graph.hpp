#pragma once

#include <functional>
#include <string>
#include <vector>

namespace fluence::transport {

/// One stage of a step: something that puts work in the stream.
struct Action {
  std::string name;                      ///< also that of its timing and its NVTX range
  std::vector<std::string> after = {};   ///< the actions that it must follow
  std::vector<std::string> before = {};  ///< and those that it must precede
  std::function<void()> launch = {};
};

/// Sorts actions topologically; those that are free to keep their order do. Throws
/// std::logic_error for a cycle or an unknown name.
std::vector<Action> in_running_order(std::vector<Action> actions);

}  // namespace fluence::transport
