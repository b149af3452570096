#pragma once

#include "transport/physics/muon_decay.hpp"
#include "transport/physics/muon_radiation.hpp"

namespace fluence::transport {

/// A negative muon that has stopped is caught by an atom, and at once falls to its lowest orbit.
/// There it waits, until it decays or the nucleus captures it. What a capture emits is not
/// followed.
struct MuonCapture : ProcessDefaults {
  static constexpr char const* name = "muon_capture";
  static constexpr SpeciesSet acts_on = species_set(Species::negative_muon);
  static constexpr bool absorbs = true;
  static constexpr AtRest at_rest = AtRest::is_captured;
  static constexpr int geant4_subtype = 151;

  /// The last steps of the fall give X-rays, each to the next level. The rest stays on the spot.
  static constexpr int x_rays = 4;
  static constexpr std::uint32_t most_products = x_rays + 1;

  /// What `tabulate_element` gives.
  enum Entry : std::uint8_t {
    affinity,        ///< an atom's relative chance of catching the muon
    lowest_binding,  ///< of the lowest orbit, which the size of the nucleus weakens
    rydberg,         ///< the binding of a higher level n is this over n^2
    decay_rate,      ///< 1/ns
    nuclear_rate,    ///< 1/ns
  };

  static std::vector<double> tabulate_element(int z);

  /// It has none in flight.
  static RateFunction rates(SlowingProblem const& /*problem*/) { return {}; }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& muon, Target const& target, Rng& rng,
                                        Products& products) {
    auto const weight = [&](Radiator const& element) {
      return target.tables_of(element)[affinity];
    };
    Span<Radiator const> const elements = target.medium.radiators.of(target.matter.radiators);
    double total = 0;
    for (Radiator const& element : elements) total += element.density * weight(element);
    Span<double const> const atom = target.tables_of(pick_element(elements, total, weight, rng));

    double binding = atom[rydberg] / square(x_rays + 1);
    products.deposit(binding);
    for (int level = x_rays; level > 0; --level) {
      double const deeper = level > 1 ? atom[rydberg] / square(level) : atom[lowest_binding];
      if (deeper - binding < lowest_energy) {
        products.deposit(deeper - binding);
      } else {
        products.emit({sample_isotropic(rng), deeper - binding, Species::photon});
      }
      binding = deeper;
    }

    double const rate = atom[decay_rate] + atom[nuclear_rate];
    products.wait(rng.exponential() / rate);
    double const left = muon.available_energy() - binding;
    if (rate * rng.uniform() < atom[nuclear_rate]) {
      return products.leave_untracked(Untracked::nuclear, left);
    }
    double const energy = sample_michel_energy(muon_mass - binding, rng) - electron_mass;
    products.leave_untracked(Untracked::neutrinos, left - energy);
    products.emit({sample_isotropic(rng), energy, Species::electron});
  }
};

}  // namespace fluence::transport
