#include "io/input.hpp"

#include <fmt/format.h>

#include "core/units.hpp"
#include "io/settings.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/gzip.hpp"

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

TEST_CASE("A quantity may be written in many ways") {
  for (char const* text : {"-2GeV", "-2*GeV", "-2 * GeV", "-2D3 MeV", "\u22122\u00A0GeV", "-2\nGeV",
                           "-2 gigaelectronvolts", "-2e9 ElectronVolt"}) {
    CAPTURE(text);
    CHECK(parse_quantity(text, Dimension::energy) == std::vector<double>{-2000});
  }
  for (char const* text : {"1um", "1\u00B5m", "1 \u03BCm", "1 microns", "1 Micrometres"}) {
    CHECK(parse_quantity(text, Dimension::length) == std::vector{1e-4});
  }
  CHECK(parse_quantity("180°", Dimension::angle) == std::vector{pi});
  for (char const* unit : {"meV", "mev", "MEV", "Mev", "MeVs", "millielectronvolt"}) {
    CHECK(!io::find_unit(unit, Dimension::energy));
  }
  CHECK(!io::find_unit("Mm", Dimension::length));
}

TEST_CASE("The numbers of a vector may share a unit, or each have one") {
  for (char const* text :
       {"0 -2 10 mm", "(0, -2, 10)*mm", "0,-2,10 mm", "[0 -2 10] mm", "0 -2 10 * mm",
        "0*m -2*mm 1*cm", "0 m, -2 mm, 1 cm", "0m,-2mm,1cm", "0 -2 mm 1 cm"}) {
    CAPTURE(text);
    CHECK(parse_quantity(text, Dimension::length) == std::vector<double>{0, -0.2, 1});
  }
  CHECK(parse_quantity("2*mm/MeV", Dimension::length_per_energy) == std::vector{0.2});
  CHECK(parse_quantity("2 mm / MeV", Dimension::length_per_energy) == std::vector{0.2});
  CHECK(parse_quantity("2 inches", Dimension::length) == std::vector{5.08});
}

TEST_CASE("A change of prefix is as exact as it can be") {
  using Values = std::vector<double>;
  CHECK(parse_quantity("0.01 0.07 1 keV", Dimension::energy, "keV") == Values{0.01, 0.07, 1});
  CHECK(parse_quantity("9 350 eV", Dimension::temperature, "keV") == Values{0.009, 0.35});
  CHECK(parse_quantity("3 mm", Dimension::length, "cm") == Values{0.3});
  CHECK(parse_quantity("9 ps", Dimension::time, "ns") == Values{0.009});
  CHECK(parse_quantity("2 sh", Dimension::time, "ns") == Values{20});
  CHECK(parse_quantity("1.5GiB", Dimension::memory, "B") == Values{0x1.8p30});
  CHECK_THAT(parse_quantity("11604518 K", Dimension::temperature, "keV")[0], WithinRel(1, 1e-7));
  CHECK_THROWS_WITH(parse_quantity("1 K", Dimension::energy), mentions("unit of temperature"));
}

TEST_CASE("A doubtful quantity is refused") {
  auto const [text, cause] =
      GENERATE(table<char const*, char const*>({{"10", "no unit"},
                                                {"10 meV", "unknown unit, 'meV'"},
                                                {"10 cm", "unit of length"},
                                                {"GeV", "no number"},
                                                {"1,5 GeV", "'1,5'"},
                                                {"nan GeV", "'nan'"},
                                                {"1,000,000 eV", "'1,000,000'"},
                                                {"1.000.000 eV", "'1.000.000'"},
                                                {"2*3 GeV", "'2*3'"},
                                                {"2 * 3 GeV", "product"},
                                                {"1 GeV 2", "no unit"},
                                                {"1 GeV GeV", "no number"},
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

TEST_CASE("Overrides reach into arrays of tables, inline tables and keys with odd names") {
  Scratch const scratch;
  auto const file = scratch.write("in.toml", R"(
    box = { zones = [1, 2], size = "1 cm" }
    "a.b" = { x = 1 }
    lone = { x = 1 }
    [[one]]
    x = 1
    [[two]]
    x = 1
    [[two]]
    x = 2)");
  Section const changed =
      Section::load(file, {"box.zones=[4,1]", "box.zones[1]=5", "\"a.b\".x=3", "side.x+=open",
                           "lone.0.x=4", "one.x=5", "two.0.x=6", "two[1].y=7", "two.2.x=8"});
  Section const input = Section::load(scratch.write("again.toml", changed.text()), {});
  CHECK(input.section("box").numbers("zones", "") == std::vector<double>{4, 5});
  CHECK(input.section("box").is("size", "1 cm"));
  CHECK(input.section("a.b").integer("x", 0, 9) == 3);
  CHECK(input.section("side").is("x+", "open"));
  CHECK(input.sections("lone").at(0).integer("x", 0, 9) == 4);
  CHECK(input.sections("one").at(0).integer("x", 0, 9) == 5);
  CHECK(input.sections("two").at(0).integer("x", 0, 9) == 6);
  CHECK(input.sections("two").at(1).keys() == std::vector<std::string>{"x", "y"});
  CHECK(input.sections("two").at(2).integer("x", 0, 9) == 8);

  CHECK(changed.sections("two")[1].where("x").line == 10);
  CHECK(changed.sections("two")[1].where("absent").line == 9);
  CHECK_THROWS_WITH(changed.sections("two")[1].flag("y", true),
                    mentions("--set two[1].y=7: two[1].y = 7 is not a flag"));
  CHECK_THROWS_WITH(Section::load(file, {"two.x=1"}), mentions("one of the 2 entries"));
  CHECK_THROWS_WITH(Section::load(file, {"two.3.x=1"}), mentions("one of the 2 entries"));
  CHECK_THROWS_WITH(Section::load(file, {"box.zones.x=1"}), mentions("has no keys"));
  CHECK_THROWS_WITH(Section::load(file, {"box..size=1"}), mentions("not an assignment"));
}

TEST_CASE("The text as run reads back whatever character a key or a string holds") {
  Scratch const scratch;
  for (int code = 0; code < 0xC0; ++code) {
    CAPTURE(code);
    auto const file = scratch.write("in.toml", fmt::format(R"(
      {0} = {0}
      inline = {{ {0} = [{{ {0} = 0.1 }}], "" = [] }}
      [table.{0}.{0}]
      {0} = [[1, 2], [true]]
      [[list.{0}]]
      [[list.{0}]]
      {0}.a = 1)",
                                                           fmt::format(R"("a\u{:04X}b")", code)));
    std::string const name =
        "a" + std::string(code < 0x80 ? "" : "\xC2") + static_cast<char>(code) + "b";
    CHECK(io::settings_in(Section::load(file, {}).text()) ==
          io::Settings{{name, name},
                       {fmt::format("inline.{0}[0].{0}", name), "0.1"},
                       {"inline.", "[]"},
                       {fmt::format("table.{0}.{0}.{0}", name), "[[1, 2], [true]]"},
                       {fmt::format("list.{0}[1].{0}.a", name), "1"}});
  }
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

TEST_CASE("An input means the same however it was saved") {
  Scratch const scratch;
  auto const as_run = [&](std::string const& text) {
    return Section::load(scratch.write("my input.toml", text), {}).text();
  };
  std::string const clean = "[a]\nb = [-1e-3, 0x1d3]\nc = { 1d3 = '1 µm # – 1D3' }\n";
  for (std::string const& text : std::vector<std::string>{
           gzipped(clean),
           "# caf\xE9\r[a]\r\r\tb\t= [-1E-3, 467] # it's\rc.1d3 = '1 \xB5m # \x96 1D3'",
           "\uFEFF[a]\r\nb = [-1e-3,\r\n# \"\r\n467]\r\nc = { 1d3 = \"\"\"1 µm # – 1D3\"\"\" }",
       }) {
    CAPTURE(text);
    CHECK(io::settings_in(as_run(text)) == io::settings_in(as_run(clean)));
  }
  for (char const* value : {"“1 cm”", "1 µm", "µ", "\u00A01", "−1", "1D-3", "007", "True"}) {
    CHECK_THROWS_WITH(as_run(std::string("\na = ") + value),
                      mentions(":2: this is not valid TOML"));
  }
  CHECK_THROWS_WITH(as_run("a = \"1 cm\nb = \"1 µm\""), mentions(":1: this is not valid TOML"));
}

TEST_CASE("Padded numbers and words in any case give the input that plain ones give") {
  Scratch const scratch;
  auto const as_run = [&](std::vector<std::string> const& overrides) {
    Section const input = Section::load(scratch.write("in.toml", "lone = {}"), overrides);
    CHECK(input.kind("ten") == io::Kind::number);
    CHECK(input.integer("ten", 0, 99) == 10);
    CHECK(input.integer("wide", 0, INT64_MAX) == 9007199254740993);
    CHECK(input.number("real", -1, 1, 0) == -0.001);
    CHECK(input.numbers("zones", "") == std::vector<double>{8, 10, 0});
    CHECK(input.sections("lone")[0].section("angles").integer("polar", 0, 9) == 9);
    CHECK(input.string("name", "") == "007");
    CHECK(!input.flag("flag", true));
    CHECK(input.is("sort", "auto"));
    CHECK(input.choice<int>("particle", {{"e-", 0}, {"electron", 1}}) == 1);
    return input.text();
  };
  CHECK(as_run({"ten=010", "wide=09007199254740993", "real=-1D-3", "zones=[008, 010,00]",
                "lone.00.angles={polar=09}", "name=007", "flag=False", "sort=AUTO",
                "particle=Electron"}) ==
        as_run({"ten=10", "wide=9007199254740993", "real=-0.001", "zones=[8,10,0]",
                "lone.angles={polar=9}", "name='007'", "flag=false", "sort=auto",
                "particle=electron"}));
  CHECK_THROWS_WITH(Section::load(scratch.write("in.toml", ""), {"a=011"}).integer("a", 0, 9),
                    mentions("--set a=011: a = 11 is out of range"));
}

TEST_CASE("An input past the limits is refused") {
  Scratch const scratch;
  auto const load = [&](std::string const& text, std::vector<std::string> const& overrides = {}) {
    return Section::load(scratch.write("in.toml", text), overrides);
  };
  auto const repeated = [](std::string const& piece, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += piece;
    return text;
  };
  CHECK(load(repeated("a.", 31) + "a = " + repeated("[", 32) + repeated("]", 32)).has("a"));
  CHECK(load(repeated("a.", 3999) + "a = [" + repeated("0.5, ", 9999) + "]").has("a"));
  for (char const* part : {"a.", "'a' . ", "1.", "\"a.,.b\".", "1.1-1.", "a\t."}) {
    CHECK_THROWS_WITH(load("[" + repeated(part, 99999) + "a]"),
                      mentions("more than 4000 inner parts"));
  }
  for (char const* opening : {"a = {", "a = [{"}) {
    CHECK_THROWS_WITH(load(repeated(opening, 9999)), mentions("in.toml:1: this is not valid TOML"));
  }
  CHECK_THROWS_WITH(load(repeated("[[a.b]]\nc.d = 1\n", 70000)), mentions("more than 200000 keys"));
  CHECK_THROWS_WITH(load(std::string((8 << 20) + 1, ' ')), mentions("more than 8 MiB"));
  for (std::string const& assignment : {repeated("a.", 9999) + "a=1", std::string("#'=1")}) {
    CHECK_THROWS_WITH(load("", {assignment}), mentions("not an assignment"));
  }
}

TEST_CASE("No reader of a key takes a value that is not finite, or a count that wraps around") {
  Scratch const scratch;
  std::string const value = GENERATE("nan", "inf", "-inf");
  Section const input = Section::load(
      scratch.write("in.toml", "wide = 4294967297\nhuge = 1e30\ntiny = '1e-320 cm'\nword = 'gama'"),
      {"a=" + value, "b=[1,1," + value + "]", "c=" + value + " cm"});
  CHECK_THROWS_AS(input.integer("a", 0, 9), InputError);
  CHECK_THROWS_AS(input.number("a", -infinity, infinity, 0), InputError);
  CHECK_THROWS_AS(input.texts("a", ""), InputError);
  CHECK_THROWS_AS(input.numbers("b", ""), InputError);
  CHECK_THROWS_AS(input.direction("b", ""), InputError);
  CHECK_THROWS_AS(input.quantity("c", Dimension::length), InputError);
  CHECK_THROWS_WITH(input.integer("wide", 1, 9), mentions("out of range"));
  CHECK_THROWS_WITH(input.integer("huge", 1, 9), mentions("out of range"));
  CHECK_THROWS_WITH(input.positive_quantity("tiny", Dimension::length), mentions("too small"));
  CHECK_THROWS_WITH(input.choice<int>("word", {{"e-", 0}, {"gamma", 1}}),
                    mentions("did you mean 'gamma'?"));
}

}  // namespace fluence::test
