#pragma once

#include <cstddef>
#include <filesystem>

/// What Linux says of this process's memory.
namespace fluence {

std::size_t resident_host_bytes();
std::size_t peak_host_bytes();

/// What the node, and the job's control group, could still give. Vast if that is not known.
/// Linux's files are looked for under `root`.
std::size_t available_host_bytes(std::filesystem::path const& root = "/");

/// Throws std::runtime_error, naming `purpose`, unless so many more bytes can be had. Linux grants
/// memory that it lacks, and kills the process in silence when that is used.
void require_host_bytes(std::size_t bytes, char const* purpose);

}  // namespace fluence
