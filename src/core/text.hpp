#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluence {

/// The bytes of a user's file, out of gzip if it is in it. A byte-order mark is dropped, and one of
/// UTF-16 has the text converted to UTF-8. Throws InputError, also for a file past the limits.
std::string read_file(std::filesystem::path const& path);

/// `text` without the white space at its ends.
std::string_view trim(std::string_view text);

/// The trimmed pieces of `text` between any of `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The finite number that is the whole of `text`, whatever the locale. Fortran's 1D-3 is one.
std::optional<double> parse_number(std::string_view text);

}  // namespace fluence
