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
  std::string_view const name = definition.find("name").value_or("");
  auto const number = static_cast<std::uint32_t>(definitions_.size());
  definitions_.push_back(definition);
  names_.push_back(name);
  if (name.empty()) {
    definition.warn("it has no name, so nothing can use it", "give it one");
    return number;
  }
  if (rule_ == Rule::shared) namesakes_[plain_name(name)].push_back(number);

  Document const* const file = &definition.document();
  std::uint32_t* meant = &numbers_.try_emplace(name, number).first->second;
  if (&definitions_[*meant].document() != file) {
    meant = &numbers_in_later_files_.try_emplace({file, name}, number).first->second;
  }
  if (*meant == number) return number;

  Location const first = definitions_[*meant].where();
  std::string cause = fmt::format("this name is already defined on line {}", first.line);
  if (first.file != definition.where().file) cause += " of " + first.file;
  if (rule_ == Rule::local) *meant = number;
  definition.warn(
      fmt::format("{}, and the {} is used", cause, rule_ == Rule::local ? "later" : "first"),
      "rename or remove one of them");
  return number;
}

std::optional<std::uint32_t> Names::find(Node const& user, std::string_view name) const {
  auto const first = numbers_.find(name);
  if (first == numbers_.end()) return std::nullopt;
  if (&definitions_[first->second].document() == &user.document()) return first->second;
  auto const own = numbers_in_later_files_.find({&user.document(), name});
  if (own != numbers_in_later_files_.end()) return own->second;
  return rule_ == Rule::shared ? std::optional(first->second) : std::nullopt;
}

std::optional<std::uint32_t> Names::find_in_any_file(std::string_view name) const {
  auto const first = numbers_.find(name);
  return first == numbers_.end() ? std::nullopt : std::optional(first->second);
}

std::vector<std::uint32_t> const& Names::namesakes(std::string_view name) const {
  static std::vector<std::uint32_t> const none;
  auto const entry = namesakes_.find(plain_name(name));
  return entry == namesakes_.end() ? none : entry->second;
}

std::optional<std::uint32_t> Names::find_loosely(Node const& user, std::string_view name) const {
  if (std::optional const exact = find(user, name)) return exact;
  std::vector<std::uint32_t> const& numbers = namesakes(name);
  if (numbers.empty()) return std::nullopt;
  return find(user, names_[numbers.front()]);
}

std::uint32_t Names::resolve(Node const& reference, char const* attribute) const {
  std::string_view const name = reference.get(attribute);
  std::optional const number = find(reference, name);
  if (!number) refuse_undefined(reference, name);
  return *number;
}

void Names::refuse_undefined(Node const& user, std::string_view name,
                             std::vector<std::string> others) const {
  std::string const cause = fmt::format("the {} '{}' is not defined", kind_, name);
  if (numbers_.contains(name)) user.refuse(cause + " in this file", "define it here too");
  constexpr char const* remedy = "define it before this line";
  if (!user.document().warnings().wants_suggestions()) user.refuse(cause, remedy);
  auto const namesake = std::ranges::find(names_, plain_name(name), plain_name);
  if (namesake != names_.end()) user.refuse(cause, fmt::format("did you mean '{}'?", *namesake));
  others.insert(others.begin(), names_.begin(), names_.end());
  user.refuse(cause, suggest(name, others, remedy));
}

}  // namespace fluence::transport::gdml
