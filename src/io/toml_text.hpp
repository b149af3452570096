#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

namespace fluence::io {

/// Parses TOML as people save it, within limits that keep the parser quick and its recursion
/// shallow. Lines end in \n. `origin` names the text in nodes and messages. Throws InputError.
toml::table parse_toml(std::string_view text, std::string const& origin);

}  // namespace fluence::io
