#pragma once

#include "support/catch.hpp"
#include "support/statistics.hpp"
#include "transport/material/nist.hpp"
#include "transport/physics/cuts.hpp"
#include "transport/physics/interaction.hpp"
#include "transport/physics/physics.hpp"

namespace fluence::test {

using namespace transport;

/// The most standard deviations by which a statistical test may miss.
inline constexpr double most_sigmas = 4;

/// Not along an axis, so that rotations are tested too.
inline constexpr Vec3 beam{0.36, -0.48, 0.8};

inline double versine_of(Particle const& particle) {
  return 0.5 * square(norm(particle.direction - beam));
}

/// A fresh generator for each sample, as in a run.
inline Rng next_rng(std::uint64_t& count) { return Rng({.seed = 7, .track = count++}); }

/// What an interaction leaves: the incident particle, unless it was absorbed, and then the
/// products.
struct Outcome {
  std::vector<Particle> particles;
  double deposited = 0;
  double untracked = 0;
  double waited = 0;

  void emit(Particle const& product) { particles.push_back(product); }
  void deposit(double energy) { deposited += energy; }
  void leave_untracked(Untracked /*kind*/, double energy) { untracked += energy; }
  void wait(double time) { waited += time; }
};

/// The tables of one NIST material.
struct Sample {
  explicit Sample(std::string const& name, double range_cut = 0.7 * units::mm,
                  PhysicsOptions options = {.rayleigh = true})
      : material(nist_material(name).value()), tables(options) {
    tables.add_medium(material, {cut_energy(material, Species::photon, range_cut),
                                 cut_energy(material, Species::electron, range_cut), options});
    physics = tables.view();
    medium = physics.media[0];
  }

  template <class Which>
  Outcome hit(Species species, double energy) {
    Rng rng = next_rng(count);
    Particle incident{beam, energy, species};
    Outcome outcome;
    interact<Which>(physics, medium, incident, rng, outcome);
    if (!Which::absorbs) outcome.particles.insert(outcome.particles.begin(), incident);
    return outcome;
  }

  Material material;
  Physics tables;
  PhysicsView physics;
  Medium medium;
  std::uint64_t count = 0;
};

}  // namespace fluence::test
