#include "transport/offload/service.hpp"

#include <future>
#include <map>
#include <set>

#include "../stepping/shower.hpp"
#include "transport/offload/work_queue.hpp"
#include "transport/solid/curved.hpp"

namespace fluence::test {
namespace {

using namespace transport::offload;
using transport::Step;

constexpr std::uint32_t lead = 0;
constexpr std::uint32_t argon = 1;
constexpr std::uint32_t layer = 2;
constexpr std::uint32_t stack = 3;
constexpr std::uint32_t vacuum = 4;
constexpr std::uint32_t layers = 20;
constexpr double light_speed = 29.9792458;

/// A row of layers along x from x = 0, each of 0.4 cm of lead and then 0.6 cm of liquid argon.
Problem calorimeter() {
  auto const at = [](std::uint32_t volume, double x) {
    Daughter daughter{volume, {}};
    daughter.transform.origin.x = x;
    return daughter;
  };
  Problem problem;
  Detector& detector = problem.detector;
  add_volume(detector, "G4_Pb", make_box({0.2, 5, 5}));
  add_volume(detector, "G4_lAr", make_box({0.3, 5, 5}));
  add_volume(detector, "G4_Galactic", make_box({0.5, 5, 5}), {at(lead, -0.3), at(argon, 0.2)});
  add_volume(detector, "G4_Galactic", make_box({10, 5, 5}), {at(layer, -9.5)});
  detector.volumes[stack].row = transport::Row{{1, 0, 0}, -10, 1, layers};
  add_volume(detector, "G4_Galactic", make_box({50, 50, 50}), {at(stack, 10)});
  return problem;
}

Settings logging_argon(std::string const& tuning = "") {
  use_device();
  Settings settings;
  settings.events = 4;
  settings.logs = true;
  settings.step_volumes = {argon};
  settings.tuning = read_tuning("slots=4096,subevent=8000," + tuning, "test");
  return settings;
}

/// The same volumes, summed.
Settings summing(Settings settings) {
  settings.logs = false;
  settings.cell_volumes.swap(settings.step_volumes);
  return settings;
}

/// Particles of each species in turn, along x from 1 cm before the face, at 5 ns.
std::vector<Handover> bunch(std::uint32_t count, double energy, std::uint64_t first_key) {
  std::vector<Handover> tracks(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    tracks[i] = {{{-1, 0, 0}, {1, 0, 0}, energy, 5}, first_key + i, i, static_cast<Species>(i % 3)};
  }
  return tracks;
}

/// A step of a log, with what the records before it say.
struct LoggedStep : Record {
  Point pre;
  Path pre_path = 0;
  double weight = 1;
};

struct Outcome : EventResult {
  std::vector<Record> records;
  std::vector<LoggedStep> steps;
  std::vector<Record> returns;  ///< from the logs or not
  int secondaries = 0;
  int misplaced_secondaries = 0;  ///< that do not start at the end of their parent's step

  /// Reads the family that follows a birth.
  void read_family(Record const& birth, std::size_t first, double weight) {
    Record last = birth;
    for (std::size_t end = first + birth.number; first < end; ++first) {
      Record const& record = records.at(first);
      if (record.starts_track()) {
        ++secondaries;
        misplaced_secondaries +=
            record.kind == Record::Kind::product &&
            (norm(record.point.position - last.point.position) > 1e-8 ||
             record.point.time != last.point.time || record.process != last.process);
        read_family(record, end -= record.number, weight * record.weight);
        continue;
      }
      if (record.kind == Record::Kind::step)
        steps.push_back({record, last.point, last.path, weight});
      if (record.kind == Record::Kind::end && record.fate >= Step::Fate::returned)
        returns.push_back(record);
      last = record;
    }
  }

  /// Every number in it.
  std::vector<double> flat() const {
    std::vector<double> all{energy.source, energy.deposited, energy.escaped, energy.killed,
                            energy.returned};
    auto const add = [&](auto... values) { (all.push_back(static_cast<double>(values)), ...); };
    for (CellSum const& cell : cells) add(cell.path, cell.volume, cell.deposit, cell.length);
    for (ReturnedTrack const& track : returned) add(track.key, track.ancestor);
    for (auto const* list : {&records, &returns}) {
      for (Record const& record : *list) {
        Point const& point = record.point;
        add(point.position.x, point.position.y, point.position.z, point.direction.x,
            point.direction.y, point.direction.z, point.energy, point.time);
        add(record.path, record.deposit, record.length, record.number, record.kind, record.species,
            record.process, record.step_end, record.fate);
      }
    }
    return all;
  }
};

Outcome run(Event& event, std::vector<Handover> const& tracks) {
  for (Handover const& track : tracks) event.submit(track);
  Outcome outcome;
  static_cast<EventResult&>(outcome) = event.finish([&](LogReader& log) {
    for (std::uint32_t i = 0; i < log.size(); ++i) outcome.records.push_back(log[i]);
  });
  for (std::size_t i = 0; i < outcome.records.size(); i += 1 + outcome.records[i].number) {
    outcome.read_family(outcome.records[i], i + 1, 1);
  }
  for (ReturnedTrack const& track : outcome.returned) outcome.returns.push_back(track.end);
  return outcome;
}

Outcome run_alone(Settings const& settings, std::vector<Handover> const& tracks,
                  Problem const& problem = calorimeter()) {
  Service service(problem, settings);
  Event event(service);
  return run(event, tracks);
}

template <class Track>
double energy_of(std::vector<Track> const& tracks) {
  double sum = 0;
  for (Track const& track : tracks) {
    sum += track.point.energy + (track.species == Species::positron ? 2 * electron_mass : 0);
  }
  return sum;
}

void check_balance(Outcome const& result, std::vector<Handover> const& tracks) {
  auto const [source, deposited, escaped, killed, returned] = result.energy;
  CHECK_THAT(source, WithinRel(energy_of(tracks), 1e-11));
  CHECK_THAT(deposited + escaped + killed + returned, WithinRel(source, 1e-11));
  CHECK_THAT(returned, WithinRel(energy_of(result.returns), 1e-11));
}

TEST_CASE("Empty, tiny and huge events on four threads balance, and equal the same events alone") {
  std::vector<std::vector<Handover>> const events{{},
                                                  bunch(1, 0.01, 10),
                                                  bunch(12, 300, 100),
                                                  bunch(5000, 0.05, 1000),
                                                  bunch(3, 2, 20),
                                                  bunch(1, 2000, 30)};
  // Without logs, long batches bring enough steps that miss the cells for several copying threads.
  Settings const settings = GENERATE(false, true)
                                ? summing(logging_argon("carriers=3,batch=64,cells=1"))
                                : logging_argon();
  Service service(calorimeter(), settings);

  std::vector<Outcome> alone;
  for (auto const& tracks : events) {
    Event event(service);
    check_balance(alone.emplace_back(run(event, tracks)), tracks);
  }
  CHECK(alone[2].energy.deposited > 0.8 * alone[2].energy.source);

  auto const work = [&](std::size_t first) {
    Event event(service);
    std::vector<Outcome> outcomes(events.size());
    for (std::size_t i = first; i < first + events.size(); ++i) {
      outcomes[i % events.size()] = run(event, events[i % events.size()]);
    }
    return outcomes;
  };
  std::array<std::future<std::vector<Outcome>>, 4> threads;
  for (std::size_t i = 0; i < threads.size(); ++i)
    threads[i] = std::async(std::launch::async, work, i);
  for (auto& thread : threads) {
    std::vector<Outcome> const mixed = thread.get();
    for (std::size_t i = 0; i < events.size(); ++i) CHECK((mixed[i].flat() == alone[i].flat()));
  }
  CHECK(service.statistics().submitted == std::uint64_t{5} * 5017);
}

TEST_CASE("A small event ends while a large one goes on") {
  Service service(calorimeter(), summing(logging_argon("slots=256")));
  Event large(service);
  Event small(service);
  for (Handover const& track : bunch(100'000, 50, 100)) large.submit(track);
  check_balance(run(small, bunch(3, 1, 0)), bunch(3, 1, 0));
  CHECK(service.statistics().submitted < 100'000);
}

TEST_CASE("No tuning changes a result, and tiny buffers lose nothing") {
  Problem problem = calorimeter();
  problem.physics.rayleigh = true;
  problem.field.uniform.strength = GENERATE(0, 2);
  bool const logs = GENERATE(false, true);
  auto const outcome = [&](std::string const& tuning) {
    Settings settings = logging_argon(tuning);
    settings.return_volumes = {vacuum};
    if (!logs) settings = summing(settings);
    std::vector<Handover> tracks = bunch(6, 200, 0);
    for (Handover& track : tracks) track.point.position.x = 0;
    return run_alone(settings, tracks, problem);
  };
  Outcome const usual = outcome("");
  CHECK((logs ? usual.steps.size() > 1000 : usual.cells.size() > 5));
  CHECK(usual.returns.size() > 10);
  for (char const* const tuning :
       {"slots=8,records=1,cells=2,fused=1,stride=5",
        "slots=8,records=1,cells=1,fused=99,fused_stride=50",
        "slots=8,fused=99,fused_stride=50,graph=2,eagerness=256",
        "slots=64,sort=2,fused=20,graph=2,wait=1", "fused=1,graph=1,batch=1,wait=2",
        "subevent=1,lanes=1", "subevent=30000"}) {
    INFO(tuning);
    CHECK((outcome(tuning).flat() == usual.flat()));
  }
}

TEST_CASE("Steps sum to the cells' sums, and lie in the volumes that their paths name") {
  Settings settings = logging_argon();
  settings.step_volumes = {lead, argon};
  settings.empty_steps = GENERATE(false, true);
  Outcome const outcome = run_alone(summing(settings), bunch(6, 300, 0));
  Service service(calorimeter(), settings);
  Event event(service);

  std::map<Path, CellSum> sums;
  int misplaced = 0;
  for (LoggedStep const& step : run(event, bunch(6, 300, 0)).steps) {
    if (step.species == Species::photon && step.deposit == 0) continue;
    sums[step.pre_path].deposit += step.deposit;
    sums[step.pre_path].length += step.species == Species::photon ? 0 : step.length;
    std::vector<Level> const levels = service.levels(step.pre_path);
    double const depth = step.pre.position.x - levels.at(1).copy;
    bool const is_inside = std::fabs(depth - (levels.at(2).volume == lead ? 0.2 : 0.7)) <
                           (levels[2].volume == lead ? 0.2 : 0.3) + 1e-8;
    if (!is_inside || levels[0].volume != stack || levels[2].daughter != levels[2].volume)
      ++misplaced;
  }
  CHECK(misplaced == 0);
  REQUIRE(outcome.cells.size() == sums.size());
  double total = 0;
  for (CellSum const& cell : outcome.cells) {
    CHECK_THAT(cell.deposit, WithinRel(sums[cell.path].deposit, 1e-10));
    // A very short step may lose no energy.
    if (settings.empty_steps) CHECK_THAT(cell.length, WithinRel(sums[cell.path].length, 1e-9));
    total += cell.deposit;
  }
  CHECK_THAT(total, WithinRel(outcome.energy.deposited, 1e-9));  // the vacuum takes next to nothing
}

TEST_CASE("The cells hold what a run of the same showers tallies") {
  constexpr std::uint32_t count = 300;
  constexpr double energy = 100;
  Results const results =
      simulate(beam_into(calorimeter().detector, Species::electron, energy, count));
  std::vector<Handover> tracks = bunch(count, energy, 1);
  for (Handover& track : tracks) track.species = Species::electron;
  double sum = 0;
  for (CellSum const& cell : run_alone(summing(logging_argon()), tracks).cells) sum += cell.deposit;
  auto const [mean, error] = results.tallies.per_primary({TallyLayout::deposit(argon)});
  CHECK_THAT(sum / count, WithinAbs(mean, 4 * std::sqrt(2) * error));
}

TEST_CASE("Tracks take the time that their speed needs, and nothing outruns light") {
  Settings settings = logging_argon();
  settings.return_volumes = {lead};
  Outcome const flights = run_alone(settings, bunch(3, electron_mass, 0));
  REQUIRE(flights.returns.size() == 3);
  for (Record const& track : flights.returns) {
    double const speed = track.species == Species::photon ? 1 : std::sqrt(3) / 2;  // as gamma is 2
    CHECK_THAT(track.point.time - 5, WithinRel(1 / (speed * light_speed), 1e-6));
  }

  Outcome const shower = run_alone(logging_argon(), bunch(3, 500, 0));
  double least_delay = infinity;
  for (LoggedStep const& step : shower.steps) {
    double const distance = norm(step.point.position - Vec3{-1, 0, 0});
    least_delay = min(least_delay, step.point.time - 5 - distance / light_speed);
  }
  CHECK_THAT(least_delay, WithinAbs(0, 1e-5));
}

TEST_CASE("A secondary starts where and when a step of its parent ends") {
  Settings settings = logging_argon();
  settings.step_volumes = {lead, argon, layer, stack, vacuum};
  Problem problem = calorimeter();
  problem.physics.list = GENERATE(transport::PhysicsList::fast, transport::PhysicsList::precise);
  Outcome const shower = run_alone(settings, bunch(3, 100, 1), problem);
  check_balance(shower, bunch(3, 100, 1));
  CHECK(shower.secondaries > 100);
  CHECK(shower.misplaced_secondaries == 0);
  CHECK(std::ranges::count(shower.records, Record::Kind::birth, &Record::kind) == 3);
  CHECK(std::ranges::count(shower.records, Record::Kind::entry, &Record::kind) == 0);

  double farthest = 0;
  for (LoggedStep const& step : shower.steps) {
    Vec3 const end = step.point.position;
    if (step.step_end != StepEnd::boundary || max(std::fabs(end.y), std::fabs(end.z)) > 4.99)
      continue;
    farthest = max(farthest, min(std::fabs(std::remainder(end.x, 1)),
                                 std::fabs(std::remainder(end.x - 0.4, 1))));
  }
  CHECK(farthest < 1e-13);  // from the faces of the layers
}

TEST_CASE("Photons react, and take no longer steps, as the host says") {
  Settings settings = logging_argon();
  settings.step_volumes = {vacuum};
  settings.reaction_tables.assign(ReactionGrid::bins + 1, 0.02F);
  settings.limits.resize(vacuum + 1);
  settings.limits[vacuum].photon_step = 7;
  settings.limits[vacuum].by_species[static_cast<int>(Species::photon)].reactions = 0;
  if (GENERATE(false, true)) settings = summing(settings);
  std::vector<Handover> tracks = bunch(4000, 10, 0);
  for (Handover& track : tracks) {
    track.species = Species::photon;
    track.point.direction.x = -1;
  }
  Outcome const outcome = run_alone(settings, tracks);
  check_balance(outcome, tracks);
  auto const within = [&](double length) {
    auto const count = std::ranges::count_if(outcome.returns, [&](Record const& end) {
      return end.fate == Step::Fate::reacts && -1 - end.point.position.x < length;
    });
    double const chance = -std::expm1(-0.02 * length);
    CHECK_THAT(count, WithinAbs(4000 * chance, 4 * std::sqrt(4000 * chance * (1 - chance))));
  };
  within(3);
  within(49);
  CHECK(std::ranges::none_of(outcome.steps,
                             [](Record const& step) { return step.length > 7 + 1e-9; }));
}

TEST_CASE("Tracks that leave a region come back, and can be submitted again") {
  Settings settings = logging_argon();
  settings.return_volumes = {argon};
  Service service(calorimeter(), summing(settings));
  Event event(service);
  std::vector<Handover> tracks = bunch(30, 50, 0);
  Outcome const outcome = run(event, tracks);
  check_balance(outcome, tracks);
  CHECK(outcome.cells.empty());
  std::set<std::uint32_t> ancestors;
  tracks.clear();
  for (auto const& [end, key, ancestor] : outcome.returned) {
    CHECK_THAT(end.point.position.x, WithinAbs(0.4, 1e-8));
    ancestors.insert(ancestor);
    tracks.push_back({end.point, key + 1, ancestor, end.species});
    tracks.back().point.position.x = 1;  // on the face of the next lead
  }
  CHECK(ancestors.size() > 25);

  Outcome const next = run(event, tracks);
  check_balance(next, tracks);
  CHECK(next.energy.deposited > 0.05 * next.energy.source);
}

TEST_CASE("A field bends offloaded tracks, and those that loop are killed") {
  Problem problem = calorimeter();
  problem.field.uniform = {{0, 0, 1}, 1};
  if (GENERATE(false, true)) {  // a rare solid, out of the way, needs another kernel
    problem.detector.volumes[lead].solid = make_torus(0.1, {0, 0.05}, {0, 2 * pi});
  }
  Settings settings = logging_argon();
  settings.return_volumes = {lead, layer};
  double const radius = 4;
  double const momentum = 0.1 * light_speed * radius;
  std::vector<Handover> tracks = bunch(3, std::hypot(momentum, electron_mass) - electron_mass, 0);
  tracks[2] = {{{-20, 0, 0}, {1, 0, 0}, 1, 0}, 2, 2, Species::electron};
  Outcome const outcome = run_alone(settings, tracks, problem);

  check_balance(outcome, tracks);
  CHECK(outcome.killed_tracks == 1);
  CHECK_THAT(outcome.energy.killed, WithinRel(1, 1e-6));
  REQUIRE(outcome.returns.size() == 2);
  double const sagitta = radius - std::sqrt(radius * radius - 1);
  CHECK_THAT(outcome.returns[0].point.position.y, WithinAbs(sagitta, 1e-4));
  CHECK_THAT(outcome.returns[1].point.position.y, WithinAbs(-sagitta, 1e-4));
}

TEST_CASE("Odd tracks are accounted for, and bad ones refused") {
  Service service(calorimeter(), logging_argon());
  Event event(service);
  std::vector<Handover> tracks = bunch(3, 0, 0);
  for (Handover const& faint : bunch(3, 1e-9, 3)) tracks.push_back(faint);
  for (Handover& track : tracks) track.point.position.x = 10.2;
  tracks.push_back({{{99, 0, 0}, {-3, 0, 0}, 7, 0}, 9, 0, Species::electron});
  Outcome const outcome = run(event, tracks);
  check_balance(outcome, tracks);
  CHECK(outcome.energy.escaped >= 7);

  double const nan = std::nan("");
  for (Point const& point :
       {Point{{}, {1, 0, 0}, -1, 0}, Point{{}, {1, 0, 0}, nan, 0}, Point{{}, {1, 0, 0}, 1e9, 0},
        Point{{}, {}, 1, 0}, Point{{nan, 0, 0}, {1, 0, 0}, 1, 0},
        Point{{}, {1, 0, 0}, 1, infinity}}) {
    CHECK_THROWS_AS(event.submit({point}), std::invalid_argument);
  }
}

TEST_CASE("An event that is abandoned leaves nothing to the next") {
  Settings settings = logging_argon();
  settings.events = 1;
  Service service(calorimeter(), settings);
  std::vector<Handover> const tracks = bunch(8, 250, 0);
  std::vector<double> first;
  {
    Event event(service);
    CHECK_THROWS_AS(Event(service), std::runtime_error);
    first = run(event, tracks).flat();
    for (Handover const& track : tracks) event.submit(track);
    CHECK_THROWS_AS(event.finish([](LogReader&) { throw std::range_error(""); }), std::range_error);
    CHECK((run(event, tracks).flat() == first));
    for (Handover const& track : tracks) event.submit(track);
  }
  Event event(service);
  CHECK((run(event, tracks).flat() == first));
}

TEST_CASE("A failure of the service reaches every thread that waits") {
  WorkQueue queue(3, 1);
  auto const wait = [&](std::uint32_t subevent) { return queue.wait(subevent); };
  auto first = std::async(std::launch::async, wait, 0);
  auto second = std::async(std::launch::async, wait, 1);
  while (!queue.has_waiting_thread()) std::this_thread::yield();
  std::exception_ptr const failure = std::make_exception_ptr(std::runtime_error("no device"));
  queue.fail(failure);
  CHECK((first.get() == failure));
  CHECK((second.get() == failure));
  CHECK((wait(2) == failure));
}

TEST_CASE("A cell's key holds all of its path") {
  for (Path const path : {Path{0}, ~Path{0}, Path{1} << 63, Path{5} << 125}) {
    CHECK(CellKey::of({path, 7}).nav().is({path, 7}));
  }
}

TEST_CASE("Bad settings of the service are refused") {
  for (char const* const text :
       {"slot=1", "slots", "slots=-1", "slots=1e30", "slots=nan", "batch=1.5", "wait=3"}) {
    CHECK_THROWS_AS(read_tuning(text, "test"), InputError);
  }
  Settings settings = logging_argon();
  settings.cell_volumes = {argon};
  CHECK_THROWS_AS(Service(calorimeter(), settings), InputError);
  settings = logging_argon();
  settings.step_volumes = {vacuum + 1};
  CHECK_THROWS_AS(Service(calorimeter(), settings), InputError);
}

}  // namespace
}  // namespace fluence::test
