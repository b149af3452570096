#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluence {

/// The bytes of a user's file, less any UTF-8 byte-order mark. Throws InputError.
std::string read_file(std::filesystem::path const& path);

/// `text` without the white space at its ends.
std::string_view trim(std::string_view text);

/// The trimmed pieces of `text` between any of `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The finite number that is the whole of `text`, whatever the locale.
std::optional<double> parse_number(std::string_view text);

}  // namespace fluence
