#include "transport/material/elastic_scattering.hpp"
#include "transport/physics/fixture.hpp"
#include "transport/physics/wentzel.hpp"

namespace fluence::test {
namespace {

constexpr PhysicsOptions precise_list{PhysicsList::precise, true};

/// The middle of the bin of ElasticGrid that holds an energy.
double row_energy(double energy) {
  std::uint32_t const bin = ElasticGrid::bin(energy);
  return std::sqrt(double{ElasticGrid::edge(bin)} * ElasticGrid::edge(bin + 1));
}

}  // namespace

TEST_CASE("Sampled deflections have the first two moments of an atom's cross section") {
  // In a heavy element, the atom's electrons add only about 1%, but for slow positrons.
  Sample gold("G4_Au", 1 * units::um, precise_list);
  auto const [species, near] = GENERATE(table<Species, double>({{Species::electron, 0.01},
                                                                {Species::electron, 0.3},
                                                                {Species::electron, 10},
                                                                {Species::positron, 0.3},
                                                                {Species::positron, 3}}));
  double const energy = row_energy(near);
  CAPTURE(species, energy);
  Constituent const& element = gold.material.constituents[0];
  ElasticCrossSection const atom(79, element.molar_mass, properties_of(species).charge, energy);
  auto const moment = [&](int power) {
    auto const integrand = [&](double log_mu) {
      double const mu = std::exp(log_mu);
      return std::pow(2 * mu, power) * atom(mu) * mu;
    };
    return gold.material.atom_density(element) * integrate(integrand, -30, 0, 200);
  };

  ElasticRow const& row = gold.physics.elastic_row(gold.medium, species, energy);
  ElasticRow::Split const split = row.split_with(GENERATE(0.0F, 1000.0F));
  CHECK(split.deflections >= row.usual.deflections);
  double const per_cm =
      split.deflections /
      gold.physics.charged_table(gold.medium, species).slowing(energy).transport_mfp;
  for (int const power : {1, 2}) {
    Rng rng({.seed = 3});
    auto const sampled =
        moments_of([&] { return std::pow(row.sample_deflection(split, rng), power); }, 400000);
    CHECK_THAT(
        sampled.mean * per_cm,
        WithinAbs(moment(power), 0.025 * moment(power) + most_sigmas * sampled.error * per_cm));
  }
}

TEST_CASE("Flights between deflections follow a rate that rises along the path") {
  // At 1 cm the rate is 3/cm, and it rises by 1/cm in each cm.
  FlightLengths const lengths(0.5, 2, 2);
  Rng rng({.seed = 5});
  CHECK(chi_square_sigmas([&] { return lengths.sample(1, rng); },
                          [](double s) { return (3 + s) * std::exp(-3 * s - s * s / 2); },
                          linear_edges(0, 6, 60)) < most_sigmas);
}

TEST_CASE("Wentzel's multiple scattering has Highland's width") {
  // The Particle Data Group's formula is for the central 98% of the projected angle, to 11%.
  Sample target(GENERATE("G4_Al", "G4_Pb"), 0.7 * units::mm, {PhysicsList::standard, true});
  double const lengths = GENERATE(0.003, 0.3);
  constexpr double energy = 2 * units::gev;
  float const mfp =
      target.physics.charged_table(target.medium, Species::electron).slowing(energy).transport_mfp;
  WentzelAngles const angles(target.physics.elastic_row(target.medium, Species::electron, energy),
                             lengths * target.material.radiation_length / mfp);
  Rng rng({.seed = 9});
  std::vector<double> projected(20000);
  for (double& angle : projected) {
    angle = std::fabs(std::sqrt(2 * angles.sample_versine(rng)) * std::cos(rng.angle()));
  }
  std::ranges::sort(projected);
  double const highland = 13.6 / energy * std::sqrt(lengths) * (1 + 0.038 * std::log(lengths));
  CHECK_THAT(projected[projected.size() * 683 / 1000], WithinRel(highland, 0.11));
}

}  // namespace fluence::test
