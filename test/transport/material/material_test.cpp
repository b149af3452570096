#include "transport/material/material.hpp"

#include <cmath>
#include <numbers>
#include <set>
#include <stdexcept>

#include "core/units.hpp"
#include "support/catch.hpp"
#include "transport/material/nist.hpp"

namespace fluence::transport {
namespace {

using test::WithinAbs;
using test::WithinRel;

constexpr double two_ln10 = 2 * std::numbers::ln10;

Material predefined(std::string_view name) {
  auto material = nist_material(name);
  if (!material) throw std::out_of_range(std::string(name));
  return *material;
}

Constituent natural(int z, double fraction) { return {z, natural_molar_mass(z), fraction}; }

MaterialRecipe pure(int z, double density) { return {"sample", density, {natural(z, 1)}}; }

TEST_CASE("Elements are known by symbol and have their standard atomic weights") {
  CHECK(atomic_number("H") == 1);
  CHECK(atomic_number("Pb") == 82);
  CHECK(atomic_number("Cf") == max_atomic_number);
  for (char const* unknown : {"", "pb", "Es", "G4_Pb"}) CHECK_FALSE(atomic_number(unknown));

  CHECK_THAT(natural_molar_mass(1), WithinRel(1.00794, 1e-5));
  CHECK_THAT(natural_molar_mass(26), WithinRel(55.845, 1e-5));
  CHECK_THAT(natural_molar_mass(92), WithinRel(238.029, 1e-5));
}

TEST_CASE("Radiation lengths are those of the Particle Data Group") {
  auto const [name, grams_per_cm2] = GENERATE(table<std::string, double>(
      {{"G4_H", 63.04}, {"G4_Be", 65.19}, {"G4_Fe", 13.84}, {"G4_Pb", 6.37}, {"G4_WATER", 36.08}}));
  Material const material = predefined(name);
  CHECK_THAT(material.radiation_length * material.density, WithinRel(grams_per_cm2, 1e-3));
}

TEST_CASE("Every predefined material is complete") {
  auto const names = nist_material_names();
  CHECK(std::set(names.begin(), names.end()).size() == 309);
  for (std::string const& name : names) {
    CAPTURE(name);
    Material const material = predefined(name);
    double total = 0;
    for (Constituent const& part : material.constituents) total += part.mass_fraction;
    CHECK_THAT(total, WithinAbs(1, 1e-12));
    CHECK(material.radiation_length > 0);
    CHECK(material.mean_excitation > 19 * units::ev);
    CHECK(material.mean_excitation < 1000 * units::ev);
    CHECK(material.density_effect.x0 < material.density_effect.x1);
    CHECK(std::isfinite(material.density_effect.a));
  }
  CHECK_FALSE(nist_material("WATER"));
  CHECK(predefined("G4_NYLON-6/6").name == "G4_NYLON-6-6");
}

TEST_CASE("Repeated elements merge, absent ones go, and fractions are normalised") {
  Constituent const deuterium{1, 2.014, 1};
  Material const material = make_material(
      {"mix", 1, {natural(8, 2), natural(1, 1), natural(6, 0), deuterium, natural(8, 4)}});
  REQUIRE(material.constituents.size() == 3);
  CHECK(material.constituents[0].z == 8);
  CHECK(material.constituents[0].mass_fraction == 0.75);
  CHECK(material.constituents[2].molar_mass == deuterium.molar_mass);
}

TEST_CASE("A compound's excitation energy follows Bragg's rule") {
  Material const water = predefined("G4_WATER");
  Material const copy = make_material({"copy", 1, water.constituents});
  double const expected = std::pow(19.2, 0.2) * std::pow(95, 0.8) * units::ev;
  CHECK_THAT(copy.mean_excitation, WithinRel(expected, 1e-12));
  CHECK_THAT(water.mean_excitation, WithinRel(78 * units::ev, 1e-12));
}

TEST_CASE("The density effect of copper is Sternheimer's") {
  DensityEffect const delta = predefined("G4_Cu").density_effect;
  CHECK_THAT(delta.c, WithinAbs(4.4190, 1e-9));
  CHECK_THAT(delta(delta.x0), WithinAbs(0.08, 1e-3));
  CHECK_THAT(delta(delta.x0 - 1), WithinRel(0.0008, 1e-9));
  CHECK_THAT(delta(5), WithinAbs(5 * two_ln10 - 4.4190, 1e-9));
}

TEST_CASE("An element's fit is scaled to a nearby density, but not to a distant one") {
  DensityEffect const usual = predefined("G4_Cu").density_effect;
  DensityEffect const half = make_material(pure(29, 4.48)).density_effect;
  for (double const x : {-1.0, 1.0, 4.0}) {
    CHECK_THAT(half(x + std::log10(2) / 2), WithinRel(usual(x), 1e-9));
  }

  Material const foam = make_material(pure(29, 1));
  double const plasma_energy = 28.816 * std::sqrt(29 / 63.546) * units::ev;
  CHECK_THAT(foam.density_effect.c,
             WithinAbs(1 + 2 * std::log(322 * units::ev / plasma_energy), 1e-4));
  CHECK(foam.density_effect.m == 3);
  CHECK_THAT(foam.density_effect(foam.density_effect.x0), WithinAbs(0, 1e-12));
}

TEST_CASE("A given excitation energy shifts the density effect") {
  MaterialRecipe recipe = pure(29, 8.96);
  DensityEffect const usual = make_material(recipe).density_effect;
  recipe.mean_excitation = 3220 * units::ev;
  Material const material = make_material(recipe);
  CHECK(material.mean_excitation == recipe.mean_excitation);
  CHECK_THAT(material.density_effect(2), WithinRel(usual(1), 1e-9));
}

TEST_CASE("A material of no stated phase is a gas up to 10 mg/cm^3") {
  CHECK(make_material(pure(29, 0.010)).density_effect.x1 == 4);
  CHECK(make_material(pure(29, 0.011)).density_effect.x1 == 3);
}

TEST_CASE("Pressure and temperature matter in a gas only") {
  auto const change_in_c = [](MaterialRecipe recipe) {
    double const before = make_material(recipe).density_effect.c;
    recipe.pressure *= 6;
    recipe.temperature *= 2;
    return make_material(recipe).density_effect.c - before;
  };
  CHECK_THAT(change_in_c(pure(18, 1.7e-3)), WithinAbs(-std::log(3), 1e-12));
  CHECK(change_in_c(pure(18, 1.4)) == 0);
}

}  // namespace
}  // namespace fluence::transport
