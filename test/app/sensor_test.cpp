#include <cmath>
#include <numeric>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

using Datasets = std::map<std::string, Item>;

/// Runs of the tile with three fibres, with a few hundred photons in each event.
class TileRuns : public CuedProgram {
 public:
  TileRuns() {
    for (std::string const name : {"fibre-tile.toml", "fibre-tile.gdml"}) {
      write(name, StoredRuns::bytes_of(source_path("inputs/transport/" + name)));
    }
    edit("fibre-tile.gdml", "8000/MeV", "100/MeV");
    edit("fibre-tile.toml", "events = 20", "events = 24\n[stepping]\ntrack_slots = 16");
  }

  /// Gives the tallies of light.
  Datasets finish(std::string const& output, std::string const& options = "", int ranks = 1) const {
    std::string const arguments = fmt::format("run fibre-tile.toml -o {} {}", output, options);
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in") && mentions("detected in sensor"));
    return light_in(output);
  }

  Datasets light_in(std::string const& output) const {
    Datasets items = read_results(path() / output);
    std::erase_if(items, [](auto const& item) {
      std::string const& name = item.first;
      return !name.starts_with("tallies/sensors/") && name.find("optical") == name.npos &&
             name.find("detected_photons") == name.npos;
    });
    return items;
  }
};

std::vector<double> const& of_fibres(Datasets const& items, std::string const& name) {
  return items.at("tallies/sensors/fibres/" + name).numbers;
}

double sum_of(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Every way of counting the detected photons gives one number.
void check_counts(Datasets const& items, double events) {
  double const detected = items.at("tallies/optical/detected").numbers[0];
  REQUIRE(detected > 0);
  CHECK_THAT(sum_of(items.at("tallies/volumes/detected_photons").numbers),
             WithinRel(detected, 1e-12));
  for (char const* name : {"total", "detected", "by_time", "by_wavelength"}) {
    CHECK_THAT(sum_of(of_fibres(items, name)), WithinRel(detected, 1e-12));
  }
  REQUIRE(of_fibres(items, "events/offsets").size() == events + 1);
  std::vector<double> const& index = of_fibres(items, "events/index");
  std::vector<double> counts(6);
  for (std::size_t i = 0; i < index.size(); ++i) {
    counts.at(static_cast<std::size_t>(index[i])) += of_fibres(items, "events/detected").at(i);
  }
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    CHECK_THAT(counts[cell] / events, WithinRel(of_fibres(items, "detected")[cell], 1e-12));
  }
  CHECK_THAT(items.at("counters/optical_photons").numbers[0] / events,
             WithinRel(items.at("tallies/optical/generated").numbers[0], 1e-12));
}

}  // namespace

TEST_CASE("Sensors count the same photons for any ranks, slots and restarts") {
  TileRuns const runs;
  Datasets const straight = runs.finish("straight.h5");
  check_counts(straight, 24);
  CHECK(of_fibres(straight, "copy_numbers") ==
        std::vector<double>{0, 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5});
  // The beam is 5 mm from the third fibre, and 55 mm from the first.
  std::vector<double> const& cells = of_fibres(straight, "detected");
  CHECK(cells[4] + cells[5] > 1.5 * (cells[0] + cells[1]));
  // The shifter emits from 468 to 577 nm, which are the bins from 14 to 36.
  std::vector<double> const& colours = of_fibres(straight, "by_wavelength");
  CHECK(sum_of({colours.begin() + 14, colours.begin() + 37}) > 0.8 * sum_of(colours));

  CHECK((runs.finish("ranks.h5", "--set stepping.track_slots=100", 3) == straight));

  runs.finish("staged.h5", "--set run.events=8");
  CHECK((runs.finish("staged.h5", "--restart", 2) == straight));

  runs.cue("after_checkpoint", 2, "kill -KILL $PPID");
  CHECK(runs.run("run fibre-tile.toml -o killed.h5 --set 'checkpoint.interval=0 s'").status != 0);
  runs.forget_cues();
  CHECK((runs.finish("killed.h5", "--restart", 2) == straight));

  runs.finish("other.h5", "--set run.events=4 --set run.seed=2");
  REQUIRE(runs.run("merge straight.h5 other.h5 -o all.h5").status == 0);
  check_counts(runs.light_in("all.h5"), 28);
}

TEST_CASE("Light that waits for a batch is in the checkpoint, and needs no sensor tally") {
  TileRuns const runs;
  std::string const plain = "--set tallies={} ";
  Datasets const straight = runs.finish("straight.h5", plain);
  runs.cue("after_checkpoint", 2, "kill -KILL $PPID");
  CHECK(runs.run("run fibre-tile.toml -o in.h5 --set 'checkpoint.interval=0 s' " + plain).status !=
        0);
  runs.forget_cues();
  CHECK((runs.finish("in.h5", plain + "--restart") == straight));

  Exit const dark = runs.run("run fibre-tile.toml --set physics.optical=false");
  CHECK(dark.status == 2);
  CHECK_THAT(dark.err, mentions("fibre-tile.toml:") && mentions("set physics.optical = true"));
}

}  // namespace fluence::test
