#pragma once

#include "transport/physics/process.hpp"

namespace fluence::transport {

inline constexpr double muon_lifetime = 2196.9811 * units::ns;

/// The total energy of the electron from an unpolarised muon at rest: Michel's spectrum, with the
/// electron's mass and no radiative corrections. A bound muon has less than its own `mass`.
FLUENCE_FUNCTION double sample_michel_energy(double mass, Rng& rng) {
  constexpr double least2 = electron_mass * electron_mass;
  double const end = 0.5 * (mass + least2 / mass);
  auto const density = [&](double total) {
    return std::sqrt(max(square(total) - least2, 0.0)) * (total * (3 * end - 2 * total) - least2);
  };
  while (true) {
    double const total = interpolate(electron_mass, end, rng.uniform());
    if (rng.uniform() * density(end) <= density(total)) return total;
  }
}

/// The decay of a free muon. The neutrinos are not followed.
struct MuonDecay : ProcessDefaults {
  static constexpr char const* name = "muon_decay";
  static constexpr SpeciesSet acts_on = muon_species;
  static constexpr bool absorbs = true;
  static constexpr AtRest at_rest = AtRest::decays;
  static constexpr int geant4_subtype = 201;

  static RateFunction rates(SlowingProblem const& /*problem*/) {
    return [](double energy) {
      Particle const muon{{}, energy, Species::negative_muon};
      return Rates{muon.flight_time(1 * units::cm) / (muon_lifetime * (1 + energy / muon_mass))};
    };
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& muon, Target const& /*target*/, Rng& rng,
                                        Products& products) {
    if (muon.energy == 0) products.wait(muon_lifetime * rng.exponential());

    // In the muon's frame, and then in the laboratory's.
    double const total = sample_michel_energy(muon_mass, rng);
    double const momentum = std::sqrt(max(square(total) - square(electron_mass), 0.0));
    Vec3 const own = momentum * sample_isotropic(rng);
    double const gamma = 1 + muon.energy / muon_mass;
    double const beta_gamma = muon.momentum() / muon_mass;
    Vec3 const boosted{own.x, own.y, gamma * own.z + beta_gamma * total};

    Particle const electron{
        from_frame_of(muon.direction, norm(boosted) > 0 ? unit(boosted) : Vec3{0, 0, 1}),
        max(gamma * total + beta_gamma * own.z - electron_mass, 0.0),
        muon.species == Species::negative_muon ? Species::electron : Species::positron};
    products.leave_untracked(Untracked::neutrinos,
                             max(muon.available_energy() - electron.available_energy(), 0.0));
    products.emit(electron);
  }
};

}  // namespace fluence::transport
