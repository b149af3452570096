#include "transport/physics/fixture.hpp"

namespace fluence::test {
namespace {

/// Tries a process over all energies from `least`. An atom takes momentum, unless it is `free`.
template <class Which>
void check_conservation(Sample& target, Species species, double least, bool free) {
  Rng rng({});
  for (int i = 0; i < 200; ++i) {
    double const energy = least * std::pow(highest_energy / least, i < 2 ? i : rng.uniform());
    Particle const incident{beam, energy, species};
    Outcome const outcome = target.hit<Which>(species, energy);
    CAPTURE(target.material.name, Which::name, species, energy);
    REQUIRE(outcome.deposited >= 0);
    REQUIRE(outcome.particles.size() <= Which::most_products + (Which::absorbs ? 0 : 1));
    double total = outcome.deposited;
    Vec3 momentum;
    for (Particle const& particle : outcome.particles) {
      REQUIRE(particle.energy >= 0);
      REQUIRE_THAT(norm(particle.direction), WithinAbs(1, 1e-12));
      total += particle.available_energy();
      momentum = momentum + particle.momentum() * particle.direction;
    }
    REQUIRE_THAT(total, WithinRel(incident.available_energy(), 1e-14));
    if (!free) continue;
    REQUIRE(norm(momentum - incident.momentum() * beam) < 1e-9 * incident.momentum());
  }
}

}  // namespace

TEST_CASE("Every process conserves energy, in every element, from 1 keV to 100 TeV") {
  int elements = 0;
  for (std::string const& name : nist_material_names()) {
    if (!atomic_number(name.substr(3))) continue;
    ++elements;
    Sample target(name);
    check_conservation<Photoelectric>(target, Species::photon, lowest_energy, false);
    check_conservation<Compton>(target, Species::photon, lowest_energy, true);
    check_conservation<Rayleigh>(target, Species::photon, lowest_energy, false);
    check_conservation<PairProduction>(target, Species::photon, 2 * electron_mass, false);
    check_conservation<Annihilation>(target, Species::positron, lowest_energy, true);
    for (Species const species : {Species::electron, Species::positron}) {
      check_conservation<ElectronIonisation>(target, species, lowest_energy, true);
      check_conservation<Bremsstrahlung>(target, species, lowest_energy, false);
      for (auto const& [slowing, sigma] :
           target.physics.charged_table(target.medium, species).rows) {
        CAPTURE(name, slowing.range, slowing.transport_mfp, sigma.of<ElectronIonisation>(),
                sigma.of<Bremsstrahlung>());
        REQUIRE((slowing.range > 0 && slowing.transport_mfp > 0 &&
                 sigma.of<ElectronIonisation>() >= 0 && sigma.of<Bremsstrahlung>() >= 0 &&
                 slowing.majorant >= sigma.total()));
      }
    }
  }
  CHECK(elements == max_atomic_number);
}

}  // namespace fluence::test
