#include "transport/physics/fixture.hpp"

namespace fluence::test {

TEST_CASE("Delta rays of electrons follow Moller") {
  Sample water("G4_WATER");
  double const energy = GENERATE(0.6, 10.0, 1e8);
  double const gamma = 1 + energy / electron_mass;
  auto const density = [&](double x) {
    return square((gamma - 1) / gamma) + 1 / square(x) + 1 / square(1 - x) -
           (2 * gamma - 1) / square(gamma) * (1 / x + 1 / (1 - x));
  };
  auto const sample = [&] {
    return water.hit<ElectronIonisation>(Species::electron, energy).particles.back().energy /
           energy;
  };
  CHECK(chi_square_sigmas(sample, density, log_edges(water.medium.electron_cut / energy, 0.5, 60)) <
        most_sigmas);
}

TEST_CASE("Delta rays of positrons follow Bhabha") {
  Sample water("G4_WATER");
  double const energy = GENERATE(0.3, 10.0, 1e8);
  // In the form of Salvat's PENELOPE manual.
  double const g = 1 + energy / electron_mass;
  double const front = square((g - 1) / g);
  double const b1 = front * (2 * square(g + 1) - 1) / (g * g - 1);
  double const b2 = front * (3 * square(g + 1) + 1) / square(g + 1);
  double const b3 = front * 2 * g * (g - 1) / square(g + 1);
  double const b4 = front * square((g - 1) / (g + 1));
  auto const density = [&](double x) { return polynomial(x, 1, -b1, b2, -b3, b4) / square(x); };
  auto const sample = [&] {
    return water.hit<ElectronIonisation>(Species::positron, energy).particles.back().energy /
           energy;
  };
  CHECK(chi_square_sigmas(sample, density, log_edges(water.medium.electron_cut / energy, 1, 60)) <
        most_sigmas);
}

TEST_CASE("Annihilation photons follow Heitler") {
  Sample water("G4_WATER");
  double const energy = GENERATE(0.002, 1.0, 1000.0);
  double const g = 1 + energy / electron_mass;
  auto const one = [&](double x) {
    return -square(g + 1) + (g * g + 4 * g + 1) / x - 1 / square(x);
  };
  auto const sample = [&] {
    Outcome const outcome = water.hit<Annihilation>(Species::positron, energy);
    return min(outcome.particles.front().energy, outcome.particles.back().energy) /
           (energy + 2 * electron_mass);
  };
  double const least = 1 / (g + 1 + std::sqrt(g * g - 1));
  CHECK(chi_square_sigmas(
            sample, [&](double x) { return one(x) + one(1 - x); }, log_edges(least, 0.5, 50)) <
        most_sigmas);
}

TEST_CASE("Annihilation at rest is isotropic and back to back") {
  Sample water("G4_WATER");
  auto const at_rest = [&] { return water.hit<Annihilation>(Species::positron, 0); };
  Outcome const outcome = at_rest();
  CHECK(outcome.particles.front().energy == electron_mass);
  CHECK(norm(outcome.particles.front().direction + outcome.particles.back().direction) == 0);
  CHECK(chi_square_sigmas([&] { return versine_of(at_rest().particles.front()); },
                          [](double) { return 1.0; }, linear_edges(0, 2, 40)) < most_sigmas);
}

TEST_CASE("Bremsstrahlung photons follow their differential cross section") {
  Sample target(GENERATE("G4_WATER", "G4_PbWO4"));
  Species const species = GENERATE(Species::electron, Species::positron);
  double const energy = GENERATE(0.3, 10.0, 990.0, 1010.0, 1e5, 1e8);
  double const cut = target.medium.photon_cut;
  RadiatingMedium const medium = target.physics.radiating(target.medium);
  TabulatedSpectrum const tabulated(target.physics.seltzer_berger, species, energy, cut);
  RelativisticSpectrum const relativistic(medium, energy);
  auto const density = [&](double k) {
    double sum = 0;
    for (Radiator const& radiator : medium.radiators) {
      sum +=
          radiator.density * (energy > 1000 ? relativistic(radiator, k) : tabulated(radiator, k));
    }
    return sum * k / (k * k + medium.dielectric_scale(energy));
  };
  auto const sample = [&] {
    return target.hit<Bremsstrahlung>(species, energy).particles.back().energy;
  };
  std::vector<double> edges = log_edges(cut, energy / 2, 30);
  for (int i = 11; i <= 20; ++i) edges.push_back(energy * i / 20);
  CAPTURE(target.material.name, species, energy);
  CHECK(chi_square_sigmas(sample, density, edges, 100000) < most_sigmas);
}

TEST_CASE("A fast electron radiates its energy over a radiation length") {
  Sample iron("G4_Fe");
  double const energy = 5 * units::gev;
  RadiatingMedium const medium = iron.physics.radiating(iron.medium);
  RelativisticSpectrum const spectrum(medium, energy);
  Radiator const& atoms = medium.radiators[0];
  double const loss =
      integral([&](double k) { return atoms.density * spectrum(atoms, k); }, 0, energy);
  CHECK_THAT(energy / loss, WithinRel(1.757, 0.02));  // the Particle Data Group's X0, in cm
}

TEST_CASE("Collision stopping powers are those of ICRU Report 37") {
  struct Point {
    char const* material;
    double energy;
    double loss;  // MeV cm^2/g, from NIST's ESTAR
  };
  auto const [name, energy, loss] =
      GENERATE(Point{"G4_WATER", 0.1, 4.115}, Point{"G4_Al", 1, 1.465}, Point{"G4_Pb", 10, 1.201});
  Material const material = nist_material(name).value();
  CHECK_THAT(ionisation_loss(material, Species::electron, energy, infinity) / material.density,
             WithinRel(loss, 0.01));
}

}  // namespace fluence::test
