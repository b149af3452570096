#include <fmt/format.h>

#include <regex>

#include "core/text.hpp"
#include "exercise.hpp"
#include "sample.hpp"

// Those of entities, assemblies and slices are with their other tests.
namespace fluence::test {
namespace {

std::string repeated(std::string const& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST_CASE("Elements nest 256 deep") {
  auto const nest = [](int depth) {
    return Sample{.userinfo = repeated("<auxiliary auxvalue='>'><!-- <a> -->", depth - 2) +
                              repeated("</auxiliary>", depth - 2)};
  };
  CHECK(nest(256).read().volumes.size() == 1);
  check_refused(nest(257), 7, "this element lies within 256 others");
}

TEST_CASE("An expression nests as deep as fits in its length") {
  auto const nest = [](int depth) {
    return Sample{.define = "<constant name='c' value='" + repeated("(", depth) + "1" +
                            repeated(")", depth) + "'/>"};
  };
  CHECK(nest(9999).read().volumes.size() == 1);
  check_unused_fault(nest(10000), 2, "it has over 19999 characters");
}

TEST_CASE("Modules nest 32 deep") {
  Scratch const scratch;
  for (int i = 0; i <= 33; ++i) {
    std::string const next = fmt::format("<physvol><file name='{}'/></physvol>", i + 1);
    scratch.write(std::to_string(i), Sample{.world = i < 33 ? next : ""}.text());
  }
  CHECK(transport::read_gdml(scratch.path() / "1").volumes.size() == 33);
  CHECK_THROWS_WITH(transport::read_gdml(scratch.path() / "0"), mentions("32 other modules"));
}

TEST_CASE("Loops that are too much only together are refused before the first one runs") {
  std::string const variables = "<variable name='i' value='0'/><variable name='j' value='0'/>";
  std::string const faulty = "<loop for='i' from='1' to='1e6'><orb name='o' r='-1'/></loop>";
  check_refused(
      {.define = variables, .solids = faulty, .world = "<loop for='i' from='1' to='4e6'/>"}, 6,
      "loops make 6000000 elements");
  check_refused(
      {.define = variables,
       .solids = faulty,
       .world = "<loop for='i' from='1' to='3000'><loop for='j' from='1' to='i'/></loop>"},
      6, "the limit is 5000000");
}

TEST_CASE("A loop is counted when its range becomes known") {
  Sample const sample{.define =
                          "<variable name='i' value='0'/><loop for='i' from='1' to='1500'/>"
                          "<constant name='n' value='501'/><loop for='i' from='1' to='n'/>"};
  CHECK_THROWS_WITH(transport::read_gdml(Scratch().write("a", sample.text()), low_limits),
                    mentions("loops make 2001 elements"));
}

TEST_CASE("Booleans that share their parts are refused before they are flattened") {
  Sample sample{.solids = "<orb name='u0' r='1'/>"};
  auto const unite = [&](int number, int part) {
    sample.solids += fmt::format(
        "<union name='u{0}'><first ref='u{1}'/><second ref='u{1}'/></union>", number, part);
  };
  for (int i = 1; i < 20; ++i) unite(i, i - 1);
  for (int i = 20; i < 25; ++i) {
    unite(i, 19);
    sample.volumes += fmt::format("<volume name='v{0}'><solidref ref='u{0}'/></volume>", i);
    sample.world += physvol(fmt::format("v{}", i));
  }
  check_refused(sample, 5, "with the volume 'v24', Booleans have over 5000000 shapes");

  sample.solids += "<scaledSolid name='s'><solidref ref='u20'/></scaledSolid>";
  check_refused(with_placed(sample.solids), 4,
                "scaledSolid 's': it is built of more than a million shapes");
}

TEST_CASE("Faulty definitions that the world does not use are counted") {
  auto const faulty = [](int count) {
    return Sample{.define = "<variable name='i' value='0'/>",
                  .solids = fmt::format(
                      "<loop for='i' from='1' to='{}'><orb name='o[i]' r='no'/></loop>", count)};
  };
  check_unused_fault(faulty(1000), 4, "like 999 more");
  CHECK_THROWS_WITH(faulty(1'000'000).read(), mentions("over 100000 definitions are faulty"));
}

TEST_CASE("The sides of polyhedra are counted") {
  std::string const round =
      "<polyhedra name='s' numsides='10000' deltaphi='7'><zplane z='0' rmax='1'/>"
      "<zplane z='1' rmax='2'/></polyhedra>";
  CHECK_THROWS_WITH(
      transport::read_gdml(Scratch().write("a", Sample{.solids = repeated(round, 3)}.text()),
                           low_limits),
      mentions("polyhedra have over 20000 sides"));
  check_refused(
      {.solids = round,
       .volumes = volume("a") + "<volume name='b'><solidref ref='s'/><divisionvol axis='kRho' "
                                "number='2000'><volumeref ref='a'/></divisionvol></volume>",
       .world = physvol("b")},
      5, "over 250000 slices");
}

TEST_CASE("An outline or a mixture that would take quadratic time is refused") {
  auto const check = [](std::string const& content, std::string const& message) {
    Sample sample = with_placed("<xtru name='s'><loop for='i' from='1' to='11000'>" + content +
                                "</loop><section zPosition='-1'/><section zPosition='0'/></xtru>");
    sample.define = "<variable name='i' value='0'/>";
    check_refused(sample, 4, message);
  };
  check("<twoDimVertex x='i' y='i'/><twoDimVertex x='i' y='-i'/>", "too many teeth");
  check("<twoDimVertex x='i' y='i'/><section zPosition='i'/>", "over 100 million");
  check_refused(
      {.define = "<variable name='i' value='0'/>",
       .materials = "<loop for='i' from='1' to='1001'><element name='e[i]' Z='1'>"
                    "<atom value='i'/></element></loop><material name='m'><D value='1'/>"
                    "<loop for='i' from='1' to='1001'><composite n='1' ref='e[i]'/></loop>"
                    "</material>",
       .world = "<materialref ref='m'/>"},
      3, "it has over 1000 elements");
}

TEST_CASE("Any number in a file may be extreme: it is refused, or gives a usable detector") {
  std::string const text = read_file(source_path("test/transport/gdml/everything.gdml"));
  Scratch const scratch;
  auto const read = [&](std::string const& changed) {
    return transport::read_gdml(scratch.write("changed.gdml", changed), low_limits);
  };
  CHECK(read(text).volumes.back().daughters.size() == 45);
  CHECK(read(text).warnings.empty());

  auto const is_accepted = [&](std::string const& changed) {
    try {
      transport::Detector const detector = read(changed);
      CHECK_NOTHROW(exercise(detector));
      return detector.warnings.empty() ||
             detector.warnings.back().find("the world does not use it") == std::string::npos;
    } catch (InputError const&) {
      return false;
    }
  };
  std::regex const number(R"re((\w+)="(-?[\d.]+)")re");
  for (std::sregex_iterator match(text.begin(), text.end(), number), end; match != end; ++match) {
    if (match->str(1) == "version" || match->str(1) == "N" || match->str(1) == "zOrder") continue;
    auto const with = [&](char const* value) {
      return std::string(text).replace(match->position(2), match->length(2), value);
    };
    CAPTURE(text.substr(match->position() - 40, 60));
    CHECK_FALSE(is_accepted(with(match->position() % 2 == 0 ? "nan" : "1/0")));
    for (char const* const value : {"0", "-1", "1e-300", "1e300", "2^31-1"}) {
      CAPTURE(value);
      is_accepted(with(value));
    }
  }
}

}  // namespace
}  // namespace fluence::test
