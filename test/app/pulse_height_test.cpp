#include <cmath>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

/// Photons of 1 MeV in the first layers of TestEM3.
class PulseRuns : public CuedProgram {
 public:
  using Items = std::map<std::string, Item>;

  PulseRuns() {
    write("in.toml", R"(solver = "transport"
geometry.file = "testem3.gdml"
source = { particle = "gamma", energy = "1 MeV", position = "-20 0 0 cm", direction = [1, 0, 0] }
run.events = 1000
[tallies]
birks = [{ materials = "G4_lAr", constant = "0.1576 mm/MeV" }]
events = [{ name = "argon", volumes = "argon" }]
cells = [{ name = "layers", volumes = "layer", per_event = true }]
[[tallies.pulse_heights]]
name = "light"
volumes = "argon"
visible = true
edges = "10 50 300 keV"
[[tallies.pulse_heights]]
name = "layers"
volumes = "layer"
per_cell = true
max = "1 MeV"
bins = 4
[[tallies.pulse_heights]]
name = "broad"
volumes = "world"
max = "1.2 MeV"
fwhm = "100 keV"
)");
  }

  Items finish(std::string const& output, std::string const& options = "", int ranks = 1) const {
    std::string const arguments = fmt::format("run in.toml -o {} {}", output, options);
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    return read_results(path() / output);
  }

  static Items spectra_of(Items items) {
    std::erase_if(items,
                  [](auto& item) { return !item.first.starts_with("tallies/pulse_heights"); });
    return items;
  }
};

/// Checks the spectrum "light" against each event's own visible energy.
void check_light(PulseRuns::Items const& items, std::vector<double> weights = {}) {
  std::vector<double> const& heights = items.at("tallies/events/argon/visible_energy").numbers;
  std::string const group = "tallies/pulse_heights/light/";
  std::vector<double> const edges{0, 0.01, 0.05, 0.3, INFINITY};
  double const events = heights.size();
  weights.resize(heights.size(), 1);

  auto const check = [&](std::string const& name, std::size_t bin, double low, double high) {
    auto const is_in = [&](std::size_t i) { return heights[i] > low && heights[i] <= high; };
    double all = 0;
    double some = 0;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      all += weights[i];
      some += is_in(i) ? weights[i] : 0;
    }
    double residuals = 0;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      residuals += std::pow(weights[i] * ((is_in(i) ? 1 : 0) - some / all), 2);
    }
    CAPTURE(name, bin);
    CHECK(some != 0);
    CHECK(std::abs(items.at(group + name).numbers.at(bin) - some / all) < 1e-12);
    CHECK(std::abs(items.at(group + name + "_error").numbers.at(bin) -
                   std::sqrt(residuals * events / (events - 1)) / all) < 1e-12);
  };
  for (std::size_t bin = 0; bin < 4; ++bin) check("fraction", bin, edges[bin], edges[bin + 1]);
  check("efficiency", 0, 0, INFINITY);
}

}  // namespace

TEST_CASE("Pulse heights are the histograms of each event's deposits, however it is run") {
  PulseRuns const runs;
  auto const straight = runs.finish("straight.h5");
  check_light(straight);

  // A photon's whole energy is on the last edge, and counts below it.
  constexpr std::size_t bins = 6;
  std::vector<double> counts(50 * bins);
  std::vector<double> const& cells = straight.at("tallies/cells/layers/events/index").numbers;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    double const energy = straight.at("tallies/cells/layers/events/energy_deposit").numbers[i];
    ++counts.at(static_cast<std::size_t>(cells[i] * bins + std::min(std::ceil(4 * energy), 4.0)));
  }
  CHECK(counts[4] > 50);
  CHECK(std::ranges::equal(counts, straight.at("tallies/pulse_heights/layers/fraction").numbers,
                           [](double count, double fraction) { return count / 1000 == fraction; }));

  runs.finish("in.h5", "--set run.events=300", 2);
  runs.cue("after_checkpoint", 2, "kill -TERM $PPID");
  REQUIRE(runs.run("run in.toml -o in.h5 --restart --set 'checkpoint.interval=0 s'").status == 3);
  runs.forget_cues();
  CHECK((runs.spectra_of(runs.finish("in.h5", "--restart", 2)) == runs.spectra_of(straight)));

  runs.finish("other.h5", "--set run.events=200 --set run.seed=2");
  REQUIRE(runs.run("merge straight.h5 other.h5 -o all.h5").status == 0);
  check_light(read_results(runs.path() / "all.h5"));
}

TEST_CASE("Pulse heights take the weights of a file's events") {
  PulseRuns const runs;
  std::vector<double> weights(400);
  std::string text = "HepMC::Version 3.02.05\nHepMC::Asciiv3-START_EVENT_LISTING\nW nominal\n";
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = i % 5 == 4 ? -0.5 : 2.0 + i % 3;
    text += fmt::format("E {} 0 1\nU MEV MM\nW {}\nP 1 0 22 1 0 0 1 0 1\n", i, weights[i]);
  }
  runs.write("photons", text + "HepMC::Asciiv3-END_EVENT_LISTING\n");
  check_light(runs.finish("in.h5", "--set \"source={file='photons'}\" --set run.events=400"),
              weights);
}

TEST_CASE("A line is broadened to a Gaussian of the width that is given") {
  PulseRuns const runs;
  // Each of these is 4 keV at the line's 20 keV.
  std::string const widths = GENERATE("fwhm='4 keV'", "fwhm='8 keV', fwhm_at='80 keV'",
                                      "fwhm='1 2 3 keV', fwhm_at='1 8 13 keV'");
  constexpr double events = 5000;
  auto const items = runs.finish(
      "in.h5", fmt::format("--set source.particle=e- --set 'source.energy=20 keV' "
                           "--set 'source.position=0.1 0 0 cm' --set run.events={} --set "
                           "\"tallies={{pulse_heights=[{{volumes='world', min='16 keV', "
                           "max='24 keV', bins=4, {}}}]}}\"",
                           events, widths));
  CHECK_FALSE(items.contains("source/primaries/energy"));
  CHECK(items.at("tallies/pulse_heights/0/efficiency").numbers.at(0) == 1);

  // Of a Gaussian, 11.95% lies over half its FWHM above the mean, and 0.93% over a whole one.
  std::vector<double> const expected{0.0093, 0.1102, 0.3805, 0.3805, 0.1102, 0.0093};
  for (std::size_t bin = 0; bin < expected.size(); ++bin) {
    CAPTURE(widths, bin);
    CHECK(std::abs(items.at("tallies/pulse_heights/0/fraction").numbers.at(bin) - expected[bin]) <
          3.5 * std::sqrt(expected[bin] * (1 - expected[bin]) / events));
  }
}

TEST_CASE("Widths that describe no resolution are refused") {
  PulseRuns const runs;
  for (auto const& [change, words] : {std::pair{"0.fwhm_at=1 MeV", "without fwhm"},
                                      {"2.fwhm=-1 keV", "out of range"},
                                      {"2.fwhm=1 2 keV", "wrong number of values"},
                                      {"2.fwhm_at=0 keV", "positive energies"}}) {
    Exit const exit =
        runs.run(fmt::format("check in.toml --set 'tallies.pulse_heights.{}'", change));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions(words));
  }
}

}  // namespace fluence::test
