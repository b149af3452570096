#include <fmt/format.h>

#include <cstdlib>

#include "support/catch.hpp"
#include "transport/source/sources_in.hpp"

namespace fluence::test {
namespace {

/// Event 7 is displaced, and its pi0 decays elsewhere. Event 8 is empty. Event 9 is a gun's.
constexpr char const* version_3 = R"(HepMC::Version 3.02.05
HepMC::Asciiv3-START_EVENT_LISTING
W nominal
E 7 2 6 @ 10 0 0 0
U GEV MM
W 2.5
A 0 signal_process_id 1
P 1 0 2212 0 0 100 100 0.938 4
P 2 1 11 3 0 4 5 0.000511 1
P 3 1 111 0 2 0 2 0.135 2
P 4 1 211 0 0.3 0 0.5 0.4 1
V -2 0 [3] @ 10 20 0 0
P 5 -2 22 0 1 0 1 0 1
P 6 -2 22 0 1e-7 0 1e-7 0 1
E 8 0 0
U GEV MM
E 9 2 2
U MEV CM
V -1 0 [] @ 0 0 -5 0
P 1 -1 -11 0 0 -1 1.123 0.511 1
V -2 0 [] @ 0 0 500 0
P 2 -2 22 0 0 30 30 0 1
HepMC::Asciiv3-END_EVENT_LISTING
)";

constexpr char const* version_2 = R"(
HepMC::Version 2.06.09
HepMC::IO_GenEvent-START_EVENT_LISTING
E 7 -1 -1 -1 -1 0 0 2 0 0 0 1 2.5
N 1 "nominal"
U GEV MM
V -1 0 10 0 0 0 1 3 0
P 1 2212 0 0 100 100 0.938 4 0 0 -1 0
P 2 11 3 0 4 5 0.000511 1 0 0 0 0
P 3 111 0 2 0 2 0.135 2 0 0 -2 0
P 4 211 0 0.3 0 0.5 0.4 1 0 0 0 0
V -2 0 10 20 0 0 0 2 0
P 5 22 0 1 0 1 0 1 0 0 0 0
P 6 22 0 1e-7 0 1e-7 0 1 0 0 0 0
E 8 -1 -1 -1 -1 0 0 0 0 0 0 0
U GEV MM
E 9 -1 -1 -1 -1 0 0 2 0 0 0 0
U MEV CM
V -1 0 0 0 -5 0 0 1 0
P 1 -11 0 0 -1 1.123 0.511 1 0 0 0 0
V -2 0 0 0 500 0 0 1 0
P 2 22 0 0 30 30 0 1 0 0 0 0
HepMC::IO_GenEvent-END_EVENT_LISTING
)";

constexpr char const* event_source = "[[source]]\nfile = 'events'\n";

void check_primary(Primary const& found, Primary const& expected) {
  CHECK(found.particle.species == expected.particle.species);
  CHECK_THAT(found.particle.energy, WithinRel(expected.particle.energy, 1e-6));
  CHECK(norm(found.particle.direction - expected.particle.direction) < 1e-15);
  CHECK(norm(found.position - expected.position) < 1e-15);
}

}  // namespace

TEST_CASE("An event file gives its final state, and accounts for what is not transported") {
  Scratch const scratch;
  auto const file = scratch.write("events", GENERATE(version_3, version_2));
  if (GENERATE(false, true)) {
    std::string const name = fmt::format("'{}'", file.string());
    REQUIRE(std::system(("gzip " + name + " && mv " + name + ".gz " + name).c_str()) == 0);
  }
  Sources const sources = sources_in(scratch, event_source);
  EventList const& events = sources.events;
  CHECK(events.numbers == std::vector<std::int64_t>{7, 8, 9});
  CHECK(events.weights == std::vector{2.5, 1.0, 1.0});
  CHECK(sources.warnings.size() == 1);
  REQUIRE(events.primary_events == std::vector<std::uint32_t>{0, 0, 2});
  check_primary(events.primaries[0], {{{0.6, 0, 0.8}, 4999.489, Species::electron}, {1, 0, 0}});
  check_primary(events.primaries[1], {{{0, 1, 0}, 1000, Species::photon}, {1, 2, 0}});
  check_primary(events.primaries[2], {{{0, 0, -1}, 0.6119971, Species::positron}, {0, 0, -5}});

  REQUIRE(events.skipped.size() == 3);
  CHECK_THAT(events.skipped.at({Skipped::Reason::species, 211}).energy, WithinRel(100, 1e-12));
  CHECK_THAT(events.skipped.at({Skipped::Reason::energy, 22}).energy, WithinRel(1e-4, 1e-12));
  CHECK(events.skipped.at({Skipped::Reason::position, 22}).energy == 30);
}

TEST_CASE("An event holds one from each file, and then the primaries of the beams") {
  Scratch const scratch;
  scratch.write("events", std::string(version_3) + version_2);
  CHECK(sources_in(scratch, event_source).events.numbers.size() == 6);
  Sources const sources =
      sources_in(scratch, beam_with("energy = '7 MeV'") + event_source + event_source +
                              "position = '0 0 4 cm'\n[run]\nevents = 2\nprimaries_per_event = 2");
  CHECK(sources.events.primary_events == std::vector<std::uint32_t>{0, 0, 0, 0, 0, 0, 1, 1});
  CHECK(sources.view().primary(2, 1).position.z == 4);
  CHECK(sources.view().primary(4, 1).particle.energy == 7);
}

TEST_CASE("An event file that is cut anywhere is refused") {
  Scratch const scratch;
  std::string const text = GENERATE(version_3, version_2);
  for (std::size_t size = 0; size + 1 < text.size(); size += 7) {
    scratch.write("events", text.substr(0, size));
    CHECK_THROWS_AS(sources_in(scratch, event_source), InputError);
  }
}

TEST_CASE("A damaged event is refused by its line") {
  auto const [whole, from, to, cause] =
      GENERATE(table<char const*, std::string, char const*, char const*>({
          {version_3, "11 3 0 4", "11 3 O 4", "events:9: 'O' is not a finite number"},
          {version_3, "11 3 0 4", "11 nan 0 4", "events:9: 'nan'"},
          {version_3, "P 4 1 211 0 0.3 0 0.5 0.4 1\n", "", "events:4: this line promises 6"},
          {version_3, "P 5 -2", "P 5 -3", "events:13: '-3' is not a whole number from -2 to 6"},
          {version_3, "[3] @ 10 20 0 0", "[5]", "events:4: the particles and vertices"},
          {version_3, "U MEV CM", "U TEV CM", "events:18: these units"},
          {version_3, "E 8 0 0", "8 0 0", "events:15: this line is no part"},
          {version_3, "HepMC::Version", "<LesHouchesEvents>", "events:1: this is not the start"},
          {version_2, "P 5 22 0 1 0 1 0 1 0 0 0 0\n", "", "events:12: this line promises 2"},
          {version_2, "0.000511 1 0 0 0 0", "0.000511", "events:9: this line is cut short"},
      }));
  Scratch const scratch;
  std::string text = whole;
  scratch.write("events", text.replace(text.find(from), from.size(), to));
  CHECK_THROWS_WITH(sources_in(scratch, event_source), mentions(cause));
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
