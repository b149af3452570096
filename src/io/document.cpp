#include "io/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <regex>

#include "core/text.hpp"
#include "io/toml_text.hpp"
#include "io/toml_writer.hpp"

namespace fluence::io {
namespace {

constexpr std::string_view option_name = "--set";
constexpr std::string_view next_entry = "+";

/// The index that a key such as "0" stands for.
std::optional<std::size_t> index_from(std::string_view key) {
  std::size_t index = 0;
  char const* const first = key.data();
  char const* const last = first + key.size();
  auto const [end, status] = std::from_chars(first, last, index);
  if (status != std::errc{} || end != last) return std::nullopt;
  return index;
}

/// Rewrites material[0].source or boundary.x+ as a TOML key, with every part in quotes. Text that
/// has quotes already keeps them. An empty part stays empty, for the parser to refuse.
std::string quote_key(std::string_view key) {
  std::string dotted;
  for (char const letter : key) {
    if (letter != ']') dotted += letter == '[' ? '.' : letter;
  }
  if (dotted.find_first_of("\"'") != std::string::npos) return dotted;
  std::vector<std::string> parts;
  for (std::string_view const part : split(dotted, ".")) {
    parts.push_back(part.empty() ? "" : fmt::format("'{}'", part));
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

/// A list or an inline table without the zeros that pad its whole numbers, which TOML forbids.
std::string without_padding(std::string const& value) {
  if (value.find_first_of("[{") != 0) return value;
  static std::regex const padding(R"(([\[,=] {0,9}[+-]?)0{1,99}(?=\d{1,20} {0,9}[,\]}]))");
  return std::regex_replace(value, padding, "$1");
}

/// Parses one assignment. A value that is not TOML is taken as a string, since shells strip quotes.
toml::table parse_override(std::string const& assignment, std::string const& origin) {
  std::size_t const equals = assignment.find('=');
  if (equals != std::string::npos && trim(assignment).find('\n') == std::string::npos) {
    std::string const key = quote_key(assignment.substr(0, equals));
    std::string const value = as_utf8(trim(std::string_view(assignment).substr(equals + 1)));
    for (std::string const& form :
         {value, without_padding(value), write_toml_value(toml::value(value))}) {
      try {
        toml::table change = parse_toml(fmt::format("{} = {}", key, form), origin);
        if (!change.empty()) return change;  // else the key began a comment
      } catch (InputError const&) {
        continue;
      }
    }
  }
  throw InputError({origin}, "this is not an assignment", "write --set section.key=value");
}

/// Follows the dotted key of `change` down from `target` for as long as that has the tables and
/// lists named, and moves the rest in.
void merge(toml::table& change, toml::node& target, Location const& origin);

/// The remainder of a dotted key, if there is any. An inline table is a value, and replaces the
/// old.
toml::table* rest_of_key(toml::node& node) {
  toml::table* const table = node.as_table();
  return table != nullptr && !table->is_inline() ? table : nullptr;
}

bool has_parts(toml::node const* node) {
  return node != nullptr && (node->is_table() || node->is_array());
}

/// Makes a key that is missing, or is a lone table, into a list of tables.
void make_list(toml::table& table, std::string const& key) {
  if (table.contains(key) && !table[key].is_table()) return;
  toml::array list;
  if (toml::table* const lone = table.get_as<toml::table>(key)) list.push_back(std::move(*lone));
  table.insert_or_assign(key, std::move(list));
}

bool adds_entry(toml::table& change) {
  toml::table* const rest = rest_of_key(change.begin()->second);
  return change.contains(next_entry) || (rest != nullptr && adds_entry(*rest));
}

void merge_into_table(toml::table& change, toml::table& table, Location const& origin) {
  std::string const key(change.begin()->first.str());
  toml::node& value = *change.get(key);
  if (toml::table* const rest = rest_of_key(value)) {
    // A lone [material] is entry 0, as if it were [[material]].
    if (index_from(key) == 0 && !table.contains(key)) return merge(*rest, table, origin);
    if (rest->contains(next_entry)) make_list(table, key);
    if (adds_entry(*rest)) table.emplace<toml::table>(key);
    if (has_parts(table.get(key))) return merge(*rest, *table.get(key), origin);
  }
  value.visit([&](auto& given) { table.insert_or_assign(key, std::move(given)); });
}

/// The index one past the end, or "+", adds an entry.
void merge_into_list(toml::table& change, toml::array& list, Location const& origin) {
  std::string const key(change.begin()->first.str());
  toml::node& value = *change.get(key);
  std::optional const index = key == next_entry ? list.size() : index_from(key);
  if (!index && !list.is_array_of_tables()) {
    throw InputError(origin, fmt::format("'{}' is looked for in a list, which has no keys", key),
                     "set the whole value");
  }
  if (!index && list.size() == 1) return merge(change, list.front(), origin);
  if (!index || *index > list.size()) {
    throw InputError(origin, fmt::format("this does not pick one of the {} entries", list.size()),
                     "number the entry from 0, as in --set material.0.absorption=3");
  }
  toml::table* const rest = rest_of_key(value);
  if (rest != nullptr && has_parts(list.get(*index))) return merge(*rest, list[*index], origin);
  auto place = list.cbegin() + static_cast<std::ptrdiff_t>(*index);
  if (*index < list.size()) place = list.erase(place);
  value.visit([&](auto& given) { list.insert(place, std::move(given)); });
}

void merge(toml::table& change, toml::node& target, Location const& origin) {
  if (toml::table* const table = target.as_table()) merge_into_table(change, *table, origin);
  if (toml::array* const list = target.as_array()) merge_into_list(change, *list, origin);
}

}  // namespace

Document::Document(std::string_view text, std::filesystem::path path,
                   std::vector<std::string> const& overrides)
    : file(std::move(path)), root(parse_toml(text, file.string())) {
  for (std::string const& assignment : overrides) {
    std::string const origin = fmt::format("{} {}", option_name, assignment);
    toml::table change = parse_override(assignment, origin);
    merge(change, root, {origin});
  }
}

toml::table& Document::table_at(std::vector<std::string> const& path) {
  toml::node* node = &root;
  for (std::string const& key : path) {
    node = node->is_array() ? node->as_array()->get(*index_from(key)) : node->as_table()->get(key);
  }
  return *node->as_table();
}

void Document::respell(toml::table& table, std::string_view key, std::string const& value) {
  toml::table change = parse_toml("value = " + value, *table.get(key)->source().path);
  change.get("value")->visit([&](auto& given) { table.insert_or_assign(key, std::move(given)); });
}

bool Document::is_override(toml::node const& node) {
  auto const& origin = node.source().path;
  return origin && origin->starts_with(option_name);
}

Location Document::location_of(toml::node const& node) const {
  if (is_override(node)) return {*node.source().path};
  return {file.string(), &node == &root ? 0 : static_cast<int>(node.source().begin.line)};
}

}  // namespace fluence::io
