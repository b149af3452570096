#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

namespace fluence::io {

/// Parses TOML in UTF-8, within limits that keep the parser quick and its recursion within the
/// stack. `origin` names the text in nodes and messages. Throws InputError.
toml::table parse_toml(std::string_view text, std::string const& origin);

}  // namespace fluence::io
