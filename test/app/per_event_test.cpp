#include <cmath>
#include <numeric>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

using Items = std::map<std::string, Item>;

/// Showers in a mesh so fine that a few of them fill several chunks. The tally of cells has the
/// name of the group of lists.
class EventRuns : public CuedProgram {
 public:
  EventRuns() {
    write("in.toml", R"(solver = "transport"
geometry.file = "testem3.gdml"
stepping.track_slots = 200
[[source]]
particle = "e-"
energy = "30 MeV"
energy_spread = "5 MeV"
position = "-22 0 0 cm"
direction = [1, 0, 0]
spot = { sigma = "2 1 mm" }
[tallies]
cells = [{ name = "events", volumes = "layer", sensitive = "argon", per_event = true }]
events = [{ name = "argon", volumes = "argon" }]
[[tallies.meshes]]
name = "fine"
min = "-20 -9 -9 cm"
max = "-19 9 9 cm"
bins = [1000, 2, 1]
per_event = true
[run]
events = 240
primaries_per_event = 3
)");
  }

  Items finish(std::string const& output, std::string const& options = "", int ranks = 1) const {
    std::string const arguments = fmt::format("run in.toml -o {} {}", output, options);
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    return read_results(path() / output);
  }

  /// Runs a command once the first chunk of events is written.
  Exit interrupt(std::string const& command, std::string const& options = "") const {
    cue("in_events", 3, command);
    Exit const exit = run("run in.toml -o in.h5 " + options);
    forget_cues();
    return exit;
  }

  std::filesystem::path file_of_events() const {
    for (std::filesystem::path const& file : std::filesystem::directory_iterator(path())) {
      if (file.extension() == ".events") return file;
    }
    return {};
  }
};

Items lists_of(Items items) {
  std::erase_if(items, [](auto const& item) {
    std::string const& name = item.first;
    return !name.starts_with("source/primaries/") &&
           !name.starts_with("tallies/cells/events/events/") &&
           !name.starts_with("tallies/meshes/fine/events/");
  });
  REQUIRE(items.size() == 13);
  return items;
}

/// Checks a tally's lists against its means, and returns each event's total.
std::vector<double> check_against_means(Items const& items, std::string const& group) {
  std::vector<double> const& offsets = items.at(group + "events/offsets").numbers;
  std::vector<double> const& index = items.at(group + "events/index").numbers;
  std::vector<double> const& energies = items.at(group + "events/energy_deposit").numbers;
  std::vector<double> const& means = items.at(group + "energy_deposit").numbers;
  REQUIRE(offsets.size() == items.at("counters/events").numbers[0] + 1);
  REQUIRE(offsets.front() == 0);
  REQUIRE(offsets.back() == index.size());
  REQUIRE(energies.size() == index.size());

  std::vector<double> totals(offsets.size() - 1);
  std::vector<double> sums(means.size());
  int disorders = 0;
  for (std::size_t event = 0; event < totals.size(); ++event) {
    for (auto i = static_cast<std::size_t>(offsets[event]); i < offsets[event + 1]; ++i) {
      if (energies.at(i) <= 0 || (i > offsets[event] && index[i] <= index[i - 1])) ++disorders;
      totals[event] += energies[i];
      sums.at(static_cast<std::size_t>(index[i])) += energies[i];
    }
  }
  CHECK(disorders == 0);
  double const primaries = items.at("counters/primaries").numbers[0];
  CHECK(std::ranges::equal(sums, means, [&](double sum, double mean) {
    return std::abs(sum - mean * primaries) < 1e-6;  // a term is rounded to 2^-32 MeV
  }));
  return totals;
}

void check_against_tallies(Items const& items) {
  check_against_means(items, "tallies/meshes/fine/");
  CHECK(std::ranges::equal(check_against_means(items, "tallies/cells/events/"),
                           items.at("tallies/events/argon/energy_deposit").numbers,
                           [](double a, double b) { return std::abs(a - b) < 1e-6; }));
}

}  // namespace

TEST_CASE("Each event's deposits add up to the tallies, and are the same bits however it is run") {
  EventRuns const runs;
  Items const items = runs.finish("straight.h5");
  check_against_tallies(items);
  Items const straight = lists_of(items);
  CHECK(straight.at("tallies/meshes/fine/events/index").numbers.size() > 65536);  // two chunks
  CHECK(straight.at("tallies/meshes/fine/events/energy_deposit").units == "MeV");

  std::vector<double> const& energies = straight.at("source/primaries/energy").numbers;
  CHECK(std::abs(std::reduce(energies.begin(), energies.end()) -
                 items.at("tallies/energy/source").numbers[0]) < 1e-6);
  CHECK(straight.at("source/primaries/offsets").numbers.at(7) == 21);
  CHECK(straight.at("source/primaries/particle").numbers == std::vector<double>(720, 11));
  CHECK(straight.at("source/primaries/position").numbers.at(3 * 719L) == -22);
  CHECK(straight.at("source/primaries/direction").numbers.at(3 * 719L) == 1);

  CHECK((lists_of(runs.finish("ranks.h5", "--set stepping.track_slots=1000", 3)) == straight));

  // It is stopped, killed, stopped, and finished on more ranks.
  CHECK(runs.interrupt("kill -TERM $PPID").status == 3);
  CHECK(runs.interrupt("kill -KILL $PPID", "--restart").status != 0);
  CHECK(runs.count_files(".part") == 1);
  CHECK(runs.interrupt("kill -TERM $PPID", "--restart").status == 3);
  CHECK(runs.count_files(".events") == 2);
  std::ofstream(runs.file_of_events(), std::ios::app) << "what was written after the checkpoint";
  CHECK(
      (lists_of(runs.finish("in.h5", "--restart --set stepping.track_slots=100", 2)) == straight));

  runs.finish("staged.h5", "--set run.events=200");
  CHECK((lists_of(runs.finish("staged.h5", "--restart", 2)) == straight));
  CHECK(runs.count_files(".events") + runs.count_files(".part") == 0);
}

TEST_CASE("The events of a checkpoint outlive another run, and damage to them is found") {
  EventRuns const runs;
  REQUIRE(runs.interrupt("kill -TERM $PPID").status == 3);
  std::filesystem::path const file = runs.file_of_events();
  std::string const whole = StoredRuns::bytes_of(file);

  std::string changed = whole;
  changed.at(1000) ^= 1;
  for (std::string const& bytes : {changed, whole.substr(0, whole.size() - 1)}) {
    runs.write(file.filename().string(), bytes);
    Exit const exit = runs.run("run in.toml -o in.h5 --restart");
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions(file.filename().string()) && mentions("damaged or truncated"));
  }
  runs.write(file.filename().string(), whole);

  Exit const full = runs.interrupt("echo .part >full", "--restart");
  CHECK(full.status == 1);
  CHECK_THAT(full.err, mentions("cannot write the events") && mentions("No space left"));

  runs.finish("in.h5", "--set run.seed=2 --set run.events=5");
  CHECK((StoredRuns::bytes_of(file) == whole));
  Items const resumed = runs.finish("in.h5", "--resume");
  CHECK(resumed.at("provenance/restarts").numbers[0] == 1);
  check_against_tallies(resumed);
  CHECK(runs.count_files(".events") + runs.count_files(".part") == 0);
}

TEST_CASE("Merging joins the events of the runs") {
  EventRuns const runs;
  Items const first = lists_of(runs.finish("a.h5", "--set run.events=60"));
  Items const second = lists_of(runs.finish("b.h5", "--set run.events=3 --set run.seed=2"));
  REQUIRE(runs.run("merge a.h5 b.h5 -o all.h5").status == 0);
  Items const merged = read_results(runs.path() / "all.h5");
  check_against_tallies(merged);
  for (auto const& [name, item] : first) {
    CAPTURE(name);
    Item joined = item;
    bool const is_offsets = name.ends_with("offsets");
    if (is_offsets) joined.numbers.pop_back();
    for (double const value : second.at(name).numbers) {
      joined.numbers.push_back(is_offsets ? item.numbers.back() + value : value);
    }
    CHECK((merged.at(name) == joined));
  }
}

TEST_CASE("A file's events keep their primaries, and their deposits are not weighted") {
  EventRuns const runs;
  runs.write("photons", photon_events({2, 0, -1, 5}));
  Items const items = runs.finish(
      "in.h5", "--set \"source={file='photons', position='-19.9 0 0 cm'}\" --set run={events=4}");
  CHECK(items.at("source/primaries/offsets").numbers == std::vector<double>{0, 1, 2, 3, 4});
  CHECK(items.at("source/primaries/energy").numbers == std::vector<double>{1, 2, 3, 4});
  CHECK(items.at("source/primaries/particle").numbers == std::vector<double>(4, 22));
  std::vector<double> const& cells = items.at("tallies/cells/events/events/energy_deposit").numbers;
  std::vector<double> const& argon = items.at("tallies/events/argon/energy_deposit").numbers;
  CHECK(std::abs(std::reduce(cells.begin(), cells.end()) -
                 std::reduce(argon.begin(), argon.end())) < 1e-6);
}

TEST_CASE("Events that deposit nothing have empty lists") {
  EventRuns const runs;
  Items const items =
      runs.finish("in.h5", "--set source.0.direction=[-1,0,0] --set run.events=70000");
  CHECK((items.at("tallies/meshes/fine/events/offsets").numbers == std::vector<double>(70001)));
  CHECK(items.at("tallies/meshes/fine/events/index").numbers.empty());
  CHECK(items.at("source/primaries/offsets").numbers.back() == 210000);

  Exit const exit = runs.run("run in.toml --set tallies.cells.0.omit_empty=true");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("omit_empty") && mentions("per_event"));
}

}  // namespace fluence::test
