#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluence {

/// The bytes of a user's file, out of gzip if it is in it. Throws InputError, also for a file past
/// the limits.
std::string read_file(std::filesystem::path const& path);

/// UTF-8 with no byte-order mark, from UTF-8, Windows-1252, or UTF-16 or UTF-32 with their mark.
std::string as_utf8(std::string_view bytes);

/// UTF-8 with the spaces, minus signs and dashes that come with text copied from a paper or a
/// spreadsheet as plain ones.
std::string with_plain_signs(std::string_view text);

/// With A to Z as a to z.
std::string lower_case(std::string_view text);

/// Whether two words differ at most in the case of their letters.
bool same_word(std::string_view a, std::string_view b);

/// `text` without the white space at its ends.
std::string_view trim(std::string_view text);

/// The trimmed pieces of `text` between any of `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Removes the finite number that `text` starts with, whatever the locale. Fortran's 1D-3 is one.
std::optional<double> take_number(std::string_view& text);

/// The same, for a number that is the whole of `text`.
std::optional<double> parse_number(std::string_view text);

}  // namespace fluence
