#include <algorithm>

#include "sample.hpp"
#include "transport/solid/host_solid.hpp"

namespace fluence::test {
namespace {

using transport::Detector;
using transport::Material;

Detector read_input(std::string const& name) {
  return transport::read_gdml(source_path("inputs/transport/" + name + ".gdml"));
}

Detector read_reference(std::string const& name) {
  return transport::read_gdml(reference_path("geometry/" + name + ".gdml"));
}

/// A copy of a volume with no daughters.
struct Leaf {
  transport::Volume const* volume = nullptr;
  Vec3 centre;
};

/// The leaves of a hierarchy with no rotations, in the order of their placements.
std::vector<Leaf> leaves_of(Detector const& detector, Leaf const& top) {
  if (top.volume->daughters.empty()) return {top};
  std::vector<Leaf> leaves;
  for (transport::Daughter const& daughter : top.volume->daughters) {
    std::ranges::move(leaves_of(detector, {&detector.volumes[daughter.volume],
                                           top.centre + daughter.transform.origin}),
                      std::back_inserter(leaves));
  }
  return leaves;
}

/// The leaves, and then the world.
std::vector<Leaf> parts_of(Detector const& detector) {
  Leaf const world{&detector.volumes.back(), {}};
  std::vector<Leaf> parts = leaves_of(detector, world);
  parts.push_back(world);
  return parts;
}

double height_at_centre(transport::Solid const& solid) {
  return transport::HostSolid(solid).height({});
}

TEST_CASE("The project's detectors load") {
  Detector const calorimeter = read_input("testem3");
  CHECK(calorimeter.volumes.size() == 4);
  std::vector<Leaf> const parts = parts_of(calorimeter);
  REQUIRE(parts.size() == 101);
  CHECK(parts[0].volume->name == "lead");
  check_near(parts[0].centre, {-20 + 0.23 / 2, 0, 0});
  check_near(parts[99].centre, {20 - 0.57 / 2, 0, 0});

  CHECK(read_input("simple-cms").materials.size() == 6);
  CHECK(read_input("steel-block").materials.at(0).name == "G4_STAINLESS-STEEL");
  check_near(read_input("gold-foil").volumes.at(0).solid.extent().high, {5, 5, 19.296e-4 / 2});
}

TEST_CASE("The project's detectors are those of the reference cases", "[reference]") {
  auto const [input, reference] =
      GENERATE(table<std::string, std::string>({{"testem3", "testem3-flat"},
                                                {"testem3", "testem3"},
                                                {"simple-cms", "simple-cms"},
                                                {"steel-block", "testem15"}}));
  Detector const ours = read_input(input);
  Detector const theirs = read_reference(reference);
  std::vector<Leaf> const our_parts = parts_of(ours);
  std::vector<Leaf> const their_parts = parts_of(theirs);
  REQUIRE(our_parts.size() == their_parts.size());
  for (std::size_t i = 0; i < our_parts.size(); ++i) {
    CAPTURE(reference, i);
    transport::Volume const& a = *our_parts[i].volume;
    transport::Volume const& b = *their_parts[i].volume;
    check_near(our_parts[i].centre, their_parts[i].centre);
    CHECK(a.solid.body().kind == b.solid.body().kind);
    check_near(a.solid.extent().high, b.solid.extent().high);
    CHECK_THAT(height_at_centre(a.solid), WithinRel(height_at_centre(b.solid), 1e-12));
    Material const& x = ours.materials.at(a.material.value());
    Material const& y = theirs.materials.at(b.material.value());
    CHECK_THAT(x.density, WithinRel(y.density, 1e-12));
    CHECK_THAT(x.radiation_length, WithinRel(y.radiation_length, 1e-4));
    CHECK_THAT(x.mean_excitation, WithinRel(y.mean_excitation, 1e-4));
  }
}

TEST_CASE("Reference detectors load", "[reference]") {
  CHECK(read_reference("testem3-flat").volumes.size() == 101);
  CHECK(read_reference("testem3").volumes.front().cuts.electron == 0.7 / 10);
  CHECK(read_reference("testem15").volumes.front().cuts.photon == 0.1);
  CHECK(read_reference("four-levels").volumes.back().daughters.size() == 8);
  CHECK(read_reference("multi-level").volumes.back().name == "World");
  CHECK(read_reference("field-layers").volumes.back().daughters.size() == 5);
  CHECK(read_reference("lar-sphere").materials.size() == 2);
  CHECK(read_reference("two-boxes").materials.empty());
  CHECK(read_reference("lhcb-calorimeters").volumes.size() == 130);
  CHECK_THAT(read_reference("solids").warnings.at(0), mentions("solids.gdml:73: "));
}

/// The materials that Geant4 made of the file NAME.gdml. Each has its own density.
std::vector<Row> geant4_materials(std::string const& name) {
  std::vector<Row> rows = read_csv(source_path("validation/reference/geant4/materials.csv"));
  std::erase_if(rows, [&](Row const& row) { return row.text("source") != name + ".gdml"; });
  REQUIRE_FALSE(rows.empty());
  return rows;
}

void check_materials(Detector const& detector, std::vector<Row> const& rows,
                     double share_tolerance = 1e-6) {
  std::vector<Material> const& materials = detector.materials;
  for (Row const& row : rows) {
    CAPTURE(row.text("source"), row.text("material"));
    auto const material = std::ranges::find_if(materials, [&](Material const& each) {
      return std::abs(each.density / row.number("density_g_cm3") - 1) < 1e-5;
    });
    REQUIRE(material != materials.end());
    auto const agrees_with = [&](char const* column) {
      return WithinRel(row.number(column), 1e-5);
    };
    CHECK_THAT(material->mean_excitation / units::ev, agrees_with("mean_excitation_eV"));
    CHECK_THAT(material->electron_density, agrees_with("electron_density_per_cm3"));
    CHECK_THAT(material->radiation_length, agrees_with("radiation_length_cm"));
    CHECK_THAT(material->density_effect.c, agrees_with("sternheimer_C"));
    CHECK_THAT(material->density_effect.x0, agrees_with("sternheimer_x0"));
    REQUIRE(material->constituents.size() == row.numbers("element_Z").size());
    for (std::size_t i = 0; i < material->constituents.size(); ++i) {
      auto const& [z, molar_mass, mass_fraction] = material->constituents[i];
      CHECK(z == row.numbers("element_Z")[i]);
      CHECK_THAT(molar_mass, WithinRel(row.numbers("element_A_g_mol")[i], 1e-6));
      CHECK_THAT(mass_fraction,
                 WithinRel(row.numbers("element_mass_fraction")[i], share_tolerance));
    }
  }
}

TEST_CASE("The detectors of the validation have the materials of Geant4's runs") {
  for (std::string const foil : {"foil-al-100um", "foil-al-1mm", "foil-au-10um", "foil-au-19um"}) {
    auto const file = source_path("validation/detectors/" + foil + ".gdml");
    check_materials(transport::read_gdml(file), geant4_materials(foil));
  }
  check_materials(read_input("testem3"), geant4_materials("testem3-flat"));
  // G4_C has another density effect than carbon from a file, but no shower reaches that cylinder.
  std::vector<Row> cms = geant4_materials("simple-cms");
  std::erase_if(cms, [](Row const& row) { return row.text("material") == "C"; });
  check_materials(read_input("simple-cms"), cms);
  // The mass fractions of the predefined steel have four decimals.
  check_materials(read_input("steel-block"), geant4_materials("testem15"), 2e-4);
}

TEST_CASE("The materials of the reference detectors are those of Geant4", "[reference]") {
  std::string const name = GENERATE("simple-cms", "testem15", "testem3-flat");
  Detector const detector = read_reference(name);
  CHECK(detector.materials.size() == geant4_materials(name).size());
  check_materials(detector, geant4_materials(name));
}

}  // namespace
}  // namespace fluence::test
