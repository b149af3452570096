#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "transport/source/hepmc.hpp"

namespace fluence::test {
namespace {

std::string sample(std::string const& name) {
  return read_file(source_path("test/transport/source/" + name));
}

std::string edited(std::string text, std::string const& from, std::string const& to) {
  return text.replace(text.find(from), from.size(), to);
}

struct FileReading {
  std::string events;  ///< each as "number*weight: code (momentum) at (position), ...;"
  std::string warnings;
};

FileReading read_events(std::string const& text) {
  Scratch const scratch;
  FileReading reading;
  auto const take = [&](transport::GeneratorEvent const& event) {
    reading.events += fmt::format("{}*{:g}:", event.number, event.weight);
    for (auto const& [code, p, mass, r, t] : event.particles) {
      reading.events += fmt::format(" {} ({:g} {:g} {:g}) at ({:g} {:g} {:g})", code, p.x, p.y, p.z,
                                    r.x, r.y, r.z);
    }
    reading.events += ";";
    return true;
  };
  for (std::string const& warning : transport::read_hepmc(scratch.write("events", text), take)) {
    reading.warnings += warning + "\n";
  }
  return reading;
}

std::string const clean = sample("clean.hepmc3");
std::string const clean_events =
    "1*1: 22 (10 0 0) at (-5 0 0) 22 (20 0 0) at (-5 0 0);"
    "2*1: 22 (30 0 0) at (-5 0 0) 22 (40 0 0) at (-5 0 0);";

}  // namespace

TEST_CASE("Other spellings that HepMC3 accepts give the same events, with no warning") {
  auto const [from, to] = GENERATE(table<std::string, std::string>({
      {"HepMC::Version", "*--- The generator's banner ---*\nEvents: 2\nHepMC::Version"},
      {"END_EVENT_LISTING\n", "END_EVENT_LISTING\nCross section: 3 pb\n"},
      {"0 [1] @ -5", "0 [ 1, 1 ]@-5"},
      {"P 2 -1 22 10 0 0 10 0 1", "P 2 -1 22.0 10 0 0 10 -nan 1.0 # a photon"},
      {"111 30 0 0 30 0", "111 NaN 0 0 inf 0"},
      {"E 2 1 3\nU MEV CM", "E 2 1 3"},
      {"P 1 0 111 30 0 0 30 0 2\nV -1 0 [1] @ -5 0 0 0\nP 2 -1 22 10 0 0 10 0 1",
       "P 2 -1 22 10 0 0 10 0 1\nV -1 0 [1] @ -5 0 0 0\nP 1 0 111 30 0 0 30 0 2"},
      {"HepMC::Version 3.02.05\nHepMC::Asciiv3-START_EVENT_LISTING\n", ""},
  }));
  CAPTURE(to);
  auto const [events, warnings] = read_events(edited(clean, from, to));
  CHECK(events == clean_events);
  CHECK(warnings.empty());
}

TEST_CASE("Lines may end as on classic Mac OS") {
  std::string text = clean;
  std::ranges::replace(text, '\n', '\r');
  CHECK(read_events(text).events == clean_events);
}

TEST_CASE("A gzipped file that is cut is refused, even between events") {
  Scratch const scratch;
  auto const file = scratch.write("events", sample("no-footer.hepmc3"));
  // NOLINTNEXTLINE(bugprone-command-processor): the test writes the command
  REQUIRE(std::system(fmt::format("gzip '{}'", file.string()).c_str()) == 0);
  std::string const packed = file.string() + ".gz";
  std::filesystem::resize_file(packed, std::filesystem::file_size(packed) - 4);
  CHECK_THROWS_WITH(transport::read_hepmc(packed, [](auto const&) { return true; }),
                    mentions("cannot be read or unpacked"));
}

TEST_CASE("A vertex needs no status") {
  CHECK(read_events(sample("no-vertex-status.hepmc3")).events == clean_events);
}

TEST_CASE("A blank status is 0, with a warning") {
  auto const [events, warnings] = read_events(sample("blank-status.hepmc3"));
  CHECK(events == edited(clean_events, " 22 (20 0 0) at (-5 0 0)", ""));
  CHECK_THAT(warnings, mentions("events:8: a blank status counts as 0"));
}

TEST_CASE("Lines of other kinds are skipped, with a warning") {
  auto const [events, warnings] = read_events(edited(clean, "P 2", "X 1\nWarning: slow\nP 2"));
  CHECK(events == clean_events);
  CHECK_THAT(warnings, mentions("events:7: this is no line of HepMC's, and is skipped (2 such"));
}

TEST_CASE("A listing needs no footer, even before another") {
  std::string const open = sample("no-footer.hepmc3");
  CHECK(read_events(open).events == clean_events);
  CHECK_THAT(read_events(open).warnings, mentions("events:14: the file has no END_EVENT_LISTING"));
  CHECK(read_events(open + clean).events == clean_events + clean_events);
}

TEST_CASE("A file that is cut anywhere is refused, or gives whole events and a warning") {
  std::string const name = GENERATE("events.hepmc3", "events.hepmc2", "events.lhe");
  std::string const text = sample(name);
  std::string const whole = read_events(text).events;
  int refusals = 0;
  for (std::size_t size = 0; size + 2 < text.size(); ++size) {
    CAPTURE(name, size);
    try {
      auto const [events, warnings] = read_events(text.substr(0, size));
      CHECK(whole.starts_with(events));
      CHECK((events.empty() || !warnings.empty()));
    } catch (InputError const&) {
      ++refusals;
    }
  }
  CHECK(refusals > std::ssize(text) / 2);
}

TEST_CASE("The nominal weight is the one so named, or else the first") {
  auto const [names, weight, warns] = GENERATE(table<std::string, std::string, bool>({
      {"", "1*3:", false},
      {"W MEWeight\\|Weight\\|NTrials\n", "1*-0.5:", false},
      {"W up down NOMINAL\n", "1*0:", false},
      {"W a b c\n", "1*3:", true},
  }));
  std::string const before = GENERATE("U MEV CM", "E 2");
  std::string const text =
      edited(edited(clean, before, "W 3 -0.5 0\n" + before), "E 1", names + "E 1");
  CHECK(read_events(text).events.starts_with(weight));
  CHECK(read_events(text).warnings.empty() != warns);
}

TEST_CASE("Version 2 names its weights in each event, and a new run names its own") {
  std::string const text = edited(sample("events.hepmc2"), "1 2.5\nN 1 \"nominal\"",
                                  "3 nan 2.5 4\nN 3 \"a b\" \"Weight\" \"c\"");
  CHECK(read_events(text).events.starts_with("7*2.5:"));
  CHECK(read_events("E 1 0 0\nW 2 3\nW up Default\nE 2 0 0\nW 4 5\n").events == "1*2:;2*5:;");
}

TEST_CASE("In version 2 as well, a vertex with no position lies where its ancestors do") {
  std::string const text = edited(sample("events.hepmc2"), "V -2 0 10 20 0 0", "V -2 0 0 0 0 0");
  CHECK_THAT(read_events(text).events, mentions("22 (0 1000 0) at (1 0 0)"));
}

TEST_CASE("In an event that is marked as having loops, such a vertex lies where the event does") {
  CHECK(read_events("E 1 1 2 @ 0 0 70 0\nA 0 cycles 1\nV -1 0 [1]\nP 1 -1 21 0 0 1 1 0 2\n"
                    "P 2 -1 22 0 0 1 1 0 1\n")
            .events == "1*1: 22 (0 0 1000) at (0 0 7);");
}

TEST_CASE("HEPEVT is read in HepMC3's forms and in Geant4's") {
  CHECK(read_events(sample("events.hepevt")).events ==
        "7*1: 22 (0 3 0) at (1 0 0) -1000020040 (0 -1 0) at (0 2 0);8*1: 11 (4 0 0) at (0 0 0);");
  std::string const of_geant4 = "2\n2 111 2 2 0 0 1 0.135\n1 22 0 0 0 0 0.1D+01 0\n0\n";
  CHECK(read_events(of_geant4).events == "0*1: 22 (0 0 1000) at (0 0 0);1*1:;");
  CHECK_THROWS_WITH(read_events(edited(of_geant4, "\n0\n", "\n1\n")),
                    mentions("events:4: the file stops inside this event"));
  CHECK_THROWS_WITH(read_events(edited(of_geant4, " 0.135", "")),
                    mentions("events:2: this particle has 7 numbers"));
}

TEST_CASE("A Les Houches file gives its outgoing particles and its weights") {
  std::string const text = sample("events.lhe");
  auto const [events, warnings] = read_events(text);
  CHECK(events ==
        "0*-2.5: 22 (3000 4000 0) at (0 0 0) 22 (-3000 -4000 0) at (0 0 0);"
        "1*0.5: 11 (0 0 2000) at (0 0 0);");
  CHECK(warnings.empty());
  CHECK_THROWS_WITH(read_events(edited(text, " 4 1 -2.5", " 3 1 -2.5")),
                    mentions("events:15: the event has more particles"));
  CHECK_THROWS_WITH(read_events(edited(text, "</init>", "<eventfile name='a'/>")),
                    mentions("in other files"));
}

TEST_CASE("A file of no known format is refused as that") {
  CHECK_THROWS_WITH(read_events("x,y\n1,2\n"), mentions("events:1: this is not the start"));
}

}  // namespace fluence::test
