#include "io/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <cmath>
#include <vector>

#include "io/toml_writer.hpp"

namespace fluence::io {
namespace {

std::string plain_text(toml::node const& node) {
  if (auto const* text = node.as_string()) return text->get();
  if (auto const* real = node.as_floating_point()) {
    double const value = real->get();
    bool const is_whole = value == std::trunc(value) && std::abs(value) < 0x1p63;
    return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
  }
  if (auto const* list = node.as_array()) {
    std::vector<std::string> items;
    for (toml::node const& item : *list) items.push_back(plain_text(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  return write_toml_value(node);
}

void add_settings(Settings& settings, std::string const& name, toml::node const& node) {
  if (auto const* table = node.as_table()) {
    for (auto const& [key, value] : *table) {
      add_settings(settings, fmt::format("{}{}{}", name, name.empty() ? "" : ".", key.str()),
                   value);
    }
  } else if (node.is_array_of_tables()) {
    for (std::size_t i = 0; i < node.as_array()->size(); ++i) {
      add_settings(settings, fmt::format("{}[{}]", name, i), (*node.as_array())[i]);
    }
  } else {
    settings[name] = plain_text(node);
  }
}

}  // namespace

Settings settings_in(std::string const& toml_text) {
  Settings settings;
  try {
    add_settings(settings, "", toml::parse(toml_text));
  } catch (toml::parse_error const&) {
    return {};
  }
  return settings;
}

}  // namespace fluence::io
