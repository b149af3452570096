#include "sample.hpp"

namespace fluence::test {
namespace {

TEST_CASE("Missing files and broken XML are refused") {
  CHECK_THROWS_WITH(transport::read_gdml(Scratch().path() / "none.gdml"),
                    mentions("none.gdml: cannot open"));
  check_text_refused("", 1, "broken XML");
  check_text_refused("<html/>", 1, "the root element is not <gdml>");
  check_text_refused("<gdml/>\n<gdml/>", 2, "broken XML");
  check_refused({.solids = "<orb name='o' r='1'>"}, 4, "broken XML");
  check_refused({.solids = "<orb name='o' r=1/>"}, 4, "broken XML");
  check_refused({.solids = "<orb name='o' r='1' r='2'/>"}, 4, "the attribute 'r' is given twice");
}

TEST_CASE("Line numbers survive a byte-order mark, CRLF and Latin-1") {
  check_text_refused("\xEF\xBB\xBF<gdml>\r\n<!-- \xB5m -->\r\n<solid/>\r\n</gdml>", 3,
                     "did you mean 'solids'?");
}

TEST_CASE("The world is that of the only setup, or of the default one") {
  std::string const other = "<setup name='test'><world ref='a'/></setup>";
  Sample sample{.volumes = volume("a")};
  sample.setup = other + sample.setup;
  CHECK(sample.read().volumes.back().name == "world");
  sample.setup = other;
  CHECK(sample.read().volumes.back().name == "a");

  check_refused({.setup = other + other}, 8, "there are several setups");
  check_refused({.setup = ""}, 1, "there is no <setup>");
  check_refused({.setup = "<setup name='s'/>"}, 8, "setup 's': it has no <world>");
  check_refused({.setup = "<setup name='s'><world ref='World'/></setup>"}, 8,
                "the volume 'World' is not defined; did you mean 'world'?");
}

TEST_CASE("Unsupported geometry is refused by name and line") {
  check_refused({.volumes = "<assembly name='set'/>"}, 5, "assembly 'set': <assembly> is not");
  for (std::string const tag : {"replicavol", "divisionvol", "paramvol", "loop"}) {
    check_refused({.world = "<" + tag + "/>"}, 6, "volume 'world': <" + tag + "> is not supported");
  }
  check_refused({.world = "<physvol><file name='arm.gdml'/></physvol>"}, 6,
                "file 'arm.gdml': <file> is not supported");
  check_refused({.world = "<physVol/>"}, 6, "did you mean 'physvol'?");
}

TEST_CASE("Entities are refused where they are used") {
  std::string const doctype = "<!DOCTYPE gdml [<!ENTITY more SYSTEM 'more.xml'>]>";
  check_text_refused(doctype + Sample{.world = "\n\n&more;"}.text(), 8,
                     "the entity '&more;' is not supported");
  check_refused({.solids = "<orb name='o' r='&size;'/>"}, 4, "the entity '&size;'");
  CHECK(read_text(doctype + Sample{}.text()).volumes.size() == 1);
}

TEST_CASE("Optical and auxiliary data are ignored") {
  Sample const sample{
      .define = "<matrix name='index' coldim='2' values='2*eV 1.33'/>",
      .materials =
          "<material name='m' Z='6'><property name='RINDEX' ref='index'/><D value='2'/>"
          "<atom value='12'/></material>",
      .solids = "<opticalsurface name='mirror' model='glisur' value='1'/>",
      .volumes = "<skinsurface name='s' surfaceproperty='mirror'/><bordersurface name='b'/>",
      .world = "<materialref ref='m'/><auxiliary auxtype='SensDet' auxvalue='x'/>",
      .userinfo = "<auxiliary auxtype='Author' auxvalue='R&amp;D; others'/>"};
  CHECK(sample.read().materials.at(0).name == "m");
}

}  // namespace
}  // namespace fluence::test
