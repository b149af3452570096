#include <cmath>
#include <numeric>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

using Merged = std::map<std::string, Item>;
using Numbers = std::vector<double>;

/// Runs of TestEM3 at an energy low enough for its cells to differ from run to run.
class Parts : public Program {
 public:
  Parts() { score_everything("20 MeV"); }

  /// Makes SEED.h5.
  Merged make(int seed, int events, std::string const& options = "", int ranks = 1) const {
    std::string const arguments = fmt::format(
        "run in.toml -o {0}.h5 --set run.seed={0} --set run.events={1} {2}", seed, events, options);
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    return read_results(path() / fmt::format("{}.h5", seed));
  }

  Merged merge(std::string const& files, std::string const& output = "all.h5") const {
    Exit const exit = run("merge " + files + " -o " + output);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in " + output));
    return read_results(path() / output);
  }

  void check_refusal(std::string const& files, std::vector<std::string> const& words) const {
    Exit const exit = run("merge " + files + " -o refused.h5");
    CAPTURE(files);
    CHECK(exit.status == 2);
    for (std::string const& word : words) CHECK_THAT(exit.err, mentions(word));
    CHECK(!std::filesystem::exists(path() / "refused.h5"));
  }
};

double value_of(Merged const& result, std::string const& name, std::size_t index = 0) {
  return result.at(name).numbers.at(index);
}

std::size_t index_of(Merged const& result, std::string const& volume) {
  std::vector<std::string> const& names = result.at("tallies/volumes/name").texts;
  return std::ranges::find(names, volume) - names.begin();
}

double total_of(Numbers const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Expects sum(x) / sum(w), and the textbook error of such a ratio.
void check_ratio(Merged const& result, std::string const& name, std::size_t index, Numbers const& x,
                 Numbers const& w) {
  double const n = x.size();
  double const mean = total_of(x) / total_of(w);
  double squares = 0;
  for (std::size_t i = 0; i < x.size(); ++i) squares += std::pow(x[i] - mean * w[i], 2);
  CAPTURE(name);
  REQUIRE(squares > 0);
  CHECK_THAT(value_of(result, name, index), WithinRel(mean, 1e-9));
  CHECK_THAT(value_of(result, name + "_error", index),
             WithinRel(std::sqrt(squares * n / (n - 1)) / total_of(w), 1e-9));
}

void check_same_tallies(Merged const& found, Merged const& expected) {
  for (auto const& [name, item] : expected) {
    if (!name.starts_with("tallies/") && !name.starts_with("counters/")) continue;
    CAPTURE(name);
    CHECK(found.at(name).texts == item.texts);
    CHECK(std::ranges::equal(found.at(name).numbers, item.numbers, [](double a, double b) {
      return a == b || std::abs(a - b) <= 1e-9 * std::abs(b) + 1e-25 ||
             (std::isnan(a) && std::isnan(b));
    }));
  }
}

}  // namespace

TEST_CASE("Merged runs give the statistics of all their events together") {
  Parts const parts;
  std::vector const runs{parts.make(1, 1), parts.make(2, 150, "--set stepping.sort=energy", 2),
                         parts.make(3, 49)};
  Merged const all = parts.merge("1.h5 2.h5 3.h5");

  // Each event is one primary, so the per-event lists hold the samples behind a volume's tally.
  for (std::string const score : {"energy_deposit", "visible_energy"}) {
    Numbers samples;
    for (Merged const& run : runs) {
      Numbers const& own = run.at("tallies/events/argon/" + score).numbers;
      samples.insert(samples.end(), own.begin(), own.end());
    }
    CHECK(all.at("tallies/events/argon/" + score).numbers == samples);
    check_ratio(all, "tallies/volumes/" + score, index_of(all, "argon"), samples, Numbers(200, 1));
    std::string const stem =
        score == "visible_energy" ? "tallies/events/argon/visible_" : "tallies/events/argon/";
    check_ratio(all, stem + "mean", 0, samples, Numbers(200, 1));
    double const rms = value_of(all, stem + "mean_error") * std::sqrt(200);
    CHECK_THAT(value_of(all, stem + "rms"), WithinRel(rms, 1e-9));
    CHECK_THAT(value_of(all, stem + "resolution"), WithinRel(rms * 200 / total_of(samples), 1e-9));
  }

  for (std::string const name : {"tallies/fluences/argon/photons", "tallies/fluences/1/electrons",
                                 "tallies/times/argon/energy_deposit"}) {
    double const sum = value_of(runs[0], name, 1) + 150 * value_of(runs[1], name, 1) +
                       49 * value_of(runs[2], name, 1);
    REQUIRE(sum > 0);
    CHECK_THAT(value_of(all, name, 1), WithinRel(sum / 200, 1e-12));
  }

  for (auto const& [name, item] : runs[1]) {
    if (name.starts_with("restart/")) continue;
    CAPTURE(name);
    REQUIRE(all.contains(name));
    CHECK(all.at(name).units == item.units);
    if (name.starts_with("timings/")) CHECK(all.at(name).numbers.size() == 4);
    if (name.ends_with("edges") || name.ends_with("/mass")) CHECK(all.at(name) == item);
    if (name.starts_with("counters/") || name == "tallies/energy/escaped") {
      double const sum = value_of(runs[0], name) + item.numbers.at(0) + value_of(runs[2], name);
      CHECK_THAT(value_of(all, name), WithinRel(sum, 1e-12));
    }
  }
  CHECK(value_of(all, "tallies/energy/source") == 200 * 20);
  CHECK(all.at("provenance/parts/seed").numbers == Numbers{1, 2, 3});
  CHECK(all.at("provenance/parts/events").numbers == Numbers{1, 150, 49});
  CHECK(value_of(all, "ranks") == 4);
  CHECK(total_of(all.at("ranks/primaries").numbers) == 200);

  // The errors of 200 events are themselves uncertain, by up to a tenth for these tallies.
  Merged const straight = parts.make(4, 200);
  for (std::string const name :
       {"tallies/meshes/shower/dose", "tallies/depth/energy_deposit", "tallies/energy/deposited",
        "tallies/radius/energy_deposit", "tallies/cells/layers/energy_deposit"}) {
    CAPTURE(name);
    double const error = value_of(all, name + "_error");
    CHECK_THAT(value_of(all, name), WithinAbs(value_of(straight, name), 4 * std::sqrt(2) * error));
    CHECK_THAT(error, WithinRel(value_of(straight, name + "_error"), 0.4));
  }

  parts.merge("1.h5 2.h5", "some.h5");
  Merged const in_stages = parts.merge("some.h5 3.h5", "stages.h5");
  check_same_tallies(in_stages, all);
  CHECK(in_stages.at("provenance/parts/file") == all.at("provenance/parts/file"));
}

TEST_CASE("A mean over the primaries that leave is merged over those alone") {
  Parts const parts;
  // One beam stops in the calorimeter, and the other crosses only its last millimetre.
  parts.edit("in.toml", "[source]", R"([[source]]
particle = "e-"
energy = "20 MeV"
position = "19.9 0 0 cm"
direction = [1, 0, 0]
[[source]])");
  Numbers left;
  Numbers angles;
  Numbers transmitted;
  Numbers energies;
  for (int seed = 1; seed <= 8; ++seed) {
    Merged const run = parts.make(seed, 1);
    transmitted.push_back(value_of(run, "tallies/exit_angle/transmitted"));
    left.push_back(transmitted.back() + value_of(run, "tallies/exit_angle/backscattered"));
    angles.push_back(left.back() > 0 ? value_of(run, "tallies/exit_angle/mean") : 0);
    energies.push_back(
        transmitted.back() > 0 ? value_of(run, "tallies/exit_angle/transmitted_energy") : 0);
  }
  parts.merge("1.h5 2.h5 3.h5", "a.h5");
  parts.merge("4.h5 5.h5 6.h5 7.h5", "b.h5");
  Merged const all = parts.merge("a.h5 b.h5 8.h5");
  check_ratio(all, "tallies/exit_angle/transmitted", 0, transmitted, Numbers(8, 1));
  check_ratio(all, "tallies/exit_angle/mean", 0, angles, left);
  check_ratio(all, "tallies/exit_angle/transmitted_energy", 0, energies, transmitted);
}

TEST_CASE("Cells that some runs leave out are merged by their labels") {
  Parts const parts;
  parts.edit(
      "in.toml", "cells = [",
      R"(cells = [{ name = "sparse", volumes = "layer", sensitive = "argon", omit_empty = true },)");
  std::size_t most_rows = 0;
  for (int seed = 1; seed <= 4; ++seed) {
    most_rows =
        std::max(most_rows, parts.make(seed, 1).at("tallies/cells/sparse/volume").numbers.size());
  }
  Merged const all = parts.merge("1.h5 2.h5 3.h5 4.h5");
  REQUIRE(all.at("tallies/cells/sparse/volume").numbers.size() > most_rows);

  Numbers const& deposits = all.at("tallies/cells/layers/energy_deposit").numbers;
  for (std::string const name : {"energy_deposit", "energy_deposit_error", "visible_energy",
                                 "volume", "copy_numbers", "centre"}) {
    Numbers const& dense = all.at("tallies/cells/layers/" + name).numbers;
    Numbers kept;
    for (std::size_t i = 0; i < dense.size(); ++i) {
      if (deposits[i * deposits.size() / dense.size()] > 0) kept.push_back(dense[i]);
    }
    CAPTURE(name);
    CHECK(all.at("tallies/cells/sparse/" + name).numbers == kept);
  }
}

TEST_CASE("Runs of one event file are merged by weight, and keep the spread of its events") {
  Parts const parts;
  Numbers weights;
  for (int i = 0; i < 40; ++i) weights.push_back(i % 7 == 3 ? -0.5 : 1 + 0.1 * i);
  parts.write("events", photon_events(weights));
  parts.write("in.toml", R"(solver = "transport"
geometry.file = "testem3.gdml"
source.file = "events"
tallies.events = [{ name = "argon", volumes = "argon" }, { name = "all", volumes = "world" }]
)");
  Merged const first = parts.make(1, 40);
  parts.make(2, 40);
  parts.make(3, 40);
  parts.make(4, 10);

  Merged const all = parts.merge("1.h5 2.h5 3.h5 4.h5");
  Numbers const& w = all.at("source/event_weight").numbers;
  Numbers const& numbers = all.at("source/event_number").numbers;
  REQUIRE(w.size() == 130);
  auto const mean_of = [&](Numbers const& x) {
    return std::inner_product(w.begin(), w.end(), x.begin(), 0.0) / total_of(w);
  };
  double const argon = mean_of(all.at("tallies/events/argon/energy_deposit").numbers);
  CHECK_THAT(value_of(all, "tallies/volumes/energy_deposit", index_of(all, "argon")),
             WithinRel(argon, 1e-9));
  CHECK_THAT(value_of(all, "tallies/events/argon/mean"), WithinRel(argon, 1e-9));
  CHECK_THAT(value_of(all, "counters/weighted_primaries"), WithinRel(total_of(w), 1e-12));
  // An event's number is the energy of both its particles.
  CHECK_THAT(value_of(all, "tallies/energy/source"), WithinRel(130 * mean_of(numbers), 1e-9));
  CHECK_THAT(value_of(all, "source/skipped/energy"), WithinRel(130 * mean_of(numbers), 1e-9));
  CHECK(all.at("source/skipped/count").numbers == Numbers{130});

  // The calorimeter takes nearly all of each event, so repeating the events tells nothing new.
  Merged const thrice = parts.merge("1.h5 2.h5 3.h5", "thrice.h5");
  CHECK_THAT(value_of(thrice, "tallies/events/all/mean_error"),
             WithinRel(value_of(first, "tallies/events/all/mean_error"), 0.1));
  CHECK_THAT(value_of(thrice, "tallies/energy/deposited_error") / 3,
             WithinRel(value_of(first, "tallies/energy/deposited_error"), 0.1));
}

TEST_CASE("Failed tracks of merged runs can be replayed") {
  Parts const parts;
  parts.write("testem3.gdml", stack_of_films());
  parts.write("in.toml", R"(solver = "transport"
geometry.file = "testem3.gdml"
source = { particle = "e-", energy = "9 MeV", position = "-2 0 0 cm", direction = [1, 0, 0] }
run.events = 1
)");
  parts.make(5, 2);
  parts.make(6, 99);
  Merged const all = parts.merge("5.h5 6.h5");
  CHECK(value_of(all, "counters/stuck_tracks") == 101);
  REQUIRE(all.at("failures/position").numbers.size() == 300);
  CHECK(value_of(all, "failures/event", 99) == 99);
  std::string const replay = all.at("failures/replay").texts.at(99);
  CHECK_THAT(replay, mentions("run.seed=6"));
  REQUIRE(parts.run("run in.toml " + replay).status == 0);
  CHECK(read_results(parts.path() / "in.h5")["failures/primary"].numbers == Numbers{97});
}

TEST_CASE("Results of format 1 merge as format 1") {
  Parts const parts;
  std::string bytes = StoredRuns::bytes_of(source_path("test/formats/1/transport.h5"));
  parts.write("a.h5", bytes);
  parts.write("b.h5", bytes.replace(bytes.find("seed = 1"), 8, "seed = 2"));
  Merged const one = read_results(parts.path() / "a.h5");
  Merged const all = parts.merge("a.h5 b.h5");
  CHECK(value_of(all, "format_version") == 1);
  CHECK(value_of(all, "counters/events") == 48);
  Numbers const& samples = all.at("tallies/events/iron/energy_deposit").numbers;
  check_ratio(all, "tallies/events/iron/mean", 0, samples, Numbers(48, 1));
  // Twice the same 24 samples.
  CHECK_THAT(
      value_of(all, "tallies/cells/plates/energy_deposit_error"),
      WithinRel(value_of(one, "tallies/cells/plates/energy_deposit_error") * std::sqrt(23.0 / 47),
                1e-9));
}

TEST_CASE("What cannot be merged is refused, with the files and the reason") {
  Parts const parts;
  parts.make(1, 2);
  parts.make(2, 2);
  parts.make(3, 2, "--set 'source.energy=30 MeV'");
  parts.edit("testem3.gdml", "G4_Pb", "G4_W");
  parts.make(4, 2);
  parts.check_refusal("1.h5 3.h5", {"3.h5", "1.h5", "source.energy is 30 MeV here and 20 MeV"});
  parts.check_refusal("1.h5 4.h5", {"4.h5", "1.h5", "testem3.gdml"});
  parts.check_refusal("1.h5 2.h5 ./1.h5", {"./1.h5", "run.seed = 1"});
  parts.merge("1.h5 2.h5");
  parts.check_refusal("2.h5 all.h5", {"all.h5", "2.h5", "run.seed = 2"});

  for (std::string const solver : {"transport", "radiation"}) {
    parts.write(solver + ".h5",
                StoredRuns::bytes_of(source_path("test/formats/1/" + solver + ".h5")));
  }
  parts.check_refusal("1.h5 transport.h5", {"transport.h5", "format 1", "1.h5", "format 2"});
  parts.check_refusal("radiation.h5 1.h5", {"radiation.h5", "radiation solver"});
  parts.check_refusal("1.h5 in.toml", {"in.toml", "not an HDF5 file"});
  parts.check_refusal("1.h5 9.h5", {"9.h5", "No such file"});

  std::string const whole = StoredRuns::bytes_of(parts.path() / "2.h5");
  parts.write("cut.h5", whole.substr(0, whole.size() / 2));
  parts.check_refusal("1.h5 cut.h5", {"cut.h5", "truncated"});
  parts.write("odd.h5", std::string(whole).replace(whole.find("dose_error"), 10, "dose_errot"));
  parts.check_refusal("1.h5 odd.h5", {"odd.h5", "damaged"});

  std::filesystem::create_symlink("2.h5", parts.path() / "link.h5");
  Exit const exit = parts.run("merge 1.h5 2.h5 -o link.h5");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("would overwrite its input 2.h5"));
  CHECK((StoredRuns::bytes_of(parts.path() / "2.h5") == whole));
}

}  // namespace fluence::test
