#include <cstdlib>
#include <regex>

#include "sample.hpp"

// Files as people really save them.
namespace fluence::test {
namespace {

std::string utf16_from_latin1(std::string const& text, bool big_endian) {
  std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (char const c : text) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

std::string replaced(std::string const& text, char const* pattern, char const* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

void gzip(std::filesystem::path const& file) {
  // NOLINTNEXTLINE(bugprone-command-processor): the test writes the command
  REQUIRE(std::system(("gzip '" + file.string() + "'").c_str()) == 0);
}

TEST_CASE("Names and line numbers are the same in any encoding and with any line ends") {
  auto const named = [](std::string const& name) {
    return Sample{.volumes = "<!-- " + name + " -->" + volume(name), .world = physvol(name)}.text();
  };
  std::string const utf8 = named("5\xC2\xB5m");
  std::string const latin1 = named("5\xB5m");
  auto const declared = [](std::string const& encoding) {
    return "<?xml version='1.0' encoding='" + encoding + "'?>";
  };
  for (std::string const& text :
       {utf8, "\xEF\xBB\xBF" + utf8, replaced(utf8, "\n", "\r\n"), replaced(utf8, "\n", "\r"),
        replaced(utf8, " ", "\t "), declared("iso-8859-1") + latin1, declared("latin1") + latin1,
        declared("windows-1252") + latin1, latin1, declared("ISO-8859-1") + utf8,
        utf16_from_latin1(declared("UTF-16") + latin1, false), utf16_from_latin1(latin1, true)}) {
    CAPTURE(text);
    transport::Volume const first = read_text(text).volumes.at(0);
    CHECK(first.name == "5\xC2\xB5m");
    CHECK(first.where.line == 5);
  }
}

TEST_CASE("A file, its entities and its modules may be gzipped, and have spaces in their paths") {
  Scratch const scratch;
  std::filesystem::create_directory(scratch.path() / "my parts");
  gzip(scratch.write("my parts/an orb.xml", utf16_from_latin1("<orb name='o' r='30'/>", false)));
  gzip(scratch.write("my parts/an arm.gdml", Sample{}.text()));
  Sample const sample{
      .solids = "&orb;",
      .volumes = "<volume name='a'><solidref ref='o'/></volume>",
      .world = physvol("a") + "<physvol><file name='my parts/an arm.gdml.gz'/></physvol>"};
  gzip(scratch.write(
      "the main.gdml",
      "<!DOCTYPE gdml [<!ENTITY orb SYSTEM 'my%20parts/an%20orb.xml'>]>" + sample.text()));
  transport::Detector const detector = transport::read_gdml(scratch.path() / "the main.gdml.gz");
  CHECK(detector.volumes.size() == 3);
  check_near(detector.volumes.at(0).solid.extent().high, {3, 3, 3});
}

TEST_CASE("A length is the same however its number and its unit are spelt") {
  for (std::string const attributes :
       {"x='2D+1'", "x='2.d-2*m'", "x='.2D1 * centimetres'", "x='2' unit='centimetre'",
        "x='2e4' unit='\xC2\xB5m'", "x='x1d1*2d0'", "x='2e10*meV/MeV'"}) {
    CAPTURE(attributes);
    Sample const sample{.define = "<constant name='x1d1' value='10'/>",
                        .volumes = volume("a"),
                        .world = physvol("a", "<position " + attributes + "/>")};
    check_near(sample.read().volumes.back().daughters.at(0).transform.origin, {2, 0, 0});
  }
}

TEST_CASE("The case of a unit's prefix is never guessed") {
  auto const water = [](std::string const& attributes) {
    return Sample{.materials = "<material name='m'><D value='1'/><MEE " + attributes +
                               "/><fraction n='1' ref='G4_WATER'/></material>",
                  .world = "<materialref ref='m'/>"};
  };
  for (char const* const attributes : {"value='78e3' unit='meV'", "value='78e-6' unit='MeV'"}) {
    CHECK_THAT(water(attributes).read().materials.at(0).mean_excitation, WithinRel(78e-6, 1e-12));
  }
  check_refused(water("value='78e-6' unit='mev'"), 3, "is not a unit of energy");
  check_unused_fault({.define = "<position name='p' x='1' unit='Mm'/>"}, 2,
                     "is not a unit of length");
}

TEST_CASE("A misspelling gets a suggestion") {
  check_refused({.volumes = volume("crystal"), .world = physvol("cristal")}, 6, "mean 'crystal'?");
  check_refused({.world = "<materialref ref='G4_WATR'/>"}, 6, "mean 'G4_WATER'?");
  check_refused(with_placed("", "cub"), 5, "mean 'cube'?");
  check_refused(with_placed("<spere name='s'/>"), 4, "mean 'sphere'?");
  check_refused(with_placed("<orb name='s' r='1' lunits='m'/>"), 4, "mean 'lunit'?");
  check_refused(with_placed("<orb name='s' r='1' lunit='millimeteer'/>"), 4, "mean 'millimeter'?");
}

}  // namespace
}  // namespace fluence::test
