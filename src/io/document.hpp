#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace fluence::io {

/// A parsed TOML file with the command line's overrides applied. Section is its public face.
struct Document {
  Document(std::filesystem::path path, std::vector<std::string> const& overrides);

  /// The table at a prefix such as "source.", which must exist.
  toml::table& table_at(std::string_view prefix);

  /// Whether the command line gave a value, or made a table.
  static bool is_override(toml::node const& node);

  /// The line of the file, or the option, that a node came from.
  Location location_of(toml::node const& node) const;

  std::filesystem::path file;
  toml::table root;
};

}  // namespace fluence::io
