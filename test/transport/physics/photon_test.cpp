#include "transport/physics/fixture.hpp"

namespace fluence::test {

TEST_CASE("Compton angles follow Klein and Nishina") {
  Sample water("G4_WATER");
  double const energy = GENERATE(0.001, 0.1, 1.0, 100.0, 1e8);
  double const k = energy / electron_mass;
  auto const density = [&](double v) {
    double const kept = 1 / (1 + k * v);
    return square(kept) * (kept + 1 / kept - v * (2 - v));
  };
  auto const sample = [&] {
    return versine_of(water.hit<Compton>(Species::photon, energy).particles.front());
  };
  std::vector<double> edges = log_edges(1e-3 / (1 + k), 2, 60);
  edges.front() = 0;
  CAPTURE(energy);
  CHECK(chi_square_sigmas(sample, density, edges) < most_sigmas);
}

TEST_CASE("Photoelectron angles follow Sauter") {
  double const energy = GENERATE(0.001, 0.1, 1.0, 50.0);
  double const gamma = 1 + energy / electron_mass;
  double const beta = std::sqrt(1 - 1 / square(gamma));
  auto const density = [&](double v) {
    double const retard = 1 - beta * (1 - v);
    return v * (2 - v) / std::pow(retard, 4) * (1 + gamma * (gamma - 1) * (gamma - 2) * retard / 2);
  };
  Rng rng({});
  std::vector<double> edges = log_edges(1e-2 * (1 - beta), 2, 60);
  edges.front() = 0;
  CAPTURE(energy);
  CHECK(chi_square_sigmas([&] { return sample_sauter_versine(energy, rng); }, density, edges) <
        most_sigmas);
}

TEST_CASE("Absorption takes only open shells, and mostly the deepest") {
  Sample lead("G4_Pb");
  auto const k_share = [&](double energy) {
    return moments_of([&] {
             double const binding = lead.hit<Photoelectric>(Species::photon, energy).deposited;
             return std::fabs(binding - 0.088) < 1e-4 ? 1.0 : 0.0;  // lead's K edge is at 88.0 keV
           })
        .mean;
  };
  CHECK(k_share(0.087) == 0);
  CHECK_THAT(k_share(0.132), WithinAbs(0.803, 0.01));  // from Kissel's partial cross sections
}

TEST_CASE("The element that absorbs is chosen by its cross section") {
  Sample crystal("G4_PbWO4");
  double const energy = GENERATE(0.0695, 0.0696, 0.1);  // either side of tungsten's K edge
  std::vector<double> weights;
  weights.reserve(crystal.material.constituents.size());
  for (Constituent const& part : crystal.material.constituents) {
    weights.push_back(crystal.material.atom_density(part) *
                      photoelectric_cross_section(part.z, energy));
  }
  PhotonTable const table = crystal.physics.photon_table(crystal.medium);
  Rng rng({});
  auto const sample = [&] {
    return table.choose_element<Photoelectric>(energy, rng.uniform()) + 0.5;
  };
  CHECK(chi_square_sigmas(
            sample, [&](double x) { return weights[static_cast<int>(x)]; }, linear_edges(0, 3, 3)) <
        most_sigmas);
}

TEST_CASE("Rayleigh angles follow Thomson's with the form factor") {
  Sample target(GENERATE("G4_H", "G4_Si", "G4_Pb"));
  double const energy = GENERATE(0.001, 0.03, 1.0);
  int const z = target.material.constituents[0].z;
  auto const density = [&](double v) {
    return (1 + square(1 - v)) * square(form_factor(z, energy * std::sqrt(2 * v)));
  };
  auto const sample = [&] {
    return versine_of(target.hit<Rayleigh>(Species::photon, energy).particles.front());
  };
  std::vector<double> edges = log_edges(1e-8 / square(energy), 2, 40);
  edges.front() = 0;
  CAPTURE(z, energy);
  CHECK(chi_square_sigmas(sample, density, edges) < most_sigmas);
}

TEST_CASE("Pair energies follow their differential cross section") {
  Sample target(GENERATE("G4_H", "G4_Pb"));
  double const energy = GENERATE(1.5, 2.1, 20.0, 1e4, 1e8);
  PairSpectrum const spectrum(make_atom(target.material.constituents[0].z),
                              target.material.radiation_length, energy);
  double const least = energy < 2 ? electron_mass / energy : spectrum.least_share();
  auto const density = [&](double x) { return energy < 2 ? 1 : spectrum(min(x, 1 - x)); };
  auto const sample = [&] {
    return (target.hit<PairProduction>(Species::photon, energy).particles.front().energy +
            electron_mass) /
           energy;
  };
  CAPTURE(target.material.name, energy);
  CHECK(chi_square_sigmas(sample, density, linear_edges(least, 1 - least, 50)) < most_sigmas);
}

TEST_CASE("The pair spectrum has Tsai's shape when fully screened, and the LPM effect hollows it") {
  Atom const lead = make_atom(82);
  PairSpectrum const screened(lead, 0.5612, 9e4);
  for (double const x : {0.1, 0.3}) {
    CHECK_THAT(screened(x) / screened(0.5), WithinRel((1 - 4 * x * (1 - x) / 3) * 1.5, 0.01));
  }
  PairSpectrum const suppressed(lead, 0.5612, 1e8);
  CHECK(suppressed(0.5) < 0.7 * screened(0.5));
  CHECK(suppressed(0.001) > 0.95 * screened(0.01));
}

TEST_CASE("Emission angles follow the modified Tsai distribution") {
  double const energy = GENERATE(0.0, 1.0, 1e4);
  double const greatest = 2 * (1 + energy / electron_mass);
  Rng rng({});
  auto const sample = [&] { return greatest * std::sqrt(sample_tsai_versine(energy, rng) / 2); };
  auto const density = [](double u) {
    return u * (std::exp(-0.625 * u) + 27 * std::exp(-1.875 * u));
  };
  CHECK(chi_square_sigmas(sample, density, linear_edges(0, min(greatest, 60.0), 120)) <
        most_sigmas);
}

}  // namespace fluence::test
