#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "core/text.hpp"
#include "support/catch.hpp"
#include "transport/source/sources_in.hpp"

namespace fluence::test {
namespace {

/// The same events in each. Event 7 is displaced, and its pi0 decays elsewhere. Event 8 is empty.
/// Event 9 is a gun's.
std::string const version_3 = read_file(source_path("test/transport/source/events.hepmc3"));
std::string const version_2 = read_file(source_path("test/transport/source/events.hepmc2"));

constexpr char const* event_source = "[[source]]\nfile = 'events'\n";

/// As after editing by hand on Windows, or from Fortran.
std::string untidy(std::string text) {
  for (auto const& [from, to] : {std::pair(" ", " \t"),
                                 {"\nU", "\n\n# units\nU"},
                                 {"\n", "\r\n"},
                                 {"1e-7", "1D-7"},
                                 {"1[.]123", "+0.1123d+1"},
                                 {"GEV", "GeV"}}) {
    text = std::regex_replace(text, std::regex(from), to);
  }
  return "\xEF\xBB\xBF" + text;
}

std::string listing(std::string const& events) {
  return "HepMC::Asciiv3-START_EVENT_LISTING\n" + events + "HepMC::Asciiv3-END_EVENT_LISTING\n";
}

void check_primary(Primary const& found, Primary const& expected) {
  CHECK(found.particle.species == expected.particle.species);
  CHECK_THAT(found.particle.energy, WithinRel(expected.particle.energy, 1e-6));
  CHECK(norm(found.particle.direction - expected.particle.direction) < 1e-15);
  CHECK(norm(found.position - expected.position) < 1e-15);
}

}  // namespace

TEST_CASE("A primary starts at its vertex's time, plus its source's") {
  Scratch const scratch;
  scratch.write("events", listing("E 1 0 1 @ 0 0 0 599.584916\nU MEV MM\nP 1 0 22 0 0 1 1 0 1\n"));
  Sources const sources = sources_in(scratch, std::string(event_source) + "time = '1 us'\n" +
                                                  beam_with("energy = '1 MeV'\ntime = '-5 ns'"));
  CHECK_THAT(sources.view().primary(0, 1).time, WithinRel(1002.0, 1e-14));
  CHECK(sources.view().primary(1, 1).time == -5);
}

TEST_CASE("An event file gives its final state, and accounts for what is not transported") {
  Scratch const scratch;
  std::string text = GENERATE(version_3, version_2);
  if (GENERATE(false, true)) text = untidy(text);
  auto const file = scratch.write("events", text);
  if (GENERATE(false, true)) {
    std::string const name = fmt::format("'{}'", file.string());
    // NOLINTNEXTLINE(bugprone-command-processor): the test writes the command
    REQUIRE(std::system(("gzip " + name + " && mv " + name + ".gz " + name).c_str()) == 0);
  }
  Sources const sources = sources_in(scratch, event_source);
  EventList const& events = sources.events;
  CHECK(events.numbers == std::vector<std::int64_t>{7, 8, 9});
  CHECK(events.weights == std::vector{2.5, 1.0, 1.0});
  CHECK(sources.warnings.empty());
  REQUIRE(events.primary_events == std::vector<std::uint32_t>{0, 0, 2});
  check_primary(events.primaries[0], {{{0.6, 0, 0.8}, 4999.489, Species::electron}, {1, 0, 0}});
  check_primary(events.primaries[1], {{{0, 1, 0}, 1000, Species::photon}, {1, 2, 0}});
  check_primary(events.primaries[2], {{{0, 0, -1}, 0.6119971, Species::positron}, {0, 0, -5}});

  // The primaries' mean weight is 2, so event 7 counts 1.25 times, and event 9 half.
  REQUIRE(events.skipped.size() == 3);
  CHECK_THAT(events.skipped.at({Skipped::Reason::species, 211}).energy, WithinRel(125, 1e-12));
  CHECK_THAT(events.skipped.at({Skipped::Reason::energy, 22}).energy, WithinRel(1.25e-4, 1e-12));
  CHECK_THAT(events.skipped.at({Skipped::Reason::position, 22}).energy, WithinRel(15, 1e-12));
}

TEST_CASE("Events that HepMC3 writes but does not read back are read") {
  Scratch const scratch;
  scratch.write("events", listing("E 5000000000 1 1\nU MEV CM\nP 1 0 22 0 0 3 3 0 1\n"
                                  "E 2 1 1 @ 0 0 7 0\nU MEV CM\nP 1 0 22 0 0 4 4 0 1\n"));
  EventList const events = sources_in(scratch, event_source).events;
  CHECK(events.numbers == std::vector<std::int64_t>{5'000'000'000, 2});
  check_primary(events.primaries.at(0), {{{0, 0, 1}, 3, Species::photon}, {0, 0, 0}});
  check_primary(events.primaries.at(1), {{{0, 0, 1}, 4, Species::photon}, {0, 0, 7}});
}

TEST_CASE("Every particle of a long chain of decays starts where the chain does") {
  constexpr int links = 20'000;
  std::string event = fmt::format("E 1 {} {}\nU MEV CM\nV -1 0 [] @ 0 0 3 0\n", links, 2 * links);
  for (int i = 0; i < links; ++i) {
    event += fmt::format("P {1} {0} 11 0 0 9 9 0.511 2\nP {2} {0} 22 0 0 1 1 0 1\n", 2 * i - 1,
                         2 * i + 1, 2 * i + 2);
  }
  Scratch const scratch;
  scratch.write("events", listing(event));
  auto const is_at_start = [](Primary const& primary) { return primary.position.z == 3; };
  CHECK(std::ranges::count_if(sources_in(scratch, event_source).events.primaries, is_at_start) ==
        links);
}

TEST_CASE("What does not bear on the final state in version 2 is not trusted") {
  auto const [from, to] = GENERATE(table<std::string, char const*>({
      {"0 0 0 2 0\n", "0 0 0 2 -1\n"},                            // a vertex's weights
      {"0 0 0 2 0\n", "0 0 0 2 2000000000\n"},                    //
      {"0 0 0 2 0\n", "0 0 0 1 0\n"},                             // Pythia 8's short count
      {"P 5 22 0 1 0 1 0 1 0 0 0", "P 5 22 0 1 0 1 0 1 0 0 -1"},  // a loop of vertices
  }));
  Scratch const scratch;
  std::string text = version_2;
  scratch.write("events", text.replace(text.find(from), from.size(), to));
  CHECK(sources_in(scratch, event_source).events.primaries.size() == 3);
}

TEST_CASE("An event holds one from each file, and then the primaries of the beams") {
  Scratch const scratch;
  scratch.write("events", version_3 + version_2);
  CHECK(sources_in(scratch, event_source).events.numbers.size() == 6);
  Sources const sources =
      sources_in(scratch, beam_with("energy = '7 MeV'") + event_source + event_source +
                              "position = '0 0 4 cm'\n[run]\nevents = 2\nprimaries_per_event = 2");
  CHECK(sources.events.primary_events == std::vector<std::uint32_t>{0, 0, 0, 0, 0, 0, 1, 1});
  CHECK(sources.view().primary(2, 1).position.z == 4);
  CHECK(sources.view().primary(4, 1).particle.energy == 7);
}

TEST_CASE("A damaged event is refused by its line") {
  auto const [whole, from, to, cause] =
      GENERATE(table<std::string, std::string, char const*, char const*>({
          {version_3, "11 3 0 4", "11 3 O 4", "events:9: 'O' is not a finite number"},
          {version_3, "11 3 0 4", "11 nan 0 4", "events:9: 'nan'"},
          {version_3, "P 6 -2 22 0 1e-7 0 1e-7 0 1\n", "", "events:4: this line promises 6"},
          {version_3, "P 5 -2", "P 5 -3", "events:13: '-3' is not a whole number from -2 to 6"},
          {version_3, "[3] @ 10 20 0 0", "[5]", "events:4: the particles and vertices"},
          {version_3, "U MEV CM", "U TEV CM", "events:18: these units"},
          {version_3, "U MEV CM", "U meV CM", "events:18: these units"},
          {version_3, "E 8 0 0", "E 8 2000000000 0", "events:15: '2000000000' is not a whole"},
          {version_3, "E 8 0 0", "E 8 0 -1", "events:15: '-1' is not a whole"},
          {version_3, "E 7 2 6", "E 7 1000 6", "events:4: this line promises 1000 vertices"},
          {version_3, "E 7 2 6", "E 7 2 5", "events:14: the event has more particles"},
          {version_3, "W 2.5", "W inf", "events:6: weight 1, the nominal one, is missing or not"},
          {version_3, "P 4 1", "P 3 1", "events:11: particle 3 is listed twice"},
          {version_3, "P 5 -2", "P 5 -1", "events:4: this event lacks its vertex -1"},
          {version_3, "V -2 0 []", "V -1 0 []", "events:21: this vertex is listed twice"},
          {version_3, "[] @ 0 0 -5 0\nP 1 -1 -11 0 0 -1 1.123 0.511 1\nV -2 0 []",
           "[1]\nP 1 0 -11 0 0 -1 1.123 0.511 1\nV -2 0 [1]", "events:21: particle 1 ends twice"},
          {version_3, "4 1 211", "4 1 4294967307", "events:11: '4294967307' is not a whole"},
          {version_2, "2 0 0 0 1 2.5", "2 0 0 2000000000 1", "events:4: this line is cut short"},
          {version_3, "E 8 0 0", "8 0 0", "events:15: this line is no part"},
          {version_3, "Asciiv3-START", "IO_Ascii-START", "events:2: this is not the start"},
          {version_3, "U MEV CM", "UMEV CM", "events:18: this line is no part"},
          {version_3, "W 2.5", "w 2.5", "events:6: this line is no part"},
          {version_3, "0.000511 1\n", "1\n", "events:9: this line is cut short"},
          {version_2, "P 5 22 0 1 0 1 0 1 0 0 0 0\n", "", "events:12: this line promises 2"},
          {version_2, "0.000511 1 0 0 0 0", "0.000511", "events:9: this line is cut short"},
      }));
  Scratch const scratch;
  std::string text = whole;
  scratch.write("events", text.replace(text.find(from), from.size(), to));
  CHECK_THROWS_WITH(sources_in(scratch, event_source), mentions(cause));
}

TEST_CASE("An event file that is not plain text is refused") {
  using namespace std::string_literals;
  Scratch const scratch;
  scratch.write("events", "\xFF\xFEH\0e\0p\0\n\0"s);
  CHECK_THROWS_WITH(sources_in(scratch, event_source), mentions("in ASCII or UTF-8"));
  scratch.write("events", listing("E 1 0 1\nP 1 0 22 0 0 3\0\n3 3 0 1\n"s));
  CHECK_THROWS_WITH(sources_in(scratch, event_source), mentions("events:3: this is not a line"));
}

TEST_CASE("An event file that does not suit the run is refused") {
  auto const [keys, cause] = GENERATE(table<std::string, char const*>({
      {"[run]\nevents = 4", "holds 3 events, and the run has 4"},
      {"[run]\nprimaries_per_event = 2", "there are none"},
      {"position = '1 0 0 km'", "no particle that Fluence can transport"},
  }));
  Scratch const scratch;
  scratch.write("events", version_3);
  CHECK_THROWS_WITH(sources_in(scratch, event_source + keys), mentions(cause));
}

}  // namespace fluence::test
