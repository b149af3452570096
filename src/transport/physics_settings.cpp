#include "transport/physics_settings.hpp"

#include <algorithm>

#include "transport/geometry/selection.hpp"

namespace fluence::transport {
namespace {

/// Calls `apply(region, volumes)` for each region that has a key, with the volumes in which it
/// holds.
template <class Apply>
void for_regions_with(char const* key, io::Section const& input, Detector const& detector,
                      Apply apply) {
  std::vector<io::Section> regions = input.sections("region");
  std::erase_if(regions, [&](io::Section const& region) { return !region.has(key); });
  std::vector<std::optional<std::size_t>> roots(detector.volumes.size());
  for (std::size_t i = 0; i < regions.size(); ++i) {
    for (std::uint32_t const root : select_volumes(regions[i], "volumes", detector)) {
      roots[root] = i + 1;
    }
  }
  std::vector const owners = detector.inherit_regions(roots);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    std::vector<std::uint32_t> volumes;
    for (std::uint32_t volume = 0; volume < owners.size(); ++volume) {
      if (owners[volume] == i + 1) volumes.push_back(volume);
    }
    apply(regions[i], volumes);
  }
}

OpticalOptions read_light(io::Section const& light) {
  light.allow({"cherenkov", "scintillation", "rise_times", "shifter_delay", "ignore"});
  OpticalOptions options;
  options.cherenkov = light.flag("cherenkov", true);
  options.scintillation = light.flag("scintillation", true);
  options.rise_times = light.flag("rise_times", true);
  light.set_default("shifter_delay", "exponential");
  options.fixed_shifter_delay =
      light.choice<bool>("shifter_delay", {{"exponential", false}, {"fixed", true}});
  if (light.has("ignore"))
    options.ignored = light.texts("ignore", "give a list of the names of properties");
  return options;
}

}  // namespace

bool PhysicsSettings::has_region_lists() const {
  return std::ranges::any_of(regions,
                             [](RegionPhysics const& own) { return own.list.has_value(); });
}

bool has_light(io::Section const& input) { return input.section("physics").flag("optical", false); }

PhysicsSettings read_physics_settings(io::Section const& input, Detector const& detector) {
  constexpr double least_step_limit = 1 * units::nm;
  io::Section const physics = input.section("physics");
  PhysicsSettings settings;
  settings.list = physics.enumerator_or_auto<PhysicsList>("list", physics_list_names);
  settings.optical = has_light(input);

  if (settings.optical) settings.light = read_light(input.section("light"));

  using Volumes = std::vector<std::uint32_t>;
  for_regions_with("list", input, detector, [&](io::Section const& region, Volumes const& volumes) {
    settings.regions.resize(detector.volumes.size());
    auto const list = region.enumerator<PhysicsList>("list", physics_list_names);
    for (std::uint32_t const volume : volumes) settings.regions[volume].list = list;
  });
  for_regions_with(
      "step_limit", input, detector, [&](io::Section const& region, Volumes const& volumes) {
        settings.regions.resize(detector.volumes.size());
        double const limit = region.positive_quantity("step_limit", io::Dimension::length);
        if (limit < least_step_limit)
          region.refuse("step_limit", "is under 1 nm", "check its unit");
        for (std::uint32_t const volume : volumes) settings.regions[volume].step_limit = limit;
      });

  // With the list "fast" alone, the stored input says false, as those of format 1 do.
  if (settings.list != PhysicsList::fast || settings.has_region_lists()) {
    physics.set_default("rayleigh", "auto");
  }
  if (!physics.is("rayleigh", "auto")) settings.rayleigh = physics.flag("rayleigh", false);
  return settings;
}

}  // namespace fluence::transport
