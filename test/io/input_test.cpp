#include "io/input.hpp"

#include "core/units.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {

using io::Dimension;
using io::parse_quantity;
using io::Section;

TEST_CASE("Quantities come out in cm, MeV, tesla and radians") {
  using Values = std::vector<double>;
  CHECK(parse_quantity("10 GeV", Dimension::energy) == Values{1e4});
  CHECK(parse_quantity("1e3MeV", Dimension::energy) == Values{1e3});
  CHECK(parse_quantity(" -1, 0,\t2.  m ", Dimension::length) == Values{-100, 0, 200});
  CHECK(parse_quantity("1 µm", Dimension::length) == Values{1e-4});
  CHECK(parse_quantity("10 kG", Dimension::magnetic_field) == Values{1});
  CHECK(parse_quantity("180 degrees", Dimension::angle) == Values{pi});
}

TEST_CASE("A doubtful quantity is refused") {
  auto const [text, cause] =
      GENERATE(table<char const*, char const*>({{"10", "no unit"},
                                                {"10 meV", "unknown unit, 'meV'"},
                                                {"10 cm", "unit of length"},
                                                {"GeV", "no number"},
                                                {"1,5 GeV", "'1,5'"},
                                                {"nan GeV", "'nan'"},
                                                {"1e305 TeV", "too large"}}));
  CHECK_THROWS_WITH(parse_quantity(text, Dimension::energy), mentions(cause));
}

TEST_CASE("Overrides replace keys, and the text as run holds them and the defaults") {
  Scratch const scratch;
  auto const file = scratch.write("in.toml", "\xEF\xBB\xBF[a]\r\nkept = 1\r\nchanged = 2\r\n");
  Section const input = Section::load(
      file, {"a.changed=1e3", "a.energy=2 keV", "b.way=[0,3,4]", "b.word=it's \"x\""});
  CHECK(input.section("a").flag("added", true));

  Section const again = Section::load(scratch.write("again.toml", input.text()), {});
  Section const a = again.section("a");
  CHECK(a.integer("kept", 0, 9, 0) == 1);
  CHECK(a.integer("changed", 0, 9999, 0) == 1000);
  CHECK(a.quantity("energy", Dimension::energy) == 0.002);
  CHECK(a.flag("added", false));
  CHECK_THAT(again.section("b").direction("way", "").z, WithinRel(0.8, 1e-15));
  CHECK(again.section("b").is("word", "it's \"x\""));
}

TEST_CASE("A fault is placed on its line, or on its override") {
  Scratch const scratch;
  auto const file = scratch.write("in.toml", "# title\n[a]\ncount = 1.5\n");
  Section const a = Section::load(file, {"a.flag=maybe"}).section("a");
  CHECK_THROWS_WITH(a.integer("count", 0, 9, 0),
                    mentions("in.toml:3: a.count = 1.5 is not a whole number"));
  CHECK_THROWS_WITH(a.quantity("size", Dimension::length),
                    mentions("in.toml:2: a.size is missing"));
  CHECK_THROWS_WITH(a.flag("flag", true), mentions("--set a.flag=maybe: a.flag"));
  CHECK_THROWS_WITH(a.allow({"flag", "counts"}),
                    mentions("in.toml:3: unknown key 'a.count'; did you mean 'counts'?"));
  CHECK_THROWS_WITH(a.section("count"), mentions("is not a table"));
  CHECK_THROWS_WITH(Section::load(file, {"a.count"}), mentions("section.key=value"));
}

}  // namespace fluence::test
