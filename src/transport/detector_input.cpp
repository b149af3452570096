#include "transport/detector_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "transport/gdml/gdml.hpp"
#include "transport/geometry/selection.hpp"
#include "transport/physics_settings.hpp"

namespace fluence::transport {
namespace {

using CutOf = std::optional<double> RangeCuts::*;

constexpr std::pair<char const*, CutOf> cut_keys[] = {{"photon_cut", &RangeCuts::photon},
                                                      {"electron_cut", &RangeCuts::electron},
                                                      {"positron_cut", &RangeCuts::positron}};

struct InputRegion {
  std::vector<std::uint32_t> roots;
  RangeCuts cuts;
};

RangeCuts read_region_cuts(io::Section const& region) {
  RangeCuts cuts;
  for (auto const& [own_key, cut] : cut_keys) {
    char const* const key = region.has(own_key) ? own_key : "range_cut";
    if (region.has(key)) cuts.*cut = region.positive_quantity(key, io::Dimension::length);
  }
  if (!cuts.photon && !cuts.electron && !cuts.positron && !region.has("list") &&
      !region.has("step_limit")) {
    throw InputError(
        region.where("name"), "the region has no cut, list or step limit",
        "give it range_cut, photon_cut, electron_cut, positron_cut, list or step_limit");
  }
  return cuts;
}

std::vector<InputRegion> read_input_regions(io::Section const& input, Detector const& detector) {
  std::vector<InputRegion> regions;
  std::set<std::string> names;
  for (io::Section const& region : input.sections("region")) {
    region.allow({"name", "volumes", "range_cut", "photon_cut", "electron_cut", "positron_cut",
                  "list", "step_limit"});
    if (region.has("name") && !names.insert(region.string("name", "give it in quotes")).second) {
      region.refuse("name", "is that of an earlier region", "rename one of them");
    }
    regions.push_back({select_volumes(region, "volumes", detector), read_region_cuts(region)});
  }
  return regions;
}

/// Sets one particle's cut wherever a region that has one reaches.
void override_cut(std::vector<InputRegion> const& regions, CutOf cut, Detector& detector) {
  // Region 0 stands for the file's cuts.
  std::vector<std::optional<std::size_t>> roots(detector.volumes.size());
  for (std::size_t index = 0; index < roots.size(); ++index) {
    if (detector.volumes[index].is_region_root) roots[index] = 0;
  }
  for (std::size_t region = 0; region < regions.size(); ++region) {
    if (!(regions[region].cuts.*cut)) continue;
    for (std::uint32_t const root : regions[region].roots) roots[root] = region + 1;
  }
  std::vector const owners = detector.inherit_regions(roots);
  for (std::size_t index = 0; index < owners.size(); ++index) {
    if (owners[index] > 0) detector.volumes[index].cuts.*cut = regions[owners[index] - 1].cuts.*cut;
  }
}

void apply_input_regions(io::Section const& input, Detector& detector) {
  std::vector<InputRegion> const regions = read_input_regions(input, detector);
  if (regions.empty()) return;
  for (auto const& [key, cut] : cut_keys) override_cut(regions, cut, detector);

  io::Section const physics = input.section("physics");
  bool const has_cuts = std::ranges::any_of(regions, [](InputRegion const& region) {
    return region.cuts.photon || region.cuts.electron || region.cuts.positron;
  });
  if (has_cuts && physics.has("range_cut") && !physics.is("range_cut", "auto")) {
    detector.warnings.emplace_back(
        InputError(physics.where("range_cut"),
                   "physics.range_cut applies everywhere, so each [[region]]'s cuts are ignored",
                   R"(set it to "auto" for their cuts to hold)")
            .what());
  }
}

std::vector<gdml::ConstantChange> read_constants(io::Section const& geometry) {
  if (!geometry.has("constants")) return {};
  io::Section const constants = geometry.section("constants");
  char const* const remedy = R"(write a number, or text such as "2.5 mm")";
  std::vector<gdml::ConstantChange> changes;
  for (std::string const& name : constants.keys()) {
    if (constants.kind(name) == io::Kind::list) constants.refuse(name, "is a list", remedy);
    changes.push_back({name, constants.texts(name, remedy)[0], constants.where(name)});
  }
  return changes;
}

}  // namespace

Detector read_detector(io::Section const& input) {
  io::Section const geometry = input.section("geometry");
  geometry.allow({"file", "constants"});
  Detector detector = read_gdml(geometry.file("file"), {}, read_constants(geometry),
                                has_light(input) ? OpticalData::read : OpticalData::ignore);
  for (Volume const& volume : detector.volumes) {
    if (!volume.material) {
      throw InputError(volume.where, fmt::format("volume '{}' has no material", volume.name),
                       "give it a <materialref>");
    }
  }
  apply_input_regions(input, detector);
  return detector;
}

}  // namespace fluence::transport
