#include "transport/physics/fixture.hpp"

namespace fluence::test {
namespace {

/// Tries a process over all energies from `least`. An atom takes momentum, unless it is `free`.
template <Process Which>
void check_conservation(Target& target, Species species, double least, bool free) {
  Rng rng({});
  for (int i = 0; i < 200; ++i) {
    double const energy = least * std::pow(highest_energy / least, i < 2 ? i : rng.uniform());
    Particle const incident{beam, energy, species};
    auto const [first, second, has_second, deposit] = target.hit<Which>(species, energy);
    CAPTURE(target.material.name, Which, species, energy);
    REQUIRE((first.energy >= 0 && second.energy >= 0 && deposit >= 0));
    REQUIRE_THAT(first.available_energy() + second.available_energy() + deposit,
                 WithinRel(incident.available_energy(), 1e-14));
    REQUIRE_THAT(norm(first.direction), WithinAbs(1, 1e-12));
    if (has_second) REQUIRE_THAT(norm(second.direction), WithinAbs(1, 1e-12));
    if (!free) continue;
    Vec3 const momentum = first.momentum() * first.direction + second.momentum() * second.direction;
    REQUIRE(norm(momentum - incident.momentum() * beam) < 1e-9 * incident.momentum());
  }
}

}  // namespace

TEST_CASE("Every process conserves energy, in every element, from 1 keV to 100 TeV") {
  int elements = 0;
  for (std::string const& name : nist_material_names()) {
    if (!atomic_number(name.substr(3))) continue;
    ++elements;
    Target target(name);
    check_conservation<Process::photoelectric>(target, Species::photon, lowest_energy, false);
    check_conservation<Process::compton>(target, Species::photon, lowest_energy, true);
    check_conservation<Process::rayleigh>(target, Species::photon, lowest_energy, false);
    check_conservation<Process::pair_production>(target, Species::photon, 2 * electron_mass, false);
    check_conservation<Process::annihilation>(target, Species::positron, lowest_energy, true);
    for (Species const species : {Species::electron, Species::positron}) {
      check_conservation<Process::ionisation>(target, species, lowest_energy, true);
      check_conservation<Process::bremsstrahlung>(target, species, lowest_energy, false);
      for (auto const& [slowing, sigma] :
           target.physics.charged_table(target.medium, species).rows) {
        CAPTURE(name, slowing.range, slowing.transport_mfp, sigma.ionisation, sigma.bremsstrahlung);
        REQUIRE((slowing.range > 0 && slowing.transport_mfp > 0 && sigma.ionisation >= 0 &&
                 sigma.bremsstrahlung >= 0 && slowing.majorant >= sigma.total()));
      }
    }
  }
  CHECK(elements == max_atomic_number);
}

}  // namespace fluence::test
