#pragma once

#include <map>
#include <string>

namespace fluence::io {

/// Values by their full keys, such as "material[0].absorption". A list of values is one value.
using Settings = std::map<std::string, std::string>;

/// Each is written in one way, so that 1e3 and 1000 are equal. Strings have no quotes. Text that is
/// not TOML has none.
Settings settings_in(std::string const& toml_text);

}  // namespace fluence::io
