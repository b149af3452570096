#pragma once

#include <string>
#include <string_view>

namespace fluence {

/// How many bytes the first character of `text` takes in UTF-8, or 0 if it is not valid there.
std::size_t utf8_size(std::string_view text);

/// UTF-8 from UTF-16 that starts with a byte-order mark. Half a character becomes U+FFFD.
std::string from_utf16(std::string_view bytes);

/// `text` with each byte that is not part of a UTF-8 character taken as Latin-1.
std::string as_utf8(std::string_view text);

/// UTF-8 with the spaces, minus signs and dashes that come with text copied from a paper or a
/// spreadsheet as plain ones.
std::string with_plain_signs(std::string_view text);

}  // namespace fluence
