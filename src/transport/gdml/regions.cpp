#include "transport/gdml/regions.hpp"

#include <fmt/format.h>

namespace fluence::transport::gdml {
namespace {

/// A full name with an address means one volume. Any other means all that have its plain name.
std::vector<std::uint32_t> volumes_named_by(Node const& root, Names const& names) {
  std::string_view const name = root.get("auxvalue");
  std::optional const exact = names.find(root, name);
  if (exact && name != plain_name(name)) return {*exact};
  if (names.namesakes(name).empty()) names.refuse_undefined(root, name);
  return names.namesakes(name);
}

}  // namespace

void Regions::read(Node const& section, bool in_module) {
  for (Node const& node : section.children()) {
    if (node.find("auxtype") != "Region") continue;
    if (node.get("auxvalue").starts_with("DefaultRegionForTheWorld")) {
      if (!in_module) read_region(node, regions_.front());
    } else if (in_module) {
      node.warn("a module's region is ignored, as in Geant4", "move it to the main file");
    } else {
      Region& region = regions_.emplace_back();
      read_region(node, region);
      if (region.cuts.photon && region.cuts.electron) continue;
      node.warn(fmt::format("the region '{}' leaves out cuts, which take the default, where "
                            "Geant4 takes zero",
                            region.name),
                "give it a gamcut and an ecut, or use a [[region]] in the input");
    }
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
        if (assembled.names.definition(number).tag() == "assembly") {
          root.warn("an assembly cannot be in a region, as in Geant4", "list its volumes");
        }
        for (std::uint32_t const index : assembled.indices[number]) {
          if (std::size_t const other = rooted[index].value_or(region); other != region) {
            root.refuse(fmt::format("the volume '{}' is already in the region '{}'",
                                    root.get("auxvalue"), regions_[other].name),
                        "list it in one region only");
          }
          rooted[index] = region;
        }
      }
    }
  }
  return rooted;
}

void Regions::assign_cuts(Assembled& assembled) const {
  std::vector<Volume>& volumes = assembled.detector.volumes;
  std::vector const rooted = find_roots(assembled);
  std::vector const regions = assembled.detector.inherit_regions(rooted);
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    volumes[index].cuts = regions_[regions[index]].cuts;
    volumes[index].is_region_root = rooted[index].has_value();
  }
}

}  // namespace fluence::transport::gdml
