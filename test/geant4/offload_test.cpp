#include <algorithm>
#include <cstdlib>
#include <random>

#include "geant4/options.hpp"
#include "offload_application.hpp"
#include "offload_detector.hpp"
#include "support/catch.hpp"

// Lengths are in mm, energies in MeV and times in ns.
namespace fluence::test {
namespace {

Primary into_calorimeter(char const* particle, double energy) {
  return {particle, energy, {0, 0, -100}, {0, 0, 1}};
}

std::vector<std::vector<Primary>> showers(std::size_t count) {
  return {count, {into_calorimeter("e-", 60)}};
}

/// An event of photons through each test volume.
std::vector<std::vector<Primary>> rays() {
  std::mt19937 random(1);
  auto const near = [&](double reach) {
    std::uniform_real_distribution<double> any(-reach, reach);
    return G4ThreeVector{any(random), any(random), any(random)};
  };
  std::vector<std::vector<Primary>> events;
  for (G4ThreeVector const& centre : test_volumes()) {
    std::vector<Primary>& event = events.emplace_back();
    for (int i = 0; i < 30; ++i) {
      G4ThreeVector const start = G4ThreeVector(0, 0, i % 2 == 0 ? 200 : -200) + near(60);
      event.push_back({"gamma", 1, centre + start, near(35) - start});
    }
  }
  return events;
}

void check_balance(geant4::Balance const& energy) {
  CHECK_THAT(energy.deposited + energy.escaped + energy.killed + energy.returned,
             WithinAbs(energy.offloaded, 1e-6 * energy.offloaded));
}

/// The difference between two samples' mean deposits in the lead, in standard errors.
double pull_in_lead(std::vector<EventRecord> const& first, std::vector<EventRecord> const& second) {
  double difference = 0;
  double variance = 0;
  double mean = 0;
  for (auto const* sample : {&first, &second}) {
    double sum = 0;
    double squares = 0;
    for (EventRecord const& event : *sample) {
      double lead = 0;
      for (auto const& [place, hits] : event.cells)
        lead += place.starts_with("lead") * hits.deposit;
      sum += lead;
      squares += lead * lead;
    }
    double const count = sample->size();
    mean = sum / count;
    difference = mean - difference;
    variance += (squares - sum * sum / count) / (count * (count - 1));
  }
  CHECK(std::sqrt(variance) < 0.05 * mean);  // or a small pull would say little
  return difference / std::sqrt(variance);
}

}  // namespace

TEST_CASE("Detectors see the same flights through every solid and placement as in Geant4") {
  std::vector const expected = run(rays(), {"mode off"});
  std::vector const found = run(rays());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(expected[i].balance.tracks == 0);
    CHECK(found[i].balance.tracks >= 30);
    CHECK(expected[i].cells.size() > 1);
    CHECK(found[i].cells.size() == expected[i].cells.size());
    for (auto const& [place, hits] : expected[i].cells) {
      INFO(place);
      REQUIRE(found[i].cells.contains(place));
      CHECK_THAT(found[i].cells.at(place).length, WithinAbs(hits.length, 1e-3));
      // Geant4 keeps the sack; and it enters the world anew after steps of no length in a G4Hype.
      if (place.starts_with("sack") || place.starts_with("world")) continue;
      CHECK(found[i].cells.at(place).entries == hits.entries);
      CHECK(found[i].cells.at(place).volume_agrees);
    }
  }
}

TEST_CASE("What Geant4 keeps is named") {
  run(showers(1));
  for (char const* part : {"Potato 'potato'", "Gradient"}) {
    CHECK_THAT(geant4::differences(), mentions(part));
  }
  run(showers(1), {"regions Front"});
  CHECK_THAT(geant4::differences(), !mentions("Potato"));
}

TEST_CASE("Showers agree with Geant4's, in all regions or in one") {
  std::vector const alone = run(showers(60), {"mode off"});
  CHECK(std::fabs(pull_in_lead(alone, run(showers(60), {"hits deposits"}))) < 4);

  std::vector const shared = run(showers(60), {"regions Front"});
  CHECK(std::fabs(pull_in_lead(alone, shared)) < 4);
  CHECK(std::ranges::any_of(shared, [](EventRecord const& e) { return e.balance.returned > 10; }));
  for (EventRecord const& event : shared) {
    check_balance(event.balance);

    CHECK(event.balance.deposited > 0);
    CHECK_THAT(event.deposit + event.escaped, WithinRel(60, 1e-6));
  }
  for (EventRecord const& event : run(showers(10), {"regions Front", "hits sums"})) {
    check_balance(event.balance);
    CHECK_THAT(event.deposit + event.escaped, WithinRel(60, 1e-6));
  }
}

TEST_CASE("Each event gets its own hits, as steps or as sums") {
  std::vector<std::vector<Primary>> const events{
      {},
      {into_calorimeter("gamma", 1e-4)},
      {into_calorimeter("e+", 100), into_calorimeter("gamma", 50)},
      {into_calorimeter("mu-", 1000)},
      std::vector(20, into_calorimeter("e-", 20)),
      {into_calorimeter("e+", 0)}};
  std::vector const steps = run(events);
  std::vector const sums = run(events, {"hits sums"});
  CHECK(steps[0].balance.tracks == 0);
  CHECK_THAT(steps[2].balance.offloaded, WithinRel(150 + 2 * 0.510999, 1e-7));
  CHECK_THAT(steps[2].deposit, WithinRel(steps[2].balance.deposited, 1e-6));
  CHECK(steps[2].track_ids.size() > 50);
  CHECK(std::ssize(steps[2].track_ids) == *steps[2].track_ids.rbegin());
  CHECK(steps[2].photon_deposit > 0);
  CHECK(steps[2].photon_deposit < 0.2 * steps[2].deposit);
  for (std::size_t i = 0; i < events.size(); ++i) {
    check_balance(steps[i].balance);
    CHECK(sums[i].balance.deposited == steps[i].balance.deposited);
    CHECK_THAT(sums[i].deposit, WithinAbs(steps[i].deposit, 1e-6));
    for (auto const& [place, hits] : sums[i].cells) {
      CHECK_THAT(hits.deposit, WithinAbs(steps[i].cells.at(place).deposit, 1e-6));
    }
  }
  CHECK(sums[4].in("lead").steps == 1);
}

TEST_CASE("An event does not depend on the others, and differs from them") {
  std::vector events = showers(4);
  std::vector const calm = run(events);
  events[3].assign(20, into_calorimeter("e-", 50));
  std::vector const busy = run(events);
  for (int i = 0; i < 3; ++i) CHECK(busy[i].deposit == calm[i].deposit);
  CHECK(calm[0].deposit != calm[1].deposit);
}

TEST_CASE("Weights reach the detectors") {
  Primary primary{"e-", 0.5, {0, 0, -53}, {0, 0, 1}, 0.25};  // which stops in the silicon
  for (std::string const hits : {"steps", "sums"}) {
    CHECK_THAT(run({{primary}}, {"hits " + hits})[0].deposit, WithinRel(0.125, 0.1));
  }
}

TEST_CASE("A track that crosses a region keeps its identity") {
  EventRecord const event =
      run({{{"gamma", 1, {1000, -1000, -500}, {0, 0, 1}}}})[0];  // Geant4 keeps the Gradient
  CHECK(event.balance.tracks == 2);
  CHECK(event.track_ids == std::set{1});
  CHECK(event.in("world").entries == 1);
  CHECK_THAT(event.in("gradient").last_time, WithinRel(5 + 600 / 299.792458, 1e-7));
  CHECK_THAT(event.in("world").last_time, WithinRel(5 + 2500 / 299.792458, 1e-7));
}

TEST_CASE("The mode speed-of-light kills what would be offloaded") {
  EventRecord const event = run(showers(1), {"mode speed-of-light"})[0];
  CHECK(event.cells.empty());
  CHECK(event.balance.killed == 60);

  EventRecord const behind = run(showers(1), {"mode speed-of-light", "regions Back"})[0];
  CHECK(behind.deposit > 0);
  CHECK_THAT(behind.deposit + behind.escaped + behind.balance.killed, WithinRel(60, 1e-6));
}

TEST_CASE("A uniform field bends electrons in its volume alone") {
  double const radius = std::sqrt(100 * (100 + 2 * 0.510999)) / 0.299792458;
  G4ThreeVector const exit =
      run({{{"e-", 100, {0, -1000, -500}, {0, 0, 1}}}})[0].in("uniform").last_position;
  CHECK_THAT(exit.x(), WithinAbs(radius - std::sqrt(radius * radius - 200 * 200), 0.01));
}

TEST_CASE("Another field is sampled if the user asks, and again when it changes") {
  std::vector<std::vector<Primary>> const events{{{"e-", 100, {1000, -1000, -500}, {0, 0, 1}}}};
  for (double const tesla : {0.25, 0.5}) {
    OffloadDetector::gradient_tesla = tesla;
    EventRecord const kept = run(events, {"mode off"})[0];
    EventRecord const mapped = run(events, {"field_map 5 cm"})[0];
    CHECK(mapped.balance.returned == 0);
    CHECK(kept.in("gradient").last_position.x() > 1010);
    CHECK((mapped.in("gradient").last_position - kept.in("gradient").last_position).mag() < 0.05);
  }
}

TEST_CASE("Bad settings are refused") {
  for (std::string const setting :
       {"mode fast", "hits all", "regions a,,b", "field_map -1 cm", "field_map nan cm",
        "field_map 2", "tuning slots=x", "physics best", "time_cut 5 ns", "time_cut all -1 ns",
        "energy_cut all mu- 1 MeV", "energy_cut all e- 1 cm", "roulette all gamma 1 MeV",
        "roulette all gamma 1 MeV 0.1", "roulette ,"}) {
    CHECK(test::apply("/fluence/" + setting) != 0);
  }
  CHECK_THROWS_WITH(geant4::UserSettings().set("mood", "off"), mentions("no setting 'mood'"));
}

TEST_CASE("The environment overrules other settings") {
  setenv("FLUENCE_MODE", "of", 1);
  CHECK_THROWS_WITH(geant4::UserSettings(), mentions("FLUENCE_MODE: 'of' is not known"));
  setenv("FLUENCE_MODE", "off", 1);
  geant4::UserSettings settings;
  unsetenv("FLUENCE_MODE");
  settings.set("mode", "offload");
  CHECK(settings.options().mode == geant4::Mode::off);
  CHECK(settings.overruling() == std::vector<std::string>{"FLUENCE_MODE=off"});
}

}  // namespace fluence::test
