#include "transport/gdml/physvols.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fluence::transport::gdml {
namespace {

/// The <physvol>, <replicavol>, <divisionvol> or <paramvol> that makes a part.
Node element_of(Part const& part) {
  Node const& reference = part.reference;
  return {reference.document(), *reference.xml().parent, reference.pass()};
}

std::string name_of(Part const& part, Names const& volumes) {
  Node const element = element_of(part);
  if (auto const own = element.find("name"); !own.value_or("").empty()) return std::string(*own);
  return fmt::format("{}_{}", part.number ? volumes.name(*part.number) : part.reference.get("ref"),
                     element.tag() == "paramvol" ? "param" : "PV");
}

/// Geant4 numbers assemblies from 1, in the order of their definitions.
std::vector<std::uint32_t> assembly_ids(Assembled const& assembled) {
  std::vector<std::uint32_t> ids(assembled.indices.size());
  std::uint32_t last = 0;
  for (std::uint32_t number = 0; number < ids.size(); ++number) {
    if (assembled.names.definition(number).tag() == "assembly") ids[number] = ++last;
  }
  return ids;
}

}  // namespace

Physvols::Physvols(Assembled const& assembled, std::vector<Part> const& unused) {
  Names const& names = assembled.names;
  std::vector<std::uint32_t> const ids = assembly_ids(assembled);
  std::vector<std::uint32_t> imprints(ids.size(), 0);  // so far, of each assembly
  for (std::uint32_t number = 0; number < ids.size(); ++number) {
    for (std::uint32_t const mother : assembled.indices[number]) {
      if (mother + 1 == assembled.detector.volumes.size()) world_ = names.name(number);
      std::vector<Provenance> const& daughters = assembled.provenances[mother];
      for (std::uint32_t i = 0; i < daughters.size(); ++i) {
        auto const [part, whole, index, imprint] = daughters[i];
        add(name_of(*part, names), element_of(*part), {mother, i});
        if (whole == nullptr) continue;
        std::uint32_t const assembly = *whole->number;
        add(fmt::format("av_{}_impr_{}_{}_pv_{}", ids[assembly], imprints[assembly] + imprint,
                        names.name(*part->number), index),
            element_of(*whole), {mother, i});
        bool const is_last = i + 1 == daughters.size() || daughters[i + 1].whole != whole;
        if (is_last) imprints[assembly] += imprint;
      }
    }
  }
  for (Part const& part : unused) unused_.insert(name_of(part, names));
}

void Physvols::add(std::string const& name, Node const& element,
                   BorderSurface::Placement placement) {
  std::vector<Physvol>& namesakes = by_name_[name];
  auto const is_same = [&](Physvol const& known) {
    return &known.element.xml() == &element.xml() && known.element.pass() == element.pass();
  };
  if (namesakes.empty() || !is_same(namesakes.back())) namesakes.push_back({element, {}});
  (is_same(namesakes.front()) ? namesakes.front() : namesakes.back())
      .placements.push_back(placement);
}

std::vector<BorderSurface::Placement> Physvols::resolve(Node const& reference) const {
  std::string_view const name = reference.get("ref");
  if (auto const entry = by_name_.find(name); entry != by_name_.end()) {
    std::vector<Physvol> const& namesakes = entry->second;
    auto const is_own = [&](Physvol const& physvol) {
      return &physvol.element.document() == &reference.document();
    };
    auto const own = std::ranges::find_if(namesakes, is_own);
    if (own == namesakes.end()) return namesakes.front().placements;
    if (std::any_of(own + 1, namesakes.end(), is_own)) {
      reference.warn(fmt::format("several placements are named '{}', and only the first has the "
                                 "surface, as in Geant4",
                                 name),
                     "name each, or give their volume a <skinsurface>");
    }
    return own->placements;
  }
  if (unused_.contains(name)) return {};

  // GDML has no element for the world's placement, but exporters refer to it.
  std::string const world = fmt::format("{}_PV", world_);
  if (name == world || plain_name(name) == plain_name(world_) ||
      plain_name(name) == fmt::format("{}_PV", plain_name(world_))) {
    return {BorderSurface::Placement{}};
  }
  std::vector<std::string> known;
  known.reserve(by_name_.size());
  for (auto const& entry : by_name_) known.push_back(entry.first);
  reference.refuse(
      fmt::format("the physvol '{}' is not defined", name),
      suggest(name, known, fmt::format("give a <physvol> that name; the world's is '{}'", world)));
}

}  // namespace fluence::transport::gdml
