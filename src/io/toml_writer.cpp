#include "io/toml_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <vector>

namespace fluence::io {
namespace {

std::string written_scalar(toml::node const& node) {
  std::ostringstream stream;
  stream << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string written_key(std::string_view key) {
  constexpr std::string_view bare =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  if (!key.empty() && key.find_first_not_of(bare) == key.npos) return std::string(key);
  return written_scalar(toml::value(std::string(key)));
}

/// Whether a node goes under a header of its own, [name] or [[name]].
bool has_header(toml::node const& node) {
  if (node.is_array_of_tables()) return has_header(node.as_array()->front());
  return node.is_table() && !node.as_table()->is_inline();
}

/// `prefix` is the table's dotted name with a dot after it, or nothing for the root.
void append_table(std::string& text, toml::table const& table, std::string const& prefix) {
  for (auto const& [key, value] : table) {
    if (has_header(value)) continue;
    text += fmt::format("{} = {}\n", written_key(key), write_toml_value(value));
  }
  for (auto const& [key, value] : table) {
    if (!has_header(value)) continue;
    std::string const name = prefix + written_key(key);
    auto const append_part = [&](toml::node const& part, std::string const& header) {
      text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", header);
      append_table(text, *part.as_table(), name + ".");
    };
    if (auto const* list = value.as_array()) {
      for (toml::node const& entry : *list) append_part(entry, "[" + name + "]");
    } else {
      append_part(value, name);
    }
  }
}

}  // namespace

std::string write_toml_value(toml::node const& node) {
  std::vector<std::string> items;
  if (auto const* list = node.as_array()) {
    for (toml::node const& item : *list) items.push_back(write_toml_value(item));
    return items.empty() ? "[]" : fmt::format("[ {} ]", fmt::join(items, ", "));
  }
  if (auto const* table = node.as_table()) {
    for (auto const& [key, value] : *table) {
      items.push_back(fmt::format("{} = {}", written_key(key), write_toml_value(value)));
    }
    return items.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(items, ", "));
  }
  return written_scalar(node);
}

std::string write_toml(toml::table const& root) {
  std::string text;
  append_table(text, root, "");
  return text;
}

}  // namespace fluence::io
