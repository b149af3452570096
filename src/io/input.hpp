#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/vec3.hpp"
#include "io/quantity.hpp"

namespace fluence::io {

struct Document;

/// What a key holds.
enum class Kind { nothing, number, string, list, table, other };

/// A table of a TOML input. Anything wrong throws InputError with the file and line, and each
/// default that is used is written in, so that `text` is the input as run.
class Section {
 public:
  /// Reads a file, and applies `overrides` of the form section.key=value.
  static Section load(std::filesystem::path const& file, std::vector<std::string> const& overrides);

  /// The two halves of that. Relative paths start beside `file`, which need not exist.
  static std::string read(std::filesystem::path const& file);
  static Section parse(std::string_view text, std::filesystem::path const& file,
                       std::vector<std::string> const& overrides);

  /// Gives a key the value that it has in another input, if it has one.
  void copy_from(Section const& other, std::string_view key) const;

  /// The whole input.
  std::string text() const;

  /// A table within this one, which is empty if the user left it out.
  Section section(std::string_view key) const;

  /// The entries of an array of tables, [[key]]. A lone table is one entry.
  std::vector<Section> sections(std::string_view key) const;

  /// In alphabetical order.
  std::vector<std::string> keys() const;

  /// Refuses every key but these.
  void allow(std::vector<std::string> const& keys) const;

  bool has(std::string_view key) const;
  Kind kind(std::string_view key) const;

  /// Whether a key holds a string, or a list that starts with one.
  bool has_strings(std::string_view key) const;

  /// Where a key was given, or else this table.
  Location where(std::string_view key) const;

  /// Whether a key holds this word. Here and in `choice` the case of its letters does not matter,
  /// and `text` gets the usual spelling.
  bool is(std::string_view key, std::string_view word) const;

  void set_default(std::string_view key, std::string_view value) const;
  void set_default(std::string_view key, double value) const;
  void set_default(std::string_view key, std::vector<double> const& values) const;

  /// Makes the value of `other`, if it has one, the default of `key`.
  void copy_default(std::string_view key, std::string_view other) const;

  bool flag(std::string_view key, bool otherwise) const;
  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most,
                       std::int64_t otherwise) const;
  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most) const;
  double number(std::string_view key, double least, double most, double otherwise) const;

  /// A list of finite numbers. A list of equally long lists is read row by row.
  std::vector<double> numbers(std::string_view key, std::string_view remedy) const;

  std::string string(std::string_view key, std::string_view remedy) const;

  /// A number or a string, or each in a list of them, as text. Numbers lose no digits.
  std::vector<std::string> texts(std::string_view key, std::string_view remedy) const;

  /// These give values in the unit named `wanted`, or else in Fluence's own.
  double quantity(std::string_view key, Dimension dimension, std::string_view wanted = {}) const;
  double positive_quantity(std::string_view key, Dimension dimension) const;
  Vec3 vector(std::string_view key, Dimension dimension, std::string_view wanted = {}) const;

  /// The size of the unit that a key names.
  double unit(std::string_view key, Dimension dimension, std::string_view wanted = {}) const;

  /// Any number of values, as "1 2 keV" or ["1 keV", "2 keV"].
  std::vector<double> quantities(std::string_view key, Dimension dimension,
                                 std::string_view wanted = {}) const;

  /// A unit vector along three numbers. `alternative` is what else the key may hold, for messages.
  Vec3 direction(std::string_view key, std::string_view alternative) const;

  /// A file that exists. The path is relative to the input; one from the command line may also be
  /// relative to the working directory.
  std::filesystem::path file(std::string_view key) const;

  template <class T>
  T choice(std::string_view key, std::vector<std::pair<std::string, T>> const& options) const {
    std::vector<std::string> words;
    words.reserve(options.size());
    for (auto const& option : options) words.push_back(option.first);
    return options[choose(key, words)].second;
  }

  /// The enumerator with one of these names, which are in its order.
  template <class Enum>
  Enum enumerator(std::string_view key, std::span<char const* const> names) const {
    return static_cast<Enum>(choose(key, {names.begin(), names.end()}));
  }

  /// The same, or none for "auto", which is the default.
  template <class Enum>
  std::optional<Enum> enumerator_or_auto(std::string_view key,
                                         std::span<char const* const> names) const {
    std::vector<std::string> words{"auto"};
    words.insert(words.end(), names.begin(), names.end());
    set_default(key, "auto");
    std::size_t const index = choose(key, words);
    return index > 0 ? std::optional(static_cast<Enum>(index - 1)) : std::nullopt;
  }

  /// Throws "FILE:LINE: section.key = VALUE CAUSE; REMEDY".
  [[noreturn]] void refuse(std::string_view key, std::string_view cause,
                           std::string_view remedy) const;

 private:
  Section(std::shared_ptr<Document> document, std::vector<std::string> path, std::string prefix)
      : document_(std::move(document)), path_(std::move(path)), prefix_(std::move(prefix)) {}

  std::string full_name(std::string_view key) const { return prefix_ + std::string(key); }
  std::size_t choose(std::string_view key, std::vector<std::string> const& words) const;

  /// `count` is 1, 3, or 0 for any.
  std::vector<double> measure(std::string_view key, Dimension dimension, std::string_view wanted,
                              std::size_t count) const;

  std::shared_ptr<Document> document_;
  std::vector<std::string> path_;  ///< the keys and indices that lead here
  std::string prefix_;             ///< for messages, such as "material[0]."
};

}  // namespace fluence::io
