#include "app/program.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"

namespace fluence::test {

TEST_CASE("Bad input ends every rank with status 2 and the cause, and keeps earlier results") {
  auto const [file, from, to, cause] =
      GENERATE(table<char const*, char const*, char const*, char const*>({
          {"in.toml", "testem3.gdml", "absent.gdml",
           "in.toml:3: geometry.file = \"absent.gdml\" names a file that does not exist"},
          {"in.toml", "energy", "enrgy",
           "in.toml:6: unknown key 'source.enrgy'; did you mean 'energy'?"},
          {"in.toml", "[run]", "[runs]", "in.toml:9: unknown key 'runs'"},
          {"in.toml", "200 MeV", "200 cm",
           "in.toml:6: source.energy = \"200 cm\" has a unit of length"},
          {"in.toml", "\"200 MeV\"", "200", "in.toml:6: source.energy = 200 has no unit"},
          {"in.toml", "\"200 MeV\"", "200 MeV", "in.toml:6: this is not valid TOML"},
          {"in.toml", "200 MeV", "200 TeV", "use 1 keV to 100 TeV"},
          {"in.toml", "-22 0 0", "-25 0 0",
           "in.toml:7: source.position = \"-25 0 0 cm\" is outside the world"},
          {"in.toml", "[1, 0, 0]", "[0, 0, 0]", "has no direction"},
          {"in.toml", "events = 5", "events = 0", "in.toml:10: run.events = 0 is out of range"},
          {"testem3.gdml", "</solids>", "</solid>", "testem3.gdml:18: "},
          {"testem3.gdml", "<materialref ref=\"G4_Pb\"/>", "", "volume 'lead' has no material"},
      }));
  Program const program;
  program.edit(file, from, to);
  auto const earlier = program.write("in.h5", "earlier results");
  Exit const exit = program.run_on(2, "run in.toml");
  CHECK(exit.out == "status 2\nstatus 2\n");
  CHECK_THAT(exit.err, mentions(cause));
  CHECK(read_file(earlier) == "earlier results");
}

TEST_CASE("A bad command ends with status 2, before any transport") {
  auto const [arguments, cause] = GENERATE(table<char const*, char const*>({
      {"run absent.toml", "absent.toml: cannot open"},
      {"check absent.toml", "absent.toml: cannot open"},
      {"run testem3.gdml", "this is XML, not TOML"},
      {"run in.toml -o absent/out.h5", "cannot write here"},
      {"run in.toml -o .", "not an ordinary file"},
      {"run in.toml -o testem3.gdml", "would overwrite"},
      {"run in.toml --set 'checkpoint.interval=-1 h'", "is negative"},
      {"run in.toml --set checkpoint.interval=30", "has no unit"},
      {"run in.toml --restart", "no checkpoint"},
      {"run in.toml --set solver=sweep", "is not known"},
      {"run in.toml --colour", "--colour"},
      {"in.toml", "'in.toml' is not a command; start with run"},
      {"chek in.toml", "did you mean 'check'?"},
  }));
  Exit const exit = Program().run(arguments);
  CHECK(exit.status == 2);
  CHECK(exit.out.empty());
  CHECK_THAT(exit.err, mentions(cause));
}

TEST_CASE("A fault that only the root can see ends the other ranks too") {
  CHECK(Program().run_on(2, "run in.toml -o absent/out.h5").out == "status 2\nstatus 2\n");
}

}  // namespace fluence::test
