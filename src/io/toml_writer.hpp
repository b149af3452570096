#pragma once

#include <toml++/toml.h>

#include <string>

namespace fluence::io {

/// A value as TOML, on one line.
std::string write_toml_value(toml::node const& node);

/// TOML that reads back as `root`, with one key to a line. toml++'s own formatter does not serve:
/// it leaves a key such as "tank's" without its quotes.
std::string write_toml(toml::table const& root);

}  // namespace fluence::io
