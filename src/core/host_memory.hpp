#pragma once

#include <cstddef>

/// What Linux says of this process's memory.
namespace fluence {

std::size_t resident_host_bytes();
std::size_t peak_host_bytes();

/// What the node, and the job's control group, could still give. Vast if that is not known.
std::size_t available_host_bytes();

}  // namespace fluence
