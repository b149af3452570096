#pragma once

#include <string>
#include <string_view>

namespace fluence::io {

/// A user's text, to stand between XML tags. What XML cannot hold, such as a control character,
/// becomes a question mark.
std::string escape_xml(std::string_view text);

}  // namespace fluence::io
