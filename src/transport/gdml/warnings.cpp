#include "transport/gdml/warnings.hpp"

#include <fmt/format.h>

namespace fluence::transport::gdml {

bool Warnings::wants(XmlElement const& xml, std::string_view remedy) const {
  auto const count = counts_.find(remedy);
  return about_.size() <= most_in_all && !about_.contains(&xml) &&
         (count == counts_.end() || count->second <= most);
}

void Warnings::add(XmlElement const& xml, std::string_view remedy, std::string text) {
  if (counts_[std::string(remedy)]++ == most) text += " (later ones like it are left out)";
  if (about_.size() == most_in_all) text += " (later warnings are left out)";
  about_.insert(&xml);
  list_.push_back(std::move(text));
}

void Warnings::add_faulty_definition(Location const& where, InputError const& fault) {
  constexpr std::size_t most_faulty_definitions = 100'000;
  if (faulty_definitions_ == 0) first_fault_ = fault.what();
  if (++faulty_definitions_ <= most_faulty_definitions) return;
  throw LimitError(
      InputError(where, fmt::format("over {} definitions are faulty", most_faulty_definitions),
                 "the first is " + first_fault_));
}

std::vector<std::string> Warnings::list() const {
  std::vector<std::string> all = list_;
  if (faulty_definitions_ == 0) return all;
  std::string const others =
      faulty_definitions_ > 1 ? fmt::format(", like {} more", faulty_definitions_ - 1) : "";
  all.push_back(
      fmt::format("{} (the world does not use it, so it is ignored{})", first_fault_, others));
  return all;
}

}  // namespace fluence::transport::gdml
