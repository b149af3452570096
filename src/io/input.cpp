#include "io/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "io/document.hpp"
#include "io/toml_writer.hpp"

namespace fluence::io {
namespace {

/// A value as the user would write it, on one line.
std::string value_text(toml::node const& node) {
  if (node.is_table()) return "{...}";
  if (auto const* text = node.as_string()) return fmt::format("\"{}\"", text->get());
  if (auto const* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (auto const* list = node.as_array()) {
    constexpr std::size_t most_shown = 8;
    std::vector<std::string> items;
    for (std::size_t i = 0; i < std::min(list->size(), most_shown); ++i) {
      items.push_back(value_text((*list)[i]));
    }
    return fmt::format("[{}{}]", fmt::join(items, ", "), list->size() > most_shown ? ", ..." : "");
  }
  std::ostringstream stream;
  node.visit([&](auto const& value) { stream << value; });
  return stream.str();
}

/// The items of a list; anything else, even a missing node, is its own only item.
std::vector<toml::node const*> items_of(toml::node const* node) {
  if (node == nullptr || !node->is_array()) return {node};
  std::vector<toml::node const*> items;
  for (toml::node const& item : *node->as_array()) items.push_back(&item);
  return items;
}

std::optional<double> finite_number(toml::node const* node) {
  if (node == nullptr || !node->is_number()) return std::nullopt;
  if (auto const* whole = node->as_integer()) return static_cast<double>(whole->get());
  double const real = node->as_floating_point()->get();
  return std::isfinite(real) ? std::optional(real) : std::nullopt;
}

/// A value from the command line that is not TOML, such as 007, 1D-3 or True, is held as a string:
/// only the key's reader knows whether it is a name.
std::optional<std::string_view> loose_text(toml::node const* node) {
  if (node == nullptr || !Document::is_override(*node)) return std::nullopt;
  return node->value_exact<std::string_view>();
}

/// How TOML writes such a value, if it is a number.
std::optional<std::string> loose_number(toml::node const* node) {
  std::string const text = with_plain_signs(loose_text(node).value_or(""));
  std::optional const real = parse_number(text);
  if (!real) return std::nullopt;
  std::int64_t whole = 0;
  char const* const last = text.data() + text.size();
  auto const [end, status] = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), last, whole);
  return status == std::errc{} && end == last ? std::to_string(whole)
                                              : fmt::format("{:.17e}", *real);
}

void respell_number(toml::table& table, std::string_view key) {
  if (std::optional const number = loose_number(table.get(key)))
    Document::respell(table, key, *number);
}

std::vector<std::string> extended(std::vector<std::string> path, std::string_view key) {
  path.emplace_back(key);
  return path;
}

}  // namespace

Section Section::load(std::filesystem::path const& file,
                      std::vector<std::string> const& overrides) {
  return parse(read(file), file, overrides);
}

std::string Section::read(std::filesystem::path const& file) {
  constexpr std::uint64_t largest_input = 8 << 20;  // bytes
  return read_text(file, largest_input);
}

Section Section::parse(std::string_view text, std::filesystem::path const& file,
                       std::vector<std::string> const& overrides) {
  return {std::make_shared<Document>(text, file, overrides), {}, ""};
}

void Section::copy_from(Section const& other, std::string_view key) const {
  toml::node const* const value = other.document_->table_at(other.path_).get(key);
  if (value != nullptr) document_->table_at(path_).insert_or_assign(key, *value);
}

std::string Section::text() const { return write_toml(document_->root); }

void Section::refuse(std::string_view key, std::string_view cause, std::string_view remedy) const {
  toml::table const& table = document_->table_at(path_);
  toml::node const* const node = table.get(key);
  if (node == nullptr) {
    throw InputError(document_->location_of(table), fmt::format("{} is missing", full_name(key)),
                     remedy);
  }
  throw InputError(document_->location_of(*node),
                   fmt::format("{} = {} {}", full_name(key), value_text(*node), cause), remedy);
}

Section Section::section(std::string_view key) const {
  toml::table& table = document_->table_at(path_);
  table.emplace<toml::table>(key);
  if (!table[key].is_table()) {
    refuse(key, "is not a table", fmt::format("write [{}] and put its keys below", full_name(key)));
  }
  return {document_, extended(path_, key), full_name(key) + "."};
}

std::vector<Section> Section::sections(std::string_view key) const {
  auto const node = document_->table_at(path_)[key];
  if (!node) return {};
  if (node.is_table()) return {section(key)};
  if (!node.is_array_of_tables()) {
    refuse(key, "is not a list of tables",
           fmt::format("write [[{}]] above the keys of each entry", full_name(key)));
  }
  std::vector<Section> entries;
  entries.reserve(node.as_array()->size());
  for (std::size_t i = 0; i < node.as_array()->size(); ++i) {
    entries.push_back({document_, extended(extended(path_, key), std::to_string(i)),
                       fmt::format("{}[{}].", full_name(key), i)});
  }
  return entries;
}

std::vector<std::string> Section::keys() const {
  std::vector<std::string> keys;
  for (auto const& [key, node] : document_->table_at(path_)) keys.emplace_back(key.str());
  return keys;
}

void Section::allow(std::vector<std::string> const& keys) const {
  for (auto const& [key, node] : document_->table_at(path_)) {
    if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
    throw InputError(
        document_->location_of(node), fmt::format("unknown key '{}'", full_name(key.str())),
        suggest(key.str(), keys, fmt::format("the keys here are {}", fmt::join(keys, ", "))));
  }
}

bool Section::has(std::string_view key) const { return document_->table_at(path_).contains(key); }

Kind Section::kind(std::string_view key) const {
  auto const node = document_->table_at(path_)[key];
  if (!node) return Kind::nothing;
  if (node.is_number() || loose_number(node.node())) return Kind::number;
  if (node.is_string()) return Kind::string;
  if (node.is_array()) return Kind::list;
  return node.is_table() ? Kind::table : Kind::other;
}

bool Section::has_strings(std::string_view key) const {
  auto const node = document_->table_at(path_)[key];
  return node.is_string() || node[0].is_string();
}

Location Section::where(std::string_view key) const {
  toml::table const& table = document_->table_at(path_);
  toml::node const* const node = table.get(key);
  bool const given = node != nullptr && node->source().path;  // a default has no source
  return document_->location_of(given ? *node : table);
}

bool Section::is(std::string_view key, std::string_view word) const {
  toml::value<std::string>* const given = document_->table_at(path_).get_as<std::string>(key);
  if (given == nullptr || !same_word(given->get(), word)) return false;
  given->get() = word;
  return true;
}

void Section::set_default(std::string_view key, std::string_view value) const {
  document_->table_at(path_).insert(key, std::string(value));
}

void Section::set_default(std::string_view key, double value) const {
  document_->table_at(path_).insert(key, value);
}

void Section::set_default(std::string_view key, std::vector<double> const& values) const {
  toml::array list;
  for (double const value : values) list.push_back(value);
  document_->table_at(path_).insert(key, std::move(list));
}

void Section::copy_default(std::string_view key, std::string_view other) const {
  toml::table& table = document_->table_at(path_);
  if (toml::node const* const value = table.get(other)) table.insert(key, *value);
}

bool Section::flag(std::string_view key, bool otherwise) const {
  toml::table& table = document_->table_at(path_);
  table.insert(key, otherwise);
  std::string const word = lower_case(loose_text(table.get(key)).value_or(""));
  if (word == "true" || word == "false") Document::respell(table, key, word);
  auto const value = table[key].value_exact<bool>();
  if (!value) refuse(key, "is not a flag", "write true or false, without quotes");
  return *value;
}

std::int64_t Section::integer(std::string_view key, std::int64_t least, std::int64_t most,
                              std::int64_t otherwise) const {
  document_->table_at(path_).insert(key, otherwise);
  return integer(key, least, most);
}

std::int64_t Section::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  toml::table& table = document_->table_at(path_);
  std::string const remedy = fmt::format("use a whole number from {} to {}", least, most);
  respell_number(table, key);
  auto value = table[key].value_exact<std::int64_t>();
  if (auto const real = table[key].value_exact<double>()) {  // such as 1e6
    if (std::abs(*real) >= 0x1p53) refuse(key, "is out of range", remedy);
    if (*real == std::floor(*real)) value = *real;
  }
  if (!value)
    refuse(key, "is not a whole number",
           remedy + (table[key].is_string() ? ", without quotes" : ""));
  if (*value < least || *value > most) refuse(key, "is out of range", remedy);
  return *value;
}

double Section::number(std::string_view key, double least, double most, double otherwise) const {
  set_default(key, otherwise);
  respell_number(document_->table_at(path_), key);
  std::string const remedy = fmt::format("use a number from {} to {}, without quotes", least, most);
  std::optional const value = finite_number(document_->table_at(path_).get(key));
  if (!value) refuse(key, "is not a finite number", remedy);
  if (*value < least || *value > most) refuse(key, "is out of range", remedy);
  return *value;
}

std::vector<double> Section::numbers(std::string_view key, std::string_view remedy) const {
  if (kind(key) != Kind::list) refuse(key, "is not a list", remedy);
  std::vector<double> numbers;
  std::optional<std::size_t> width;
  for (toml::node const* const row : items_of(document_->table_at(path_).get(key))) {
    std::vector<toml::node const*> const items = items_of(row);
    if (width && items.size() != *width) refuse(key, "has rows of different lengths", remedy);
    width = items.size();
    for (toml::node const* const item : items) {
      std::optional const number = finite_number(item);
      if (!number) refuse(key, "is not a list of finite numbers", remedy);
      numbers.push_back(*number);
    }
  }
  return numbers;
}

std::string Section::string(std::string_view key, std::string_view remedy) const {
  auto const value = document_->table_at(path_)[key].value_exact<std::string>();
  if (!value) refuse(key, "is not a string", remedy);
  return *value;
}

std::vector<std::string> Section::texts(std::string_view key, std::string_view remedy) const {
  std::vector<std::string> texts;
  for (toml::node const* const item : items_of(document_->table_at(path_).get(key))) {
    if (item != nullptr && item->is_string()) {
      texts.push_back(item->as_string()->get());
    } else if (std::optional const number = finite_number(item)) {
      texts.push_back(fmt::format("{}", *number));
    } else {
      refuse(key, "is not made of finite numbers or strings", remedy);
    }
  }
  return texts;
}

double Section::unit(std::string_view key, Dimension dimension, std::string_view wanted) const {
  std::string const remedy = fmt::format("use one of {}, in quotes", unit_names(dimension));
  try {
    return unit_value(string(key, remedy), dimension, wanted);
  } catch (std::invalid_argument const& fault) {
    refuse(key, fault.what(), remedy);
  }
}

std::vector<double> Section::measure(std::string_view key, Dimension dimension,
                                     std::string_view wanted, std::size_t count) const {
  char const* const amount = count == 0 ? "numbers" : count == 1 ? "a number" : "three numbers";
  std::string const remedy =
      fmt::format("write {} and a unit ({}), in quotes", amount, unit_names(dimension));
  std::vector<double> values;
  for (toml::node const* const item : items_of(document_->table_at(path_).get(key))) {
    if (item != nullptr && item->is_number()) refuse(key, "has no unit", remedy);
    if (item == nullptr || !item->is_string()) refuse(key, "is not a string", remedy);
    std::string const& text = item->as_string()->get();
    try {
      std::vector<double> const more = parse_quantity(text, dimension, wanted);
      values.insert(values.end(), more.begin(), more.end());
    } catch (std::invalid_argument const& fault) {
      refuse(key, fault.what(), remedy);
    }
  }
  if (count != 0 && values.size() != count) refuse(key, "has the wrong number of values", remedy);
  return values;
}

double Section::quantity(std::string_view key, Dimension dimension, std::string_view wanted) const {
  return measure(key, dimension, wanted, 1)[0];
}

std::vector<double> Section::quantities(std::string_view key, Dimension dimension,
                                        std::string_view wanted) const {
  return measure(key, dimension, wanted, 0);
}

double Section::positive_quantity(std::string_view key, Dimension dimension) const {
  double const value = quantity(key, dimension);
  if (value <= 0) refuse(key, "is not positive", "use a value above zero");
  if (value < 1e-100) refuse(key, "is too small", "check its exponent");
  return value;
}

Vec3 Section::vector(std::string_view key, Dimension dimension, std::string_view wanted) const {
  std::vector<double> const values = measure(key, dimension, wanted, 3);
  return {values[0], values[1], values[2]};
}

Vec3 Section::direction(std::string_view key, std::string_view alternative) const {
  std::string const remedy =
      fmt::format("write three numbers, as in [1, 0, 0], or {}", alternative);
  auto const node = document_->table_at(path_)[key];
  if (!node.is_array() || node.as_array()->size() != 3) refuse(key, "is not a direction", remedy);
  auto const component = [&](std::size_t i) {
    std::optional const number = finite_number(node[i].node());
    if (!number) refuse(key, "is not a direction", remedy);
    return *number;
  };
  auto const direction = direction_along({component(0), component(1), component(2)});
  if (!direction) refuse(key, "has no direction", remedy);
  return *direction;
}

std::filesystem::path Section::file(std::string_view key) const {
  namespace fs = std::filesystem;
  fs::path given = string(key, "write the path of a file, in quotes");
  fs::path beside = document_->file.parent_path() / given;
  std::error_code fault;
  if (fs::exists(beside, fault)) return beside;
  toml::table& table = document_->table_at(path_);
  if (Document::is_override(*table.get(key)) && fs::exists(given, fault)) {
    table.insert_or_assign(key, fs::absolute(given).string());
    return given;
  }
  refuse(key, fmt::format("names a file that does not exist, {}", beside.string()),
         "correct the path, which is relative to the input file");
}

std::size_t Section::choose(std::string_view key, std::vector<std::string> const& words) const {
  std::string const remedy = fmt::format("use one of \"{}\"", fmt::join(words, "\", \""));
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (is(key, words[i])) return i;
  }
  refuse(key, "is not known", suggest(string(key, remedy), words, remedy));
}

}  // namespace fluence::io
