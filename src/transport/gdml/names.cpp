#include "transport/gdml/names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fluence::transport::gdml {
namespace {

/// Whether the "0x" at `start` begins an address. Real ones are long. A short one counts only if it
/// ends the name and its zero does not end a number.
bool begins_address(std::string_view name, std::size_t start) {
  constexpr std::size_t long_address = 6;
  std::string_view const rest = name.substr(start + 2);
  std::size_t const digits =
      std::min(rest.find_first_not_of("0123456789abcdefABCDEF"), rest.size());
  if (digits >= long_address) return true;
  bool const ends_name = digits == rest.size() || rest.substr(digits) == "_refl";
  bool const ends_number = std::string_view("0123456789.").find(name[start - 1]) != name.npos;
  return digits > 0 && ends_name && !ends_number;
}

}  // namespace

std::string_view plain_name(std::string_view name) {
  for (auto start = name.find("0x", 1); start != name.npos; start = name.find("0x", start + 1)) {
    if (begins_address(name, start)) return name.substr(0, start);
  }
  return name;
}

std::uint32_t Names::add(Node const& definition) {
  std::string_view const name = definition.get("name");
  if (name.empty()) definition.refuse("its name is empty", "give it one");
  auto const number = static_cast<std::uint32_t>(definitions_.size());
  auto const [entry, is_new] = numbers_.emplace(name, number);
  if (!is_new) {
    definition.refuse(fmt::format("this name is already defined on line {}",
                                  definitions_[entry->second].where().line),
                      "rename or remove one of them");
  }
  definitions_.push_back(definition);
  namesakes_[std::string(plain_name(name))].push_back(number);
  return number;
}

std::optional<std::uint32_t> Names::find(std::string_view name) const {
  auto const entry = numbers_.find(std::string(name));
  if (entry == numbers_.end()) return std::nullopt;
  return entry->second;
}

std::vector<std::uint32_t> const& Names::namesakes(std::string_view name) const {
  static std::vector<std::uint32_t> const none;
  auto const entry = namesakes_.find(std::string(plain_name(name)));
  return entry == namesakes_.end() ? none : entry->second;
}

std::optional<std::uint32_t> Names::find_loosely(std::string_view name) const {
  if (std::optional const exact = find(name)) return exact;
  std::vector<std::uint32_t> const& numbers = namesakes(name);
  if (numbers.empty()) return std::nullopt;
  return numbers.front();
}

std::uint32_t Names::resolve(Node const& reference, char const* attribute) const {
  std::string_view const name = reference.get(attribute);
  std::optional const number = find(name);
  if (!number) refuse_undefined(reference, name);
  return *number;
}

std::vector<std::string> Names::list() const {
  std::vector<std::string> names;
  names.reserve(definitions_.size());
  for (Node const& definition : definitions_) names.emplace_back(definition.get("name"));
  return names;
}

void Names::refuse_undefined(Node const& user, std::string_view name,
                             std::vector<std::string> others) const {
  std::vector<std::string> const own = list();
  others.insert(others.begin(), own.begin(), own.end());
  std::optional const namesake = find_loosely(name);
  user.refuse(fmt::format("the {} '{}' is not defined", kind_, name),
              namesake ? fmt::format("did you mean '{}'?", own[*namesake])
                       : suggest(name, others, "define it before this line"));
}

}  // namespace fluence::transport::gdml
