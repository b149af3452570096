#include "app/program.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/gzip.hpp"

namespace fluence::test {

TEST_CASE("check reports overlaps, and fails on them only if it is strict") {
  Program const program;
  CHECK_THAT(program.run("check --strict in.toml").out, mentions("Overlaps   none found"));

  program.edit("testem3.gdml", "-argon_thickness / 2", "1 - argon_thickness / 2");
  for (std::string const input : {"in.toml", "testem3.gdml"}) {
    Exit const exit = program.run("check " + input);
    CHECK(exit.status == 0);
    CHECK_THAT(exit.out,
               mentions("'lead' (copy 0) overlaps 'argon' (copy 0) in 'layer' by 0.1 cm"));
  }
  CHECK(program.run("check --strict testem3.gdml").status == 2);
  CHECK(program.run("check --strict --overlap-tolerance 2mm testem3.gdml").status == 0);
  CHECK(program.run("run in.toml").status == 0);
}

TEST_CASE("check takes a compressed detector for a detector") {
  Program const program;
  program.write("packed.gdml.gz", gzipped(read_file(program.path() / "testem3.gdml")));
  CHECK_THAT(program.run("check packed.gdml.gz").out, mentions("Overlaps   none found"));
}

TEST_CASE("check prints the order of the actions, with a sort where the input puts it") {
  Program const program;
  std::string const check = "check --graph in.toml --set stepping.sort=volume --set stepping.";
  CHECK_THAT(program.run(check + "sort_every=4").out,
             mentions(" 3 sort, after start_tracks; every 4 steps\n") &&
                 mentions(" 4 advance_photons, after start_tracks, sort\n"));
  CHECK_THAT(program.run(check + "sort_before=compton").out,
             mentions("compton, after advance_photons, sort\n"));
  Exit const refused = program.run(check + "sort_before=plan --set stepping.compact=true");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, mentions("needs a sort of all the tracks"));
}

TEST_CASE("slice writes an image, in which names stay text") {
  Program const program;
  Exit const exit = program.run("slice testem3.gdml --width '4 cm' --height 1cm --pixels 200");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, mentions("x (cm) from -2 to 2, in 200 pixels") && mentions(" G4_Pb\n"));
  std::string const png = read_file(program.path() / "testem3.png");
  CHECK(png.substr(1, 3) == "PNG");
  CHECK(png.substr(12, 12) == std::string("IHDR\0\0\0\xc8\0\0\0\x32", 12));

  program.edit("testem3.gdml", "volume name=\"lead\"", "volume name=\"&lt;b>&amp;\"");
  program.edit("testem3.gdml", "volumeref ref=\"lead\"", "volumeref ref=\"&lt;b>&amp;\"");
  CHECK(program.run("slice testem3.gdml --by-volume -o a.svg").status == 0);
  CHECK_THAT(read_file(program.path() / "a.svg"),
             mentions(">&lt;b&gt;&amp;</text>") && mentions("base64,iVBORw0KGgo"));
}

TEST_CASE("slice refuses what it cannot draw") {
  auto const [flags, cause] = GENERATE(table<std::string, std::string>({
      {"--plane xx", "--plane: 'xx' is not a plane"},
      {"--width 3", "--width: '3' has no unit"},
      {"--width '0 m'", "is not positive"},
      {"--centre '1 2 m'", "the wrong number of values"},
      {"--pixels 0", "--pixels: this is out of range"},
      {"-o testem3.gdml", "end its name with .png or .svg"},
  }));
  Exit const exit = Program().run("slice testem3.gdml " + flags);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions(cause));
}

}  // namespace fluence::test
