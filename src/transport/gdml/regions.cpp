#include "transport/gdml/regions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fluence::transport::gdml {
namespace {

/// A full name with an address means one volume. Any other means all that have its plain name.
std::vector<std::uint32_t> volumes_named_by(Node const& root, Names const& names) {
  std::string_view const name = root.get("auxvalue");
  std::optional const exact = names.find(name);
  if (exact && name != plain_name(name)) return {*exact};
  if (names.namesakes(name).empty()) names.refuse_undefined(root, name);
  return names.namesakes(name);
}

}  // namespace

void Regions::read(Node const& section) {
  for (Node const& node : section.children()) {
    if (node.find("auxtype") != "Region") continue;
    bool const is_default = node.get("auxvalue").starts_with("DefaultRegionForTheWorld");
    read_region(node, is_default ? regions_.front() : regions_.emplace_back());
  }
}

void Regions::read_region(Node const& node, Region& region) const {
  region.name = node.get("auxvalue");
  for (Node const& child : node.children()) {
    std::optional const type = child.find("auxtype");
    if (type == "volume") region.roots.push_back(child);
    if (type == "gamcut") region.cuts.photon = read_cut(child);
    if (type == "ecut") region.cuts.electron = read_cut(child);
    if (type == "poscut") region.cuts.positron = read_cut(child);
  }
}

double Regions::read_cut(Node const& node) const {
  if (!node.find("auxunit")) node.refuse("the cut has no unit", R"(add one, as in auxunit="mm")");
  double const cut = defines_.measure(node, "auxvalue", "auxunit", Dimension::length);
  if (cut < 0) node.refuse("the cut is negative", "give a range of zero or more");
  return cut;
}

std::vector<std::optional<std::size_t>> Regions::find_roots(Assembled const& assembled) const {
  std::vector<std::optional<std::size_t>> rooted(assembled.detector.volumes.size());
  for (std::size_t region = 0; region < regions_.size(); ++region) {
    for (Node const& root : regions_[region].roots) {
      for (std::uint32_t const number : volumes_named_by(root, assembled.names)) {
        std::optional const index = assembled.indices[number];
        if (!index) continue;
        if (std::size_t const other = rooted[*index].value_or(region); other != region) {
          root.refuse(fmt::format("the volume '{}' is already in the region '{}'",
                                  root.get("auxvalue"), regions_[other].name),
                      "list it in one region only");
        }
        rooted[*index] = region;
      }
    }
  }
  return rooted;
}

void Regions::assign_cuts(Assembled& assembled) const {
  std::vector<Volume>& volumes = assembled.detector.volumes;
  std::vector const rooted = find_roots(assembled);

  // From mothers to daughters. A volume placed in several regions joins the last, as in Geant4.
  std::vector<std::size_t> inherited(volumes.size(), 0);
  for (std::size_t index = volumes.size(); index-- > 0;) {
    std::size_t const region = rooted[index].value_or(inherited[index]);
    volumes[index].cuts = regions_[region].cuts;
    for (Daughter const& daughter : volumes[index].daughters) {
      inherited[daughter.volume] = std::max(inherited[daughter.volume], region);
    }
  }
}

}  // namespace fluence::transport::gdml
