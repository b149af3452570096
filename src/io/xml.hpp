#pragma once

#include <string>
#include <string_view>

namespace fluence::io {

/// A user's text, to stand between XML tags. What XML cannot hold (control characters, and bytes
/// that are not UTF-8) becomes a question mark.
std::string escape_xml(std::string_view text);

}  // namespace fluence::io
