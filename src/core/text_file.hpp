#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace fluence {

inline constexpr std::uint64_t largest_file = std::uint64_t{32} << 30;  ///< bytes, decompressed

/// As `read_file`, for a file that must be text. However it was saved, it comes as UTF-8 with lines
/// that end in \n, and there are few enough of them to number. Throws InputError.
std::string read_text(std::filesystem::path const& path, std::uint64_t most_bytes = largest_file);

}  // namespace fluence
