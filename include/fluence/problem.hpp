#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "context.hpp"

namespace fluence {

/// What a key holds: a flag, a number, text, a list such as {8, 8, 8}, or a table. A quantity is
/// text with its unit, as in "10 GeV".
class Value {
 public:
  Value(bool flag) : toml_(flag ? "true" : "false") {}
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Value(Integer number) : toml_(std::to_string(number)) {}
  Value(double number);
  Value(std::string const& text);
  Value(char const* text) : Value(std::string(text)) {}
  Value(std::filesystem::path const& file) : Value(file.string()) {}
  Value(std::initializer_list<Value> items) : Value(std::vector<Value>(items)) {}
  Value(std::vector<Value> const& items);
  template <class T>
  Value(std::vector<T> const& items) : Value(std::vector<Value>(items.begin(), items.end())) {}

  static Value table(std::vector<std::pair<std::string, Value>> const& entries);

  std::string const& toml() const { return toml_; }

 private:
  std::string toml_;
};

/// A problem for either solver, with the keys of docs/input.md and docs/radiation-input.md. It is a
/// plain value, and nothing checks it until `validate`, `run` or a solver takes it.
class Problem {
 public:
  /// What it is made of, as its results record.
  struct Source {
    std::filesystem::path name;  ///< for messages; relative paths in `text` start beside it
    std::string text;            ///< TOML
    std::string sha256;          ///< of the file, if it was read from one
    std::vector<std::string> overrides;
  };

  /// These have no key yet but `solver`.
  static Problem transport();
  static Problem radiation();

  /// Throws BadInput if the file cannot be read.
  static Problem read(std::filesystem::path const& file);
  static Problem parse(std::string toml, std::filesystem::path name = "problem");

  /// Sets a key as --set does, such as "source.energy" or "material.0.density".
  Problem& set(std::string_view key, Value const& value);

  /// Adds an entry to a list of tables, as another [[key]] does.
  Problem& add(std::string_view key, Value const& table);

  /// The same from the text that --set takes, "KEY=VALUE".
  Problem& apply(std::string assignment);

  /// The input with its changes. Throws BadInput if that is not TOML.
  std::string toml() const;

  Source const& source() const { return source_; }

 private:
  explicit Problem(Source source) : source_(std::move(source)) {}

  Source source_;
};

/// Checks a problem and the files that it names, or throws BadInput. Returns its sizes and the
/// memory that it needs, as `fluence check` prints them. It needs no GPU.
std::string validate(Context const& context, Problem const& problem);

}  // namespace fluence
