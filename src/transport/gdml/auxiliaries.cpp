#include "transport/gdml/auxiliaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "transport/gdml/regions.hpp"

namespace fluence::transport::gdml {
namespace {

constexpr char const* no_equivalent = "expect results to differ from an application that uses it";

/// Words to look for in an auxiliary's type, each with the remedy that its warning gives.
constexpr std::pair<std::string_view, char const*> remedies[] = {
    {"birks", "give it in [[tallies.birks]] in the input"},
    {"efield", no_equivalent},
    {"electricfield", no_equivalent},
    {"field", "give a magnetic field in the input"},
    {"limit", no_equivalent},
    {"cut", "give range cuts in a [[region]] in the input"},
    {"region", "give range cuts in a [[region]] in the input"},
    {"step", no_equivalent},
    {"ekin", no_equivalent},
    {"kill", no_equivalent},
    {"kryptonite", no_equivalent},
    {"bias", no_equivalent},
    {"importance", no_equivalent},
    {"fastsim", no_equivalent}};

char const* remedy_for(std::string_view type) {
  std::string const lower = lower_case(type);
  if (lower.starts_with("sens")) return nullptr;  // it marks what to read out
  for (auto const& [word, remedy] : remedies) {
    if (lower.find(word) != lower.npos) return remedy;
  }
  return nullptr;
}

bool lies_in_region(Node const& node) {
  for (XmlElement const* xml = &node.xml(); xml != nullptr; xml = xml->parent) {
    if (is_region({node.document(), *xml})) return true;
  }
  return false;
}

}  // namespace

void warn_of_unapplied_settings(Document const& document) {
  std::vector<std::pair<Node, std::string_view>> first_uses;
  std::map<std::string_view, std::size_t> uses;
  for (XmlElement const& xml : document.tree().elements()) {
    if (xml.tag != "auxiliary" && xml.tag != "property") continue;
    Node const node(document, xml);
    std::string_view const type =
        node.find(xml.tag == "property" ? "name" : "auxtype").value_or("");
    if (remedy_for(type) == nullptr || lies_in_region(node)) continue;
    if (uses[type]++ == 0) first_uses.emplace_back(node, type);
  }
  for (auto const& [node, type] : first_uses) {
    std::string cause = fmt::format("'{}' is not applied", type);
    if (uses[type] > 1) cause += fmt::format(", here or in {} more places", uses[type] - 1);
    document.warnings().add_always(node.fault(cause, remedy_for(type)).what());
  }
}

}  // namespace fluence::transport::gdml
