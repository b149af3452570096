#include "io/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/text.hpp"

namespace fluence::io {
namespace {

constexpr std::string_view option = "--set";

/// Parses one assignment. A value that is not TOML is taken as a string, since shells strip quotes.
toml::table parse_override(std::string const& assignment) {
  std::string const origin = fmt::format("{} {}", option, assignment);
  std::size_t const equals = assignment.find('=');
  if (equals != std::string::npos && assignment.find('\n') == std::string::npos) {
    std::string const key = assignment.substr(0, equals);
    std::string const value(trim(std::string_view(assignment).substr(equals + 1)));
    std::ostringstream quoted;
    quoted << toml::value(value);
    for (std::string const& form : {value, quoted.str()}) {
      try {
        return toml::parse(fmt::format("{} = {}", key, form), origin);
      } catch (toml::parse_error const&) {
        continue;
      }
    }
  }
  throw InputError({origin}, "this is not an assignment", "write --set section.key=value");
}

/// Moves each value of `from` into `into`. An inline table is a value, and replaces the old one.
void merge(toml::table& from, toml::table& into) {
  for (auto&& [key, node] : from) {
    toml::table* const source = node.as_table();
    toml::table* const target = into[key].as_table();
    if (source != nullptr && target != nullptr && !source->is_inline()) {
      merge(*source, *target);
    } else {
      node.visit([&, &name = key](auto& value) { into.insert_or_assign(name, std::move(value)); });
    }
  }
}

}  // namespace

Document::Document(std::filesystem::path path, std::vector<std::string> const& overrides)
    : file(std::move(path)) {
  try {
    root = toml::parse(read_file(file), file.string());
  } catch (toml::parse_error const& fault) {
    throw InputError({file.string(), static_cast<int>(fault.source().begin.line)},
                     fmt::format("this is not valid TOML: {}", fault.description()),
                     "correct the line; a value with a unit goes in quotes, as in \"10 GeV\"");
  }
  for (std::string const& assignment : overrides) {
    toml::table changes = parse_override(assignment);
    merge(changes, root);
  }
}

toml::table& Document::table_at(std::string_view prefix) {
  toml::table* table = &root;
  for (std::string_view const key : split(prefix, ".")) {
    if (!key.empty()) table = table->get_as<toml::table>(key);
  }
  return *table;
}

bool Document::is_override(toml::node const& node) {
  auto const& origin = node.source().path;
  return origin && origin->starts_with(option);
}

Location Document::location_of(toml::node const& node) const {
  if (is_override(node)) return {*node.source().path};
  return {file.string(), &node == &root ? 0 : static_cast<int>(node.source().begin.line)};
}

}  // namespace fluence::io
