#include "sample.hpp"

namespace fluence::test {
namespace {

Sample filled(std::string const& materials, std::string const& name = "m") {
  return {.materials = materials, .world = "<materialref ref='" + name + "'/>"};
}

transport::Material material_of(Sample const& sample) { return sample.read().materials.at(0); }

/// A material named "m" with a density of 2 g/cm3.
std::string mixture(std::string const& content) {
  return "<material name='m'><D value='2'/>" + content + "</material>";
}

TEST_CASE("An element's molar mass is the mean over its isotopes") {
  transport::Material const boron = material_of(filled(
      "<isotope name='B10' Z='5' N='10'><atom value='10'/></isotope>"
      "<isotope name='B11' Z='5' N='11'><atom unit='g/mole' value='11'/></isotope>"
      "<element name='B'><fraction n='90' ref='B10'/><fraction n='10' ref='B11'/></element>" +
      mixture("<fraction n='1' ref='B'/>")));
  CHECK(boron.constituents.at(0).z == 5);
  CHECK_THAT(boron.constituents.at(0).molar_mass, WithinRel(10.1, 1e-12));
}

TEST_CASE("A composite counts atoms") {
  transport::Material const water =
      material_of(filled("<element name='hydrogen' Z='1'><atom value='1'/></element>"
                         "<element name='oxygen' formula='O' Z='8'><atom value='16'/></element>" +
                         mixture("<composite n='2' ref='hydrogen'/><composite n='1' ref='O'/>")));
  CHECK_THAT(water.constituents.at(0).mass_fraction, WithinRel(1.0 / 9, 1e-12));
  CHECK_THAT(water.constituents.at(1).mass_fraction, WithinRel(8.0 / 9, 1e-12));
}

// The expected values are those of Geant4 11.4, which read the same GDML.
TEST_CASE("Mixtures and materials given by Z are those of Geant4") {
  transport::Material const wet =
      material_of(filled(mixture("<fraction n='0.25' ref='G4_WATER'/><fraction n='0.5' "
                                 "ref='Pb'/><fraction n='0.25' ref='O'/>")));
  REQUIRE(wet.constituents.size() == 3);
  CHECK_THAT(wet.constituents[1].mass_fraction, WithinRel(0.47202538, 1e-4));
  CHECK_THAT(wet.electron_density, WithinRel(5.5600755e23, 1e-4));

  transport::Material const heavy = material_of(
      filled("<material name='m' Z='1'><D value='0.16'/><atom value='2.014'/></material>"));
  CHECK_THAT(heavy.electron_density, WithinRel(9.5595155e22, 1e-4));
}

TEST_CASE("Properties may be given in place or by reference, in any unit") {
  transport::Material const direct = material_of(
      filled("<material name='m' state='gas'><D value='1.8' unit='mg/cm3'/><T value='200'/>"
             "<P value='2' unit='atm'/><MEE value='150'/><fraction n='1' ref='Ar'/></material>"));
  transport::Material const referred = material_of(filled(
      "<define><quantity name='d' value='1.8' unit='kg/m3'/><quantity name='t' value='200' "
      "unit='K'/>"
      "<quantity name='p' value='2.0265' unit='bar'/><quantity name='i' value='0.15' unit='keV'/>"
      "</define><material name='m' state='gas'><Dref ref='d'/><Tref ref='t'/><Pref ref='p'/>"
      "<MEEref ref='i'/><fraction n='1' ref='Ar'/></material>"));
  transport::Material const expected = transport::make_material(
      {"m", 1.8e-3, direct.constituents, transport::MatterState::gas, 200, 202650, 150e-6});
  for (transport::Material const& gas : {direct, referred}) {
    CHECK_THAT(gas.density, WithinRel(1.8e-3, 1e-12));
    CHECK_THAT(gas.mean_excitation, WithinRel(150e-6, 1e-12));
    CHECK_THAT(gas.density_effect.c, WithinRel(expected.density_effect.c, 1e-12));
    CHECK_THAT(gas.density_effect.x0, WithinRel(expected.density_effect.x0, 1e-12));
  }
}

TEST_CASE("A NIST name needs no definition, but a definition wins") {
  CHECK_THAT(material_of(filled("", "G4_Pb")).density, WithinRel(11.35, 1e-12));
  CHECK(material_of(filled("", "G4_Pb0x55d0c8a0")).name == "G4_Pb");
  std::string const foam =
      "<material name='G4_Pb'><D value='3'/><fraction n='1' ref='Pb'/></material>";
  CHECK_THAT(material_of(filled(foam, "G4_Pb")).density, WithinRel(3.0, 1e-12));
}

TEST_CASE("Only materials in the world are kept, and addresses tell them apart") {
  transport::Detector const detector =
      Sample{.materials =
                 "<material name='m0x1' Z='6'><D value='1'/><atom value='12'/></material>"
                 "<material name='m0x2' Z='6'><D value='2'/><atom value='12'/></material>"
                 "<material name='Fm' Z='100'><D value='9'/><atom value='257'/></material>",
             .volumes = volume("unused", "<materialref ref='Fm'/>") + volume("empty") +
                        volume("a", "<materialref ref='m0x2'/>") +
                        volume("b", "<materialref ref='m0x1'/>"),
             .world = "<materialref ref='m0x2'/>" + physvol("empty") + physvol("a") + physvol("b")}
          .read();
  REQUIRE(detector.materials.size() == 2);
  CHECK(detector.materials[0].name == "m");
  CHECK_THAT(detector.materials[0].density, WithinRel(2.0, 1e-12));
  CHECK(!detector.volumes.at(0).material);
  CHECK(detector.volumes.at(2).material == 1U);
  CHECK(detector.volumes.at(3).material == 0U);
}

TEST_CASE("An element with no mass is the natural one, and an isotope has that of its nucleons") {
  auto const molar_mass = [](std::string const& element) {
    return material_of(filled(element + mixture("<fraction n='1' ref='e'/>")))
        .constituents.at(0)
        .molar_mass;
  };
  CHECK_THAT(molar_mass("<element name='e' Z='14'/>"), WithinRel(28.085, 1e-4));
  CHECK_THAT(
      molar_mass(
          "<isotope name='d' Z='1' N='2'/><element name='e'><fraction n='1' ref='d'/></element>"),
      WithinRel(2.0141, 1e-4));
}

TEST_CASE("An element with an effective Z keeps its electrons") {
  Sample const air = filled("<element name='e' Z='7.3'><atom value='14.6'/></element>" +
                            mixture("<fraction n='1' ref='e'/>"));
  CHECK(material_of(air).constituents.at(0).z == 7);
  CHECK_THAT(material_of(air).electron_density, WithinRel(6.02214076e23, 1e-9));
  check_warned(air, 3, "Z = 7.3 is taken as Z = 7");
}

TEST_CASE("Water is the same in each way that Geant4 or ROOT takes it") {
  std::string const atoms = "<composite n='2' ref='H'/><composite n='1' ref='O'/>";
  transport::Material const clean = material_of(filled(mixture(atoms)));
  for (std::string const& text :
       {mixture("<fraction n='11.18984' ref='H'/><fraction n='88.81016' ref='O'/>"),
        mixture("<T value='0'/><P value='0'/><MEE value='-1'/>" + atoms),
        "<material name='m' state='LIQUID'><d value='2'/>" + atoms + "</material>",
        "<material name='m' state='wet'><D value='5'/><D value='2'/>" + atoms + "</material>",
        "<material name='h' Z='1'><D value='1'/></material>" +
            mixture("<composite n='2' ref='h'/><composite n='1' ref='O'/>")}) {
    CAPTURE(text);
    transport::Material const water = material_of(filled(text));
    CHECK_THAT(water.electron_density, WithinRel(clean.electron_density, 1e-5));
    CHECK_THAT(water.mean_excitation, WithinRel(clean.mean_excitation, 1e-5));
    CHECK_THAT(water.density_effect.c, WithinRel(clean.density_effect.c, 1e-5));
  }
  CHECK(material_of(filled("", "g4_water")).name == "G4_WATER");
}

TEST_CASE("A mixture of nothing, as ROOT writes it, and a material with no density are vacuums") {
  for (char const* const text :
       {"<element name='e'><atom value='1e-16'/></element>"
        "<material name='m'><D value='1e-16'/><fraction n='1' ref='e'/></material>",
        "<material name='m' Z='1'/>"}) {
    CHECK(material_of(filled(text)).density <= 1e-16);
  }
  check_warned(filled("<material name='m' Z='1'/>"), 3, "it has no density");
}

TEST_CASE("Bad materials are refused") {
  check_refused(filled("", "G4_WATTER"), 6,
                "the material 'G4_WATTER' is not defined; did you mean 'G4_WATER'?");
  check_refused(filled(mixture("<fraction n='1' ref='Xx'/>")), 3,
                "fraction in material 'm': the element or material 'Xx' is not defined");
  check_refused(filled(mixture("<fraction n='1' ref='m'/>")), 3, "'m' is not defined");
  check_refused(filled(mixture("")), 3, "material 'm': it has no content");
  check_refused(filled(mixture("<fraction n='0' ref='H'/>")), 3, "its components sum to 0");
  check_refused(filled(mixture("<fraction n='70' ref='H'/>")), 3, "from 0 to 1");
  check_refused(filled(mixture("<composite n='-1' ref='H'/>")), 3, "n is negative");
  check_refused(filled(mixture("<fraction n='1' ref='H'/><composite n='1' ref='O'/>")), 3,
                "cannot mix");
  check_refused(filled(mixture("<MEE value='1' unit='K'/>")), 3, "not a unit of energy");
  std::string const iron = "<fraction n='1' ref='Fe'/>";
  check_refused(filled(mixture("<MEE value='286*eV'/>" + iron)), 3, "is 0.000286 eV");
  check_refused(
      filled("<element name='Fe' Z='26'><atom value='56*g/mole'/></element>" + mixture(iron)), 3,
      "with its unit once");
  check_refused(filled("<material name='m' stat='gas'/>"), 3, "did you mean 'state'?");
  check_refused(filled("<material name='m' state='gas'><D value='1'/><T value='1e300'/>"
                       "<P value='1e-300'/>" +
                       iron + "</material>"),
                3, "is out of range");
  check_refused(filled("<material name='m'><D value='-1'/></material>"), 3, "negative");
  check_refused(filled("<material name='m'><D value='2*g/cm3'/></material>"), 3, "its unit once");
  check_refused(filled("<define><quantity name='q' value='1' unit='cm'/></define>"
                       "<material name='m'><Dref ref='q'/></material>"),
                3, "'q' does not have a unit of density");
  check_refused(
      filled("<isotope name='a' Z='1'><atom value='1'/></isotope>"
             "<isotope name='b' Z='2'><atom value='4'/></isotope>"
             "<element name='e'><fraction n='1' ref='a'/><fraction n='1' ref='b'/></element>" +
             mixture("<fraction n='1' ref='e'/>")),
      3, "this isotope has Z = 2");
  for (std::string const z : {"0", "99"}) {
    check_refused(filled("<element name='e' Z='" + z + "'><atom value='200'/></element>" +
                         mixture("<fraction n='1' ref='e'/>")),
                  3, "material 'm': it has an element with Z = " + z);
  }
}

}  // namespace
}  // namespace fluence::test
