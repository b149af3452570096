#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fluence {

/// The folders of this process's control group and of those above it. Slurm and containers set
/// their limits there. They are those of version 2, or of version 1 if a controller is named.
std::vector<std::filesystem::path> control_groups(std::string const& controller = "",
                                                  std::filesystem::path const& root = "/");

}  // namespace fluence
