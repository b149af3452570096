#include <cstdlib>

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "support/files.hpp"
#include "support/statistics.hpp"
#include "transport/source/sources.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// In a world that reaches 100 cm along each axis.
Sources sources_in(Scratch const& scratch, std::string const& text) {
  io::Section const input = io::Section::load(scratch.write("in.toml", text), {});
  return read_sources(input, make_stack("G4_Pb", 1, 1)).first;
}

std::string beam_with(std::string const& keys) {
  return "[[source]]\nparticle = 'gamma'\nposition = '1 2 3 cm'\ndirection = [1, 0, 0]\n" + keys +
         "\n";
}

/// Gives `measure` of one primary after another.
template <class Measure>
std::function<double()> sampler(Sources const& sources, Measure measure) {
  return [view = sources.view(), measure, index = std::uint64_t{0}]() mutable {
    return measure(view.primary(index++, 1));
  };
}

template <class Measure>
void check_moments(Sources const& sources, Measure measure, double mean, double deviation) {
  Moments const moments = moments_of(sampler(sources, measure), 40000);
  CHECK_THAT(moments.mean, WithinAbs(mean, 4 * moments.error));
  CHECK_THAT(std::sqrt(moments.variance), WithinRel(deviation, 0.015));  // 4 errors of a Gaussian
}

double energy_of(Primary const& primary) { return primary.particle.energy; }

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

TEST_CASE("A beam has the widths that it is given") {
  Sources const gaussian = sources_in({}, beam_with(R"(energy = '1 GeV'
energy_spread = '20 MeV'
spot.sigma = '1 3 mm'
divergence = '2 5 mrad')"));
  check_moments(gaussian, energy_of, 1000, 20);
  check_moments(
      gaussian, [](Primary const& p) { return p.position.y; }, 2, 0.1);
  check_moments(
      gaussian, [](Primary const& p) { return p.position.z; }, 3, 0.3);
  check_moments(
      gaussian, [](Primary const& p) { return p.particle.direction.y; }, 0, 0.002);
  check_moments(
      gaussian, [](Primary const& p) { return p.particle.direction.z; }, 0, 0.005);
  Primary const one = gaussian.view().primary(5, 1);
  CHECK(one.position.x == 1);
  CHECK_THAT(norm(one.particle.direction), WithinAbs(1, 1e-15));
  CHECK(norm(gaussian.view().axis(5, 1).at(1) - (one.position + one.particle.direction)) == 0);

  Sources const turned =
      sources_in({}, beam_with("energy = '1 GeV'\nspot.radius = '4 1 cm'\nacross = [9, 0, 1]"));
  check_moments(
      turned, [](Primary const& p) { return p.position.z; }, 3, 4.0 / 2);

  Sources const disc = sources_in({}, beam_with("energy = '1 GeV'\nspot.radius = '2 cm'"));
  auto const radius = [](Primary const& p) { return norm(p.position - Vec3{1, 2, 3}); };
  CHECK(chi_square_sigmas(
            sampler(disc, radius), [](double r) { return r; }, linear_edges(0, 2, 20), 40000) < 4);
}

TEST_CASE("Energies follow lines, a histogram or a table") {
  Scratch const scratch;
  scratch.write("bins.csv", "low,high,weight\n1000,2000,1\n2000,4000,6\n");
  scratch.write("table.csv", "weight,energy\n0,0\n3,1\n0,4\n");
  auto const spectrum = [&](std::string const& keys) {
    return sources_in(scratch, beam_with("spectrum = {" + keys + "}"));
  };
  auto const sigmas = [&](std::string const& keys, Function const& density, double low) {
    Sources const sources = spectrum(keys);
    return chi_square_sigmas(sampler(sources, energy_of), density, linear_edges(low, 4, 12), 40000);
  };
  Function const steps = [](double e) { return e < 2 ? 1 : 3; };
  Function const triangle = [](double e) { return e < 1 ? 3 * e : 4 - e; };
  CHECK(sigmas("kind='histogram', energies='1 2 4 MeV', weights=[1,6]", steps, 1) < 4);
  CHECK(sigmas("kind='histogram', file='bins.csv', unit='keV'", steps, 1) < 4);
  CHECK(sigmas("kind='table', energies='0 1 4 MeV', weights=[0,3,0]", triangle, 0) < 4);
  CHECK(sigmas("kind='table', file='table.csv', unit='MeV'", triangle, 0) < 4);
  CHECK_THAT(spectrum("kind='table', file='table.csv', unit='MeV'").mean_energy(),
             WithinRel(5.0 / 3, 1e-12));
  check_moments(spectrum("kind='lines', energies='5 1 9 MeV', weights=[1,3,0]"), energy_of, 2,
                std::sqrt(3.0));
}

TEST_CASE("Beams share the primaries by weight") {
  Sources const sources = sources_in({}, beam_with("energy = '1 MeV'\nweight = 3") +
                                             beam_with("energy = '99 MeV'\nweight = 0") +
                                             beam_with("energy = '5 MeV'"));
  check_moments(sources, energy_of, 2, std::sqrt(3.0));
}

TEST_CASE("An event file gives its final state, and accounts for what is not transported") {
  Scratch const scratch;
  auto const file = scratch.write("events", GENERATE(version_3, version_2));
  if (GENERATE(false, true)) {
    std::string const name = "'" + file.string() + "'";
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

TEST_CASE("An impossible source is refused") {
  std::string const file = event_source;
  auto const with = [](std::string const& keys) { return beam_with("energy = '1 MeV'\n" + keys); };
  auto const spectrum = [](std::string const& keys) {
    return beam_with("spectrum={" + keys + "}");
  };
  std::vector<std::pair<std::string, char const*>> const cases{
      {"", "source.particle is missing"},
      {with("spot.sigma = '-1 mm'"), "is negative"},
      {with("spot = {sigma = '1 mm', radius = '1 mm'}"), "needs one size"},
      {with("divergence = '1 2 3 mrad'"), "wrong number of values"},
      {with("energy_spread = '2 MeV'"), "out of range"},
      {with("across = [2, 0, 0]"), "lies along the axis"},
      {with("weight = 0"), "no beam with any weight"},
      {with("spectrum.kind = 'lines'"), "beside a spectrum"},
      {spectrum("kind='lines', energies='1 eV', weights=[1]"), "outside the range"},
      {spectrum("kind='lines', energies='1 MeV', weights=[-1]"), "weight of -1"},
      {spectrum("kind='histogram', energies='1 2 MeV', weights=[1,1]"), "does not fit 2 energies"},
      {spectrum("kind='table', energies='2 1 MeV', weights=[1,1]"), "do not rise"},
      {spectrum("kind='table', energies='2 MeV', weights=[1]"), "empty spectrum"},
      {file + "[run]\nevents = 4", "holds 3 events, and the run has 4"},
      {file + "[run]\nprimaries_per_event = 2", "there are none"},
      {file + "position = '1 0 0 km'", "no particle that Fluence can transport"},
  };
  Scratch const scratch;
  scratch.write("events", version_3);
  for (auto const& [text, cause] : cases)
    CHECK_THROWS_WITH(sources_in(scratch, text), mentions(cause));
}

}  // namespace fluence::test
