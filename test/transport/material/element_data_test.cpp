#include "transport/material/element_data.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/math.hpp"
#include "core/units.hpp"
#include "support/catch.hpp"
#include "transport/material/nist.hpp"

namespace fluence::transport {
namespace {

using test::WithinAbs;
using test::WithinRel;
using units::ev;
using units::kev;
using units::mev;

/// Whether f is positive, finite and free of jumps from `low` to `high`. Wherever it changes by
/// over 1% in a step of 0.2%, the step is halved until the change is that small or cannot be
/// resolved.
bool is_continuous(std::function<double(double)> const& f, double low, double high) {
  if (high < 1.002 * low) {
    double const change = std::abs(std::log(f(high) / f(low)));
    if (f(low) > 0 && change < 0.01) return true;
    if (high < (1 + 1e-9) * low) return false;
  }
  double const middle = std::sqrt(low * high);
  return is_continuous(f, low, middle) && is_continuous(f, middle, high);
}

double per_gram(int z, double per_atom) { return per_atom * avogadro / natural_molar_mass(z); }

TEST_CASE("Photoelectric cross sections are those of NIST's XCOM") {
  auto const [z, energy, cm2_per_g] =
      GENERATE(table<int, double, double>({{13, 10 * kev, 25.56},
                                           {26, 10 * kev, 169.4},
                                           {82, 100 * kev, 5.237},
                                           {82, 1 * mev, 1.810e-2},
                                           {82, 10 * mev, 5.20e-4}}));
  CAPTURE(z, energy);
  CHECK_THAT(per_gram(z, photoelectric_cross_section(z, energy)), WithinRel(cm2_per_g, 0.02));
}

TEST_CASE("Lead has its K and L edges") {
  auto const edges = absorption_edges(82);
  REQUIRE(edges.size() > 4);
  CHECK_THAT(edges[0].energy, WithinRel(88.0045 * kev, 1e-4));
  CHECK_THAT(edges[3].energy, WithinRel(13.0352 * kev, 1e-4));
  CHECK(absorption_edges(1).empty());
  auto const sigma = [](double energy) { return photoelectric_cross_section(82, energy); };
  CHECK_FALSE(is_continuous(sigma, 80 * kev, 90 * kev));
}

TEST_CASE("The K shell takes the share of Kissel's partial cross sections") {
  // At 1.5 times the edge, from xraylib.
  auto const [z, share] = GENERATE(table<int, double>({{20, 0.898}, {53, 0.849}, {82, 0.803}}));
  CHECK_THAT(absorption_edges(z)[0].share, WithinAbs(share, 0.01));
}

TEST_CASE("Photoelectric cross sections jump at the listed edges and nowhere else") {
  int const z = GENERATE(range(1, max_atomic_number + 1));
  auto const sigma = [z](double energy) { return photoelectric_cross_section(z, energy); };
  double top = 100 * units::tev;
  for (auto const [energy, share] : absorption_edges(z)) {
    CAPTURE(z, energy);
    REQUIRE(energy < top);
    CHECK(is_continuous(sigma, energy, top));
    top = std::nextafter(energy, 0);
    double const jump = 1 - sigma(top) / sigma(energy);
    CHECK(jump > 0);
    CHECK((share >= jump - 1e-9 && share < 1));
  }
  CAPTURE(z);
  CHECK(is_continuous(sigma, 100 * ev, top));
  CHECK_THAT(sigma(units::tev) / sigma(100 * units::tev), WithinRel(100, 1e-4));
}

TEST_CASE("Rayleigh scattering tends to Thomson's, and to XCOM's far above the edges") {
  double const thomson = 8 * pi / 3 * square(electron_radius);
  CHECK_THAT(rayleigh_cross_section(1, 400 * ev), WithinRel(thomson, 0.03));
  CHECK_THAT(per_gram(6, rayleigh_cross_section(6, 100 * kev)), WithinRel(3.719e-3, 0.03));
  CHECK_THAT(per_gram(26, rayleigh_cross_section(26, mev)), WithinRel(4.51e-4, 0.05));
}

TEST_CASE("Rayleigh cross sections are positive and continuous") {
  int const z = GENERATE(range(1, max_atomic_number + 1));
  CAPTURE(z);
  auto const sigma = [z](double energy) { return rayleigh_cross_section(z, energy); };
  CHECK(is_continuous(sigma, 100 * ev, 100 * units::tev));
  CHECK_THAT(sigma(5 * mev) / sigma(5 * units::tev), WithinRel(1e12, 0.02));
}

TEST_CASE("Hydrogen's form factor is that of its ground state") {
  double const bohr_momentum = fine_structure * electron_mass;
  double const q = GENERATE(0.0, 1e-5, 1e-3, 1e-2, 0.1, 10.0, 1e8);
  CAPTURE(q);
  CHECK_THAT(form_factor(1, q), WithinRel(1 / square(1 + square(q / bohr_momentum / 2)), 0.01));
}

TEST_CASE("Form factors fall steadily from Z") {
  int const z = GENERATE(range(1, max_atomic_number + 1));
  CAPTURE(z);
  CHECK(form_factor(z, 0) == z);
  std::vector<double> values;
  for (int i = -300; i <= 450; ++i) values.push_back(form_factor(z, std::pow(10, i / 50.0)));
  CHECK(std::ranges::is_sorted(values, std::greater{}));
  CHECK(values.back() > 0);
  CHECK(values.back() < 1e-15);
}

TEST_CASE("The bremsstrahlung tables are whole") {
  int const z = GENERATE(range(1, max_atomic_number + 1));
  CAPTURE(z);
  auto const& [energies, fractions, values] = seltzer_berger(z);
  REQUIRE(energies.size() == 57);
  REQUIRE(fractions.size() == 30);
  REQUIRE(values.size() == energies.size() * fractions.size());
  CHECK((energies.front() == kev && energies.back() == 10 * units::gev));
  CHECK((fractions.front() == 0 && fractions.back() == 1));
  CHECK(std::ranges::min(values) > 0);
}

TEST_CASE("Soft bremsstrahlung at 10 GeV agrees with the radiation length") {
  // With complete screening, k dsigma/dk tends to about 4 / (3 n X0) at small k.
  auto const lead = make_material({"lead", 11.35, {{82, natural_molar_mass(82), 1}}});
  double const expected = 4 / (3 * lead.atom_density(lead.constituents[0]) * lead.radiation_length);
  auto const& spectra = seltzer_berger(82);
  double const softest = spectra.values[spectra.values.size() - spectra.fractions.size()];
  CHECK_THAT(square(82) * softest, WithinRel(expected, 0.05));
  CHECK_THAT(seltzer_berger(1).values.front(), WithinRel(7.85327e-3 * units::barn, 1e-12));
}

}  // namespace
}  // namespace fluence::transport
