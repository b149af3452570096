#include "io/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "io/document.hpp"

namespace fluence::io {
namespace {

/// A value as the user would write it, on one line.
std::string value_text(toml::node const& node) {
  if (node.is_table()) return "{...}";
  if (auto const* text = node.as_string()) return fmt::format("\"{}\"", text->get());
  std::ostringstream stream;
  node.visit([&](auto const& value) { stream << value; });
  return stream.str();
}

}  // namespace

Section Section::load(std::filesystem::path const& file,
                      std::vector<std::string> const& overrides) {
  return {std::make_shared<Document>(file, overrides), ""};
}

std::string Section::text() const {
  std::ostringstream stream;
  stream << toml::toml_formatter(document_->root, toml::format_flags::allow_unicode_strings)
         << '\n';
  return stream.str();
}

void Section::refuse(std::string_view key, std::string_view cause, std::string_view remedy) const {
  toml::table const& table = document_->table_at(prefix_);
  toml::node const* const node = table.get(key);
  if (node == nullptr) {
    throw InputError(document_->location_of(table), fmt::format("{} is missing", full_name(key)),
                     remedy);
  }
  throw InputError(document_->location_of(*node),
                   fmt::format("{} = {} {}", full_name(key), value_text(*node), cause), remedy);
}

Section Section::section(std::string_view key) const {
  toml::table& table = document_->table_at(prefix_);
  table.emplace<toml::table>(key);
  if (!table[key].is_table()) {
    refuse(key, "is not a table", fmt::format("write [{}] and put its keys below", full_name(key)));
  }
  return {document_, full_name(key) + "."};
}

void Section::allow(std::vector<std::string> const& keys) const {
  for (auto const& [key, node] : document_->table_at(prefix_)) {
    if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
    throw InputError(
        document_->location_of(node), fmt::format("unknown key '{}'", full_name(key.str())),
        suggest(key.str(), keys, fmt::format("the keys here are {}", fmt::join(keys, ", "))));
  }
}

bool Section::has(std::string_view key) const { return document_->table_at(prefix_).contains(key); }

bool Section::is(std::string_view key, std::string_view word) const {
  return document_->table_at(prefix_)[key].value<std::string_view>() == word;
}

void Section::set_default(std::string_view key, std::string_view value) const {
  document_->table_at(prefix_).insert(key, std::string(value));
}

bool Section::flag(std::string_view key, bool otherwise) const {
  toml::table& table = document_->table_at(prefix_);
  table.insert(key, otherwise);
  auto const value = table[key].value_exact<bool>();
  if (!value) refuse(key, "is not a flag", "write true or false, without quotes");
  return *value;
}

std::int64_t Section::integer(std::string_view key, std::int64_t least, std::int64_t most,
                              std::int64_t otherwise) const {
  toml::table& table = document_->table_at(prefix_);
  table.insert(key, otherwise);
  std::string const remedy = fmt::format("use a whole number from {} to {}", least, most);
  auto value = table[key].value_exact<std::int64_t>();
  if (auto const real = table[key].value_exact<double>()) {  // such as 1e6
    if (std::abs(*real) < 0x1p53 && *real == std::floor(*real)) value = *real;
  }
  if (!value) refuse(key, "is not a whole number", remedy);
  if (*value < least || *value > most) refuse(key, "is out of range", remedy);
  return *value;
}

std::string Section::string(std::string_view key, std::string_view remedy) const {
  auto const value = document_->table_at(prefix_)[key].value_exact<std::string>();
  if (!value) refuse(key, "is not a string", remedy);
  return *value;
}

std::vector<double> Section::quantities(std::string_view key, Dimension dimension,
                                        std::size_t count) const {
  std::string const remedy =
      fmt::format("write {} and a unit ({}), in quotes", count == 1 ? "a number" : "three numbers",
                  unit_names(dimension));
  auto const node = document_->table_at(prefix_)[key];
  if (node.is_number() || node.is_array()) refuse(key, "has no unit", remedy);
  try {
    std::vector<double> values = parse_quantity(string(key, remedy), dimension);
    if (values.size() != count) refuse(key, "has the wrong number of values", remedy);
    return values;
  } catch (std::invalid_argument const& fault) {
    refuse(key, fault.what(), remedy);
  }
}

double Section::quantity(std::string_view key, Dimension dimension) const {
  return quantities(key, dimension, 1)[0];
}

double Section::positive_quantity(std::string_view key, Dimension dimension) const {
  double const value = quantity(key, dimension);
  if (value <= 0) refuse(key, "is not positive", "use a value above zero");
  return value;
}

Vec3 Section::vector(std::string_view key, Dimension dimension) const {
  std::vector<double> const values = quantities(key, dimension, 3);
  return {values[0], values[1], values[2]};
}

Vec3 Section::direction(std::string_view key, std::string_view alternative) const {
  std::string const remedy =
      fmt::format("write three numbers, as in [1, 0, 0], or {}", alternative);
  auto const node = document_->table_at(prefix_)[key];
  if (!node.is_array() || node.as_array()->size() != 3) refuse(key, "is not a direction", remedy);
  auto const component = [&](std::size_t i) {
    if (!node[i].is_number()) refuse(key, "is not a direction", remedy);
    return node[i].is_integer() ? node[i].as_integer()->get() : node[i].as_floating_point()->get();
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
  toml::table& table = document_->table_at(prefix_);
  if (Document::is_override(*table.get(key)) && fs::exists(given, fault)) {
    table.insert_or_assign(key, fs::absolute(given).string());
    return given;
  }
  refuse(key, fmt::format("names a file that does not exist, {}", beside.string()),
         "correct the path, which is relative to the input file");
}

std::size_t Section::choose(std::string_view key, std::vector<std::string> const& words) const {
  std::string const remedy = fmt::format("use one of \"{}\"", fmt::join(words, "\", \""));
  auto const found = std::find(words.begin(), words.end(), string(key, remedy));
  if (found == words.end()) refuse(key, "is not known", remedy);
  return found - words.begin();
}

}  // namespace fluence::io
