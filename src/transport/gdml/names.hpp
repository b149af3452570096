#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "transport/gdml/document.hpp"

namespace fluence::transport::gdml {

/// A name less the address that exporters append, and all that follows it: "gap0x55d0c8a0_refl"
/// is "gap". Sizes, as in "plate_20x30", are not addresses.
std::string_view plain_name(std::string_view name);

/// The names of one kind of thing, numbered in the order of their definitions.
class Names {
 public:
  /// `kind` is a noun for messages.
  explicit Names(std::string_view kind) : kind_(kind) {}

  /// Gives the next number to the name of `definition`, which must be new.
  std::uint32_t add(Node const& definition);

  std::optional<std::uint32_t> find(std::string_view name) const;

  /// Everything with the same plain name as `name`.
  std::vector<std::uint32_t> const& namesakes(std::string_view name) const;

  /// The thing with exactly this name, or else its first namesake.
  std::optional<std::uint32_t> find_loosely(std::string_view name) const;

  /// The thing that an attribute of `reference` names exactly.
  std::uint32_t resolve(Node const& reference, char const* attribute = "ref") const;

  Node const& definition(std::uint32_t number) const { return definitions_[number]; }
  std::vector<std::string> list() const;

  /// Refuses the use of `name` by `user`, and suggests one of these names or of `others`.
  [[noreturn]] void refuse_undefined(Node const& user, std::string_view name,
                                     std::vector<std::string> others = {}) const;

 private:
  std::string_view kind_;
  std::vector<Node> definitions_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::unordered_map<std::string, std::vector<std::uint32_t>> namesakes_;
};

/// Named values of one kind.
template <class T>
struct Catalogue {
  Names names;
  std::vector<T> values;

  explicit Catalogue(std::string_view kind) : names(kind) {}

  void add(Node const& definition, T value) {
    names.add(definition);
    values.push_back(std::move(value));
  }

  T const& resolve(Node const& reference, char const* attribute = "ref") const {
    return values[names.resolve(reference, attribute)];
  }
};

}  // namespace fluence::transport::gdml
