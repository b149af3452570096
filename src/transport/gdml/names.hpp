#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "transport/gdml/document.hpp"

namespace fluence::transport::gdml {

/// A name without the pointer address that exporters append, or anything after that:
/// "gap0x55d0c8a0_refl" is "gap". Sizes, as in "plate_20x30", are not addresses.
std::string_view plain_name(std::string_view name);

/// The names of one kind of thing, numbered in the order of their definitions.
class Names {
 public:
  /// Which definition a name means. A file's own come before those of other files.
  enum class Rule {
    shared,  ///< the first; other files see it too
    local,   ///< the latest in the same file
  };

  /// `kind` is a noun for messages.
  explicit Names(std::string_view kind, Rule rule = Rule::shared) : kind_(kind), rule_(rule) {}

  /// Gives the next number to the name of `definition`.
  std::uint32_t add(Node const& definition);

  /// What a name means in the file of `user`.
  std::optional<std::uint32_t> find(Node const& user, std::string_view name) const;

  /// What a name means in the first file that has it, whatever the rule.
  std::optional<std::uint32_t> find_in_any_file(std::string_view name) const;

  /// The numbers of all shared definitions that have the same `plain_name` as `name`.
  std::vector<std::uint32_t> const& namesakes(std::string_view name) const;

  /// The thing with exactly this name, or else its first namesake.
  std::optional<std::uint32_t> find_loosely(Node const& user, std::string_view name) const;

  /// The thing that an attribute of `reference` names exactly.
  std::uint32_t resolve(Node const& reference, char const* attribute = "ref") const;

  Node const& definition(std::uint32_t number) const { return definitions_[number]; }
  std::string_view name(std::uint32_t number) const { return names_[number]; }
  std::vector<std::string> list() const { return {names_.begin(), names_.end()}; }

  /// Refuses the use of `name` by `user`, and suggests one of these names or of `others`.
  [[noreturn]] void refuse_undefined(Node const& user, std::string_view name,
                                     std::vector<std::string> others = {}) const;

 private:
  std::string_view kind_;
  Rule rule_;
  std::vector<Node> definitions_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;  ///< in the first file to have it
  std::map<std::pair<Document const*, std::string_view>, std::uint32_t> numbers_in_later_files_;
  std::unordered_map<std::string_view, std::vector<std::uint32_t>> namesakes_;
};

/// Named values of one kind. A faulty definition is refused only when its value is wanted, so that
/// what the world does not use cannot stop a run.
template <class T>
class Catalogue {
 public:
  explicit Catalogue(std::string_view kind, Names::Rule rule = Names::Rule::shared)
      : names_(kind, rule) {}

  /// Adds what `read` returns, under the name of `definition`.
  template <class Read>
  void define(Node const& definition, Read read) {
    auto value = T();  // with braces, GCC 12 warns falsely of nested strings
    std::exception_ptr const fault = definition.fault_in([&] { value = read(); });
    std::uint32_t const number = names_.add(definition);
    values_.push_back(std::move(value));
    if (fault) faults_.emplace(number, fault);
  }

  Names const& names() const { return names_; }
  std::size_t size() const { return values_.size(); }
  bool is_faulty(std::uint32_t number) const { return faults_.contains(number); }

  T const& at(std::uint32_t number) const {
    if (is_faulty(number)) std::rethrow_exception(faults_.at(number));
    return values_[number];
  }
  T& at(std::uint32_t number) { return const_cast<T&>(std::as_const(*this).at(number)); }

  T const& resolve(Node const& reference, char const* attribute = "ref") const {
    return at(names_.resolve(reference, attribute));
  }

 private:
  Names names_;
  std::vector<T> values_;
  std::map<std::uint32_t, std::exception_ptr> faults_;
};

}  // namespace fluence::transport::gdml
