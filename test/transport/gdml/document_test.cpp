#include "sample.hpp"

namespace fluence::test {
namespace {

TEST_CASE("Missing files and broken XML are refused") {
  CHECK_THROWS_WITH(transport::read_gdml(Scratch().path() / "none.gdml"),
                    mentions("none.gdml: cannot open"));
  check_text_refused("", 1, "broken XML");
  check_text_refused("<html/>", 1, "the root element is not <gdml>");
  check_text_refused("<gdml>\n<solids>", 2, "the file ends within <solids>");
  check_refused({.solids = "<orb name='o' r='1'>"}, 4, "broken XML");
  check_refused({.solids = "<orb name='o' r=1/>"}, 4, "broken XML");
  check_refused({.solids = "<orb name='o' r='1' r='2'/>"}, 4, "duplicate attribute");
}

TEST_CASE("The world is that of the only setup, or of the default one") {
  std::string const other = "<setup name='test'><world ref='a'/></setup>";
  Sample sample{.volumes = volume("a")};
  sample.setup = other + sample.setup;
  CHECK(sample.read().volumes.back().name == "world");
  sample.setup = other;
  CHECK(sample.read().volumes.back().name == "a");

  sample.setup = "<setup name='first'><world ref='world'/></setup>" + other;
  CHECK(sample.read().volumes.back().name == "a");
  check_warned(sample, 8, "the last of several setups");
  check_refused({.setup = ""}, 1, "there is no <setup>");
  check_refused({.setup = "<setup name='s'/>"}, 8, "setup 's': it has no <world>");
  check_refused({.setup = "<setup name='s'><world ref='World'/></setup>"}, 8,
                "the volume 'World' is not defined; did you mean 'world'?");
}

TEST_CASE("What Geant4 ignores is a warning, unless it is a misspelling") {
  Sample const sample{.volumes = volume("a", "<colorref ref='red'/>"),
                      .world = physvol("a", "<rotation z='pi/2' aunit='deg'/>")};
  transport::Detector const detector = sample.read();
  check_near(detector.volumes.back().daughters.at(0).transform.x_axis, {0, -1, 0});
  REQUIRE(detector.warnings.size() == 2);
  CHECK_THAT(detector.warnings[0], mentions("sample.gdml:5: colorref in volume 'a'"));
  CHECK_THAT(detector.warnings[1], mentions("sample.gdml:6: ") && mentions("did you mean 'unit'?"));
  check_refused({.world = "<physvl/>"}, 6, "did you mean 'physvol'?");

  Sample noisy;
  for (int i = 0; i < 100; ++i) noisy.world += "<visref/>";
  CHECK(noisy.read().warnings.size() == 21);
  noisy.world += "<materialref ref='G4_Pb'/><materialref ref='G4_AIR'/>";
  check_warned(noisy, 6, "it replaces the <materialref> on line 6");
}

TEST_CASE("What looks as if it had an effect, and has none in Geant4, is a warning") {
  auto const check = [](Sample const& sample, std::string const& message) {
    std::vector<std::string> const warnings = sample.read().warnings;
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], mentions(message));
  };
  check({.define = "<constant name='c' value='5' unit='cm'/>"}, "unknown attribute 'unit'");
  check({.materials = "<material name='m'><D value='1'/><fraction n='0.5' ref='H'/></material>"},
        "its fractions sum to 0.5");
  check({.volumes = volume("a"),
         .world =
             "<replicavol number='2'><volumeref ref='a'/><replicate_along_axis><position "
             "x='1'/><direction x='1'/><width value='0.5'/></replicate_along_axis></replicavol>"},
        "its position and rotation are ignored");
}

TEST_CASE("An element may have the properties that the schema gives it") {
  Sample const sample{.materials =
                          "<element name='e' Z='1' N='1'><RL value='1'/><T value='1'/>"
                          "<D value='1'/><atom value='1'/></element>"};
  CHECK(sample.read().warnings.empty());
}

TEST_CASE("An extended schema may rename the root") {
  std::string text = Sample{}.text();
  text.insert(text.rfind('>'), "_extension").insert(text.find('>'), "_extension");
  CHECK(read_text(text).volumes.size() == 1);
}

TEST_CASE("Entities expand in attributes, in content and in each other") {
  Scratch const scratch;
  std::filesystem::create_directory(scratch.path() / "parts");
  scratch.write("parts/more.ent", "<!ENTITY orb SYSTEM 'orb.xml'><!ENTITY size '7'>");
  scratch.write("parts/orb.xml", "<?xml version='1.0'?>\n<!-- &no; -->\n<orb name='o' r='&two;'/>");
  Sample const sample{.solids = "&orb;",
                      .volumes = "<volume name='a'><solidref ref='o'/></volume>",
                      .world = physvol("a")};
  auto const read = [&](std::string const& size) {
    return transport::read_gdml(scratch.write(
        "main.gdml",
        "<!DOCTYPE gdml [<!-- ]> --><!ENTITY size '" + size +
            "'><!ENTITY two \"2*&size;\"><!ENTITY % more SYSTEM 'parts/more.ent'>%more;]>" +
            sample.text()));
  };
  transport::Detector const detector = read("5");
  check_near(detector.volumes[0].solid.extent().high, {1, 1, 1});
  CHECK(detector.volumes[0].where.line == 5);
  CHECK(detector.files.size() == 3);
  CHECK_THROWS_WITH(read("-5"), mentions("orb.xml:3: orb 'o'"));
}

TEST_CASE("Bad entities are refused") {
  auto const check = [](std::string const& declarations, int line, std::string const& message) {
    check_text_refused("<!DOCTYPE gdml [" + declarations + "]>" + Sample{.world = "&e0;"}.text(),
                       line, message);
  };
  auto const chain = [](int length, std::string const& last, int uses) {
    std::string text = "<!ENTITY e" + std::to_string(length) + " '" + last + "'>";
    for (int i = 0; i < length; ++i) {
      text += "<!ENTITY e" + std::to_string(i) + " '";
      for (int use = 0; use < uses; ++use) text += "&e" + std::to_string(i + 1) + ";";
      text += "'>";
    }
    return text;
  };
  check("<!ENTITY e1 ''>", 6, "the entity '&e0;' is not defined; did you mean '&e1;'?");
  check("<!ENTITY e0>", 1, "broken XML");
  check("<!ENTITY e0 SYSTEM 'none.xml'>", 6, "there is no file 'none.xml'");
  check("<!ENTITY e0 SYSTEM 'https://example.invalid/a.xml'>", 6, "is a URL");
  check(chain(3, "&e0;", 1), 6, "recursive entity reference");
  check(chain(30000, "", 1), 1, "over 1000 entities use others");
  check(chain(12, std::string(100, ' '), 10), 6, "entities repeat over 16 MB");

  // With a parameter entity, XML no longer asks that entities be declared.
  std::string const doctype = "<!DOCTYPE gdml [<!ENTITY % p ''>%p;<!ENTITY a '1&b;'>]>";
  for (char const* const world :
       {"&b;", "<auxiliary auxvalue='&b;'/>", "<auxiliary auxvalue='&a;'/>"}) {
    check_text_refused(doctype + Sample{.world = world}.text(), 6, "'&b;' is not defined");
  }
}

TEST_CASE("A file of an entity may be large, and keeps its own line numbers") {
  Scratch const scratch;
  std::string const padding = std::string(70000, '\n') + std::string(20'000'000, ' ');
  auto const read = [&](std::string const& part, std::string const& uses) {
    scratch.write("part.xml", part);
    return transport::read_gdml(scratch.write(
        "main.gdml", "<!DOCTYPE gdml SYSTEM 'absent.dtd' [<!ENTITY e SYSTEM 'file://" +
                         (scratch.path() / "part.xml").string() + "'>]>" +
                         Sample{.volumes = uses, .world = physvol("a")}.text()));
  };
  CHECK(read(padding + volume("a"), "&e;").volumes.at(0).where.line == 70001);
  CHECK_THROWS_WITH(read(padding, "&e;&e;"), mentions("entities repeat over 16 MB"));
  CHECK_THROWS_WITH(read("\n<volume>\n</solids>", "&e;"), mentions("part.xml:3: broken XML"));
  CHECK_THROWS_WITH(read("&e;", "&e;"), mentions("part.xml:1: broken XML: recursive"));
}

TEST_CASE("A module is read once, with names of its own") {
  Scratch const scratch;
  std::filesystem::create_directory(scratch.path() / "parts");
  auto const module = [](std::string const& attributes) {
    return "<physvol><file " + attributes + "/></physvol>";
  };
  std::string const metal = "<material name='m' Z='26'><D value='8'/><atom value='56'/></material>";
  std::string const filled = "<materialref ref='m'/>";
  Sample inner{.define = "<constant name='r' value='30'/>",
               .materials = metal,
               .solids = "<orb name='o' r='r'/>",
               .volumes = "<volume name='a'><solidref ref='o'/>" + filled + "</volume>",
               .world = physvol("a")};
  Sample const outer{.define = "<constant name='r' value='1'/><constant name='q' value='1'/>",
                     .materials = metal,
                     .volumes = volume("a", filled),
                     .world = module("name='parts/middle.gdml'") + physvol("a") +
                              module("name='parts/inner.gdml' volname='a'")};
  scratch.write("parts/middle.gdml", Sample{.world = module("name='inner.gdml'")}.text());
  auto const read = [&] {
    scratch.write("parts/inner.gdml", inner.text());
    return transport::read_gdml(scratch.write("main.gdml", outer.text()));
  };

  transport::Detector const detector = read();
  CHECK(detector.volumes.size() == 5);
  CHECK(detector.files.size() == 3);
  CHECK(detector.materials.size() == 1);
  CHECK(detector.warnings.empty());
  std::vector<transport::Daughter> const& placed = detector.volumes.back().daughters;
  check_near(detector.solid_of(placed.at(1)).extent().high, {0.05, 0.05, 0.05});
  check_near(detector.solid_of(placed.at(2)).extent().high, {3, 3, 3});

  inner.world = module("name='../main.gdml'");
  CHECK_THROWS_WITH(read(), mentions("inner.gdml:6: ") && mentions("the module contains itself"));
  inner.world = physvol("a");
  inner.solids = "<orb name='o' r='10*q'/>";
  transport::Detector const sharing = read();
  check_near(sharing.solid_of(sharing.volumes.back().daughters.at(2)).extent().high, {1, 1, 1});
  check_refused({.world = module("name='none.gdml'")}, 6, "there is no file 'none.gdml'");
}

TEST_CASE("The oddities of ROOT's and DD4hep's materials are accepted") {
  Sample const sample{
      .materials = R"(<element name="none_elm" N="0"><atom unit="g/mole" value="0"/></element>
          <material name="Vacuum0x55d0c8a0" Z="0"><D type="density" unit="g/cm3" value="0"/>
          <atom type="A" unit="g/mol" value="0"/><NIL unit="cm" value="1e30"/></material>)",
      .world = "<materialref ref='Vacuum0x55d0c8a0'/>"};
  CHECK(sample.read().materials.at(0).constituents.size() == 1);
}

TEST_CASE("Auxiliary data are ignored") {
  Sample const sample{
      .define = "<matrix name='index' coldim='2' values='2*eV 1.33'/>",
      .materials =
          "<material name='m' Z='6'><property name='RINDEX' ref='index'/><D value='2'/>"
          "<atom value='12'/></material>",
      .solids = "<opticalsurface name='mirror' model='glisur' value='1'/>",
      .world = "<materialref ref='m'/><auxiliary auxtype='SensDet' auxvalue='x'/>",
      .userinfo = "<auxiliary auxtype='Author' auxvalue='R&amp;D; others'/>"};
  CHECK(sample.read().materials.at(0).name == "m");
}

}  // namespace
}  // namespace fluence::test
