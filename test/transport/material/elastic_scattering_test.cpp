#include "transport/material/elastic_scattering.hpp"

#include <array>
#include <cmath>

#include "core/math.hpp"
#include "core/units.hpp"
#include "support/catch.hpp"
#include "transport/material/material.hpp"

namespace fluence::transport {
namespace {

using test::WithinRel;

struct IntegratedElastic {
  double total = 0;
  double first_transport = 0;
  double second_transport = 0;
};

IntegratedElastic integrate_elastic(ElasticCrossSection const& cross_section) {
  constexpr double step = 0.02;
  IntegratedElastic sums;
  for (int i = 0; i < 4000; ++i) {
    double const mu = std::exp(-(i + 0.5) * step);
    double const part = cross_section(mu) * mu * step;
    sums.total += part;
    sums.first_transport += 2 * mu * part;
    sums.second_transport += 6 * mu * (1 - mu) * part;
  }
  return sums;
}

double momentum_squared_at(double energy) { return energy * (energy + 2 * electron_mass); }

double unscreened_rutherford(int z, double energy, double mu) {
  return pi * square(z * electron_radius * electron_mass * (energy + electron_mass) /
                     (momentum_squared_at(energy) * mu));
}

TEST_CASE("Elastic transport cross sections agree with ELSEPA's", "[elastic]") {
  // ELSEPA 2020 for electrons on free atoms, as published with the wiscobolt transport code.
  struct Case {
    int z;
    double molar_mass, energy;
    IntegratedElastic expected;
  };
  constexpr std::array<Case, 15> cases{{
      {1, 1.008, 0.02, {1.480e-19, 6.276e-22, 1.638e-21}},
      {1, 1.008, 10, {1.087e-20, 1.774e-26, 5.145e-26}},
      {8, 16.00, 0.001, {5.422e-17, 6.113e-18, 1.204e-17}},
      {8, 16.00, 0.5, {3.687e-19, 1.302e-22, 3.616e-22}},
      {8, 16.00, 100, {2.742e-19, 1.403e-26, 4.153e-26}},
      {29, 63.55, 0.02, {2.036e-17, 3.374e-19, 7.813e-19}},
      {29, 63.55, 0.5, {2.472e-18, 1.626e-21, 4.427e-21}},
      {29, 63.55, 10, {1.846e-18, 1.314e-23, 3.751e-23}},
      {47, 107.9, 0.02, {3.979e-17, 7.541e-19, 1.609e-18}},
      {47, 107.9, 0.5, {5.700e-18, 4.319e-21, 1.151e-20}},
      {79, 197.0, 0.001, {2.504e-16, 6.934e-17, 6.325e-17}},
      {79, 197.0, 0.02, {5.479e-17, 1.660e-18, 3.007e-18}},
      {79, 197.0, 0.5, {1.002e-17, 1.276e-20, 3.184e-20}},
      {79, 197.0, 2, {8.012e-18, 1.573e-21, 4.131e-21}},
      {79, 197.0, 10, {7.723e-18, 1.018e-22, 2.791e-22}},
  }};
  for (auto const& [z, molar_mass, energy, expected] : cases) {
    INFO("Z = " << z << " at " << energy << " MeV");
    IntegratedElastic const found = integrate_elastic({z, molar_mass, -1, energy});
    // The total depends on the outermost electrons, where the two atomic models differ most.
    CHECK_THAT(found.total, WithinRel(expected.total, 0.03));
    CHECK_THAT(found.first_transport, WithinRel(expected.first_transport, 0.02));
    CHECK_THAT(found.second_transport, WithinRel(expected.second_transport, 0.02));
  }
}

TEST_CASE("Wide elastic scattering has Mott's ratio to Rutherford's cross section", "[elastic]") {
  // The fit of Boschini et al. (2013) for a point nucleus, at 30, 60, 90 and 120 degrees.
  struct Case {
    int z, charge;
    double energy;
    std::array<double, 4> ratios;
  };
  constexpr std::array<Case, 6> cases{{
      {13, -1, 2, {0.9984, 0.8458, 0.5936, 0.3227}},
      {13, 1, 2, {0.8863, 0.698, 0.4702, 0.2532}},
      {82, -1, 6, {1.362, 1.914, 1.976, 1.33}},
      {82, 1, 6, {0.7809, 0.563, 0.3536, 0.1742}},
      {92, -1, 11, {1.332, 2.118, 2.473, 1.8}},
      {92, 1, 11, {0.7787, 0.5583, 0.348, 0.1686}},
  }};
  for (auto const& [z, charge, energy, ratios] : cases) {
    ElasticCrossSection const with_small_nucleus(z, 1, charge, energy);
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      INFO("Z = " << z << ", charge " << charge << ", " << 30 * (i + 1) << " degrees");
      double const mu = square(std::sin(15 * units::degree * (i + 1)));
      CHECK_THAT(with_small_nucleus(mu) / unscreened_rutherford(z, energy, mu),
                 WithinRel(ratios[i], 0.02));
    }
  }
}

TEST_CASE("Fast particles scatter on hydrogen as the Born approximation says", "[elastic]") {
  int const charge = GENERATE(-1, 1);
  double const energy = GENERATE(0.3, 7.0, 40.0, 1e4, 1e8);
  ElasticCrossSection const cross_section(1, 1.008, charge, energy);
  for (double const q : {0.01, 0.3, 1.0, 2.0, 5.0, 20.0}) {  // in inverse Bohr radii
    INFO("charge " << charge << " at " << energy << " MeV, q = " << q);
    double const mu =
        square(q * fine_structure * electron_mass) / (4 * momentum_squared_at(energy));
    double const unscreened = 1 - 1 / square(1 + q * q / 4);
    CHECK_THAT(cross_section(mu),
               WithinRel(unscreened_rutherford(1, energy, mu) * square(unscreened), 0.01));
  }
}

TEST_CASE("The size of the nucleus suppresses large momentum transfers", "[elastic]") {
  // Any charge distribution has F^2 = 1 - (q r)^2 / 3 at first. Lead's rms radius is 5.50 fm.
  constexpr double energy = 1e6;
  constexpr double qr = 0.3;
  double const mu = square(qr * hbar_c / (5.5e-13 * units::cm)) / (4 * momentum_squared_at(energy));
  double const ratio =
      ElasticCrossSection(82, 207.2, -1, energy)(mu) / unscreened_rutherford(82, energy, mu);
  CHECK_THAT(1 - ratio, WithinRel(qr * qr / 3, 0.1));
}

TEST_CASE("Elastic cross sections are positive, and flat below their screening", "[elastic]") {
  int const charge = GENERATE(-1, 1);
  for (int z = 1; z <= max_atomic_number; ++z) {
    for (int step = 0; step <= 25; ++step) {
      double const energy = 100 * units::ev * std::pow(1e12, step / 25.0);
      INFO("Z = " << z << ", charge " << charge << " at " << energy << " MeV");
      ElasticCrossSection const cross_section(z, 2.5 * z, charge, energy);
      double const forward = cross_section(0);
      bool bounded = std::isfinite(forward);
      for (int i = 0; i <= 60; ++i) {
        double const value = cross_section(std::pow(10.0, -i / 2.0));
        bounded = bounded && value > 0 && value < 1.01 * forward;
      }
      REQUIRE(bounded);
      double const screening = cross_section.screening();
      REQUIRE_THAT(cross_section(1e-3 * screening), WithinRel(forward, 0.01));
      REQUIRE_THAT(cross_section(screening), WithinRel(forward / 4, 0.05));
    }
  }
}

TEST_CASE("Elastic cross sections are continuous where their table ends", "[elastic]") {
  int const charge = GENERATE(-1, 1);
  ElasticCrossSection const below(92, 238, charge, 10 * (1 - 1e-7));
  ElasticCrossSection const above(92, 238, charge, 10 * (1 + 1e-7));
  for (double const mu : {0.0, 1e-8, 1e-6, 1e-3, 0.1, 0.9, 1.0}) {
    CHECK_THAT(above(mu), WithinRel(below(mu), 1e-5));
  }
}

}  // namespace
}  // namespace fluence::transport
