#pragma once

#include <filesystem>
#include <vector>

namespace fluence {

/// The folders of this process's control group (version 2) and of those above it. Slurm and
/// containers set their limits there.
std::vector<std::filesystem::path> control_groups();

}  // namespace fluence
