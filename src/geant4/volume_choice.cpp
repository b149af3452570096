#include "geant4/volume_choice.hpp"

#include <fmt/format.h>

#include <G4Material.hh>
#include <G4UserLimits.hh>
#include <algorithm>

#include "geant4/convert.hpp"
#include "geant4/fields.hpp"
#include "geant4/light_import.hpp"
#include "geant4/navigation.hpp"
#include "geant4/parallel_worlds.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

bool has_known_elements(G4Material const& material) {
  return std::ranges::all_of(*material.GetElementVector(), [](G4Element const* element) {
    return element->GetZasInt() <= transport::max_atomic_number;
  });
}

template <class Member>
bool any_has(ListedProcesses const& processes, Member member) {
  return std::ranges::any_of(processes,
                             [&](auto const& listed) { return static_cast<bool>(listed.*member); });
}

}  // namespace

VolumeChoice::VolumeChoice(Options const& options, ListedProcesses const& processes,
                           Observers const& observers, ImportedLight const* light,
                           PhysicsMatch& physics, Differences& differences)
    : options_(options),
      processes_(processes),
      observers_(observers),
      light_(light),
      physics_(physics),
      differences_(differences),
      finest_parallel_(
          to_cm(finest_parallel_volume(processes[index_of(transport::Species::electron)]))) {}

std::string VolumeChoice::reason_to_keep(Geant4Volume const& g4) const {
  G4LogicalVolume const& logical = *g4.logical;
  if (!g4.couple) return "without a material";
  if (!has_known_elements(*g4.material)) return "with elements beyond californium";
  if (!light_ && any_has(processes_, &ParticleProcesses::makes_light) &&
      has_optical_properties(*g4.material)) {
    return "that make optical photons";
  }
  if (emits_on_device(g4.material) && !observers_.replays) {
    return "that make optical photons, since hits are sums";
  }
  if (logical.GetFastSimulationManager()) return "with fast simulation";
  if (any_has(processes_, &ParticleProcesses::has_fast_simulation) &&
      G4TransportationManager::GetTransportationManager()->GetNoWorlds() > 1) {
    return "that a parallel world's fast simulation may cover";
  }
  G4UserLimits const* const limits = logical.GetUserLimits();
  if (limits && typeid(*limits) != typeid(G4UserLimits) &&
      any_has(processes_, &ParticleProcesses::step_limiter)) {
    return "whose step limit is a subclass of G4UserLimits";
  }
  if (std::string const& lacking = physics_.in(*g4.couple).mismatch;
      !lacking.empty() && !options_.physics) {
    return fmt::format("whose physics has {}, unless /fluence/physics chooses a list", lacking);
  }
  return reason_in_field(logical);
}

bool VolumeChoice::emits_on_device(G4Material const* material) const {
  return light_ && light_->step_limits.contains(material);
}

std::string VolumeChoice::reason_in_field(G4LogicalVolume const& logical) const {
  G4Field const* const field = field_in(logical);
  if (!field) return {};
  // The replay splits steps along their chords.
  if (observers_.splits_steps || (observers_.replays && has_special_cuts(logical, processes_))) {
    return "in a field, where a parallel world or a process of the application may end a step";
  }
  if (!can_be_mapped(*field)) return fmt::format("in the field {}", class_of(*field));
  if (options_.field_map) return {};
  if (has_custom_field_manager(logical)) {
    return "with a field manager of the application's own class, unless /fluence/field_map is "
           "set";
  }
  if (is_uniform(*field)) return {};
  return fmt::format("in the field {}, which /fluence/field_map can sample", class_of(*field));
}

Geant4Volume VolumeChoice::describe(G4LogicalVolume& logical) {
  Geant4Volume g4{&logical, logical.GetMaterial()};
  G4Region& region = *logical.GetRegion();
  g4.couple = region.FindCouple(g4.material);
  std::string const reason = reason_to_keep(g4);
  if (!reason.empty()) {
    differences_.add("Geant4 keeps the volumes " + reason, logical.GetName());
    return g4;
  }
  g4.offloaded = true;
  g4.sensitive = logical.GetSensitiveDetector() != nullptr;
  g4.is_watched = region.GetRegionalSteppingAction() || has_special_cuts(logical, processes_) ||
                  emits_on_device(g4.material);
  PhysicsMatch::Choice const& choice = physics_.in(*g4.couple);
  g4.list = options_.physics.value_or(choice.list);
  if (!choice.mismatch.empty()) differences_.add("/fluence/physics leaves out", choice.mismatch);
  if (G4UserLimits* const limits = logical.GetUserLimits();
      limits && any_has(processes_, &ParticleProcesses::step_limiter)) {
    double const longest = to_cm(limits->GetMaxAllowedStep(G4Track()));
    if (longest < std::numeric_limits<float>::max()) g4.longest_step = max(longest, 1 * units::nm);
  }
  if (field_in(logical) && has_custom_field_manager(logical)) {
    differences_.add(
        "With /fluence/field_map, tracks skip the field manager's ConfigureForTrack in",
        logical.GetName());
  }
  return g4;
}

/// Geant4 shortens their steps near the boundaries of parallel worlds, which
/// the device does not know, so it takes steps that resolve them. In a gas they scatter less.
double VolumeChoice::step_limit_in(Geant4Volume const& g4) const {
  if (!g4.offloaded) return infinity;
  double limit =
      processes_[index_of(transport::Species::electron)].step_limiter ? g4.longest_step : infinity;
  if (emits_on_device(g4.material)) limit = min(limit, light_->step_limits.at(g4.material));
  if (observers_.splits_steps && finest_parallel_ < 1e6) {
    double const density = g4.material->GetDensity() / (CLHEP::g / CLHEP::cm3);
    limit = min(limit, max(finest_parallel_ / 4, 0.01 * units::cm) / min(density, 1.0));
  }
  return limit;
}

}  // namespace fluence::geant4
