#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace fluence::io {

/// A parsed TOML file with the command line's overrides applied. Section is its public face.
struct Document {
  Document(std::string_view text, std::filesystem::path path,
           std::vector<std::string> const& overrides);

  /// The table that a run of keys leads to, which must exist. In an array, the key is an index.
  toml::table& table_at(std::vector<std::string> const& path);

  /// Gives a key from the command line the value that this TOML has. It keeps its origin.
  static void respell(toml::table& table, std::string_view key, std::string const& value);

  /// Whether the command line gave a value, or made a table.
  static bool is_override(toml::node const& node);

  /// The line of the file, or the option, that a node came from.
  Location location_of(toml::node const& node) const;

  std::filesystem::path file;
  toml::table root;
};

}  // namespace fluence::io
