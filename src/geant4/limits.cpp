#include "geant4/limits.hpp"

#include <G4LogicalVolume.hh>

#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

using transport::offload::ReactionGrid;
using transport::offload::VolumeLimits;

/// Appends the total cross sections of a particle's reactions, but for its decay, to `tables`, and
/// returns where they start.
std::uint32_t tabulate(ParticleProcesses const& listed, transport::Species species,
                       G4MaterialCutsCouple const& couple, std::vector<float>& tables) {
  auto const first = static_cast<std::uint32_t>(tables.size());
  G4DynamicParticle particle(particle_of(species), {0, 0, 1}, 0);
  for (std::uint32_t edge = 0; edge <= ReactionGrid::bins; ++edge) {
    particle.SetKineticEnergy(
        std::min<double>(ReactionGrid::edge(edge), transport::highest_energy));
    double total = 0;
    for (G4VProcess* const reaction : listed.reactions) {
      if (reaction != listed.decay) total += cross_section_of(*reaction, particle, couple);
    }
    tables.push_back(static_cast<float>(total * CLHEP::cm));
  }
  return first;
}

/// Calls `apply(limits, rule)` for each rule in turn, and each volume in its region.
template <class Apply>
void apply_rules(std::string const& setting, std::vector<RegionRule> const& rules,
                 std::vector<Geant4Volume> const& volumes, std::vector<VolumeLimits>& limits,
                 Apply apply) {
  for (RegionRule const& rule : rules) {
    std::set const regions = find_regions(setting, rule.regions);
    for (std::size_t i = 0; i < volumes.size(); ++i) {
      if (regions.contains(volumes[i].logical->GetRegion())) apply(limits[i], rule);
    }
  }
}

}  // namespace

void add_limits(std::vector<Geant4Volume> const& volumes, Options const& options,
                ListedProcesses const& processes, transport::offload::Settings& settings,
                ContentHash& hash) {
  std::vector<VolumeLimits> limits(volumes.size());
  apply_rules("time_cut", options.time_cuts, volumes, limits,
              [](VolumeLimits& own, RegionRule const& rule) { own.time_cut = rule.value; });
  apply_rules("energy_cut", options.energy_cuts, volumes, limits,
              [](VolumeLimits& own, RegionRule const& rule) {
                own.by_species[index_of(rule.species)].energy_cut = rule.value;
              });
  apply_rules("roulette", options.roulettes, volumes, limits,
              [](VolumeLimits& own, RegionRule const& rule) {
                own.by_species[index_of(rule.species)].roulette = {rule.value, rule.factor};
              });
  bool any = options.time_cuts.size() + options.energy_cuts.size() + options.roulettes.size() > 0;

  std::map<std::pair<G4MaterialCutsCouple const*, transport::Species>, std::uint32_t> tabulated;
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    if (!volumes[i].offloaded) continue;
    if (processes[index_of(transport::Species::photon)].step_limiter) {
      limits[i].photon_step = volumes[i].longest_step;
      any = any || volumes[i].longest_step < infinity;
    }
    hash.add(limits[i].time_cut, limits[i].photon_step);
    for (transport::Species const species : offloaded_species(settings.muons)) {
      VolumeLimits::OfSpecies& own = limits[i].by_species[index_of(species)];
      if (auto const& listed = processes[index_of(species)]; !listed.reactions.empty()) {
        auto const [entry, is_new] = tabulated.try_emplace({volumes[i].couple, species});
        if (is_new) {
          entry->second = tabulate(listed, species, *volumes[i].couple, settings.reaction_tables);
        }
        own.reactions = entry->second;
        any = any || !transport::is_muon(species);
      }
      hash.add(own.energy_cut, own.roulette.energy, own.roulette.factor, own.reactions);
    }
  }
  for (float const value : settings.reaction_tables) hash.add(value);
  if (any || settings.muons) settings.limits = std::move(limits);
  settings.limits_only_muons = !any;
}

}  // namespace fluence::geant4
