#include "transport/gdml/regions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace fluence::transport::gdml {
namespace {

/// A full name with an address means one volume. Any other means all that have its plain name.
std::vector<std::uint32_t> volumes_named_by(Node const& root, Names const& names) {
  std::string_view const name = root.get("auxvalue");
  std::optional const exact = names.find(root, name);
  if (exact && name != plain_name(name)) return {*exact};
  return names.namesakes(name);
}

std::string type_of(Node const& auxiliary) {
  return lower_case(auxiliary.find("auxtype").value_or(""));
}

/// Geant4 applies a region's user limits only if the physics list has processes for them.
void warn_of_limits(Node const& limits, std::string_view region) {
  std::vector<std::string> in_force;
  for (Node const& limit : limits.children()) {
    std::string_view const value = limit.find("auxvalue").value_or("");
    // Geant4 writes a limit that is not set as 0 or as the largest number.
    double const number = parse_number(value).value_or(1);
    if (type_of(limit).ends_with("min") ? number == 0 : number > 1e300) continue;
    in_force.push_back(fmt::format(
        "{} = {} (line {})", limit.find("auxtype").value_or(""),
        trim(fmt::format("{} {}", value, limit.find("auxunit").value_or(""))), limit.where().line));
  }
  if (in_force.empty()) return;
  limits.document().warnings().add_always(
      limits
          .fault(fmt::format("the ulimits of the region '{}' are not applied: {}", region,
                             fmt::join(in_force, ", ")),
                 "expect results to differ from a Geant4 physics list that applies them")
          .what());
}

}  // namespace

bool is_region(Node const& node) {
  XmlElement const* section = node.xml().parent;
  while (section != nullptr && is_loop(*section)) section = section->parent;
  return section != nullptr && section->tag == "userinfo" && type_of(node) == "region";
}

void Regions::read(Node const& section, bool in_module) {
  for (Node const& node : section.children()) {
    if (!is_region(node)) continue;
    if (lower_case(node.find("auxvalue").value_or("")).starts_with("defaultregionfortheworld")) {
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
  region.name = node.find("auxvalue").value_or("");
  for (Node const& child : node.children()) {
    std::string const type = type_of(child);
    if (type == "volume") {
      region.roots.push_back(child);
    } else if (type == "gamcut") {
      region.cuts.photon = read_cut(child);
    } else if (type == "ecut") {
      region.cuts.electron = read_cut(child);
    } else if (type == "poscut") {
      region.cuts.positron = read_cut(child);
    } else if (type == "ulimits") {
      warn_of_limits(child, region.name);
    } else if (type != "pcut") {  // there are no protons
      child.warn(fmt::format("'{}' of the region '{}' is not applied, as in Geant4",
                             child.find("auxtype").value_or(""), region.name),
                 "use volume, gamcut, ecut or poscut");
    }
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
  int undefined_roots = 0;
  for (std::size_t region = 0; region < regions_.size(); ++region) {
    for (Node const& root : regions_[region].roots) {
      std::vector const numbers = volumes_named_by(root, assembled.names);
      if (numbers.empty() && ++undefined_roots <= 20) {  // a suggestion is slow
        root.warn(fmt::format("the volume '{}' is not defined, so it is left out, as in Geant4",
                              root.get("auxvalue")),
                  suggest(root.get("auxvalue"), assembled.names.list(), "name a logical volume"));
      }
      for (std::uint32_t const number : numbers) {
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
