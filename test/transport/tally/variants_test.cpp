#include "io/hdf5_file.hpp"
#include "support/files.hpp"
#include "transport/output.hpp"
#include "transport/report.hpp"
#include "transport/stepping/shower.hpp"

namespace fluence::test {
namespace {

/// Three plates of lead, and one of iron behind them.
Detector make_plates(bool with_variant) {
  Detector detector;
  std::uint32_t const lead = add_volume(detector, "G4_Pb", make_box({0.5, 5, 5}));
  if (with_variant) {
    detector.volumes.push_back(detector.volumes[lead]);
    detector.volumes.back().is_variant = true;
  }
  std::uint32_t const iron = add_volume(detector, "G4_Fe", make_box({0.5, 5, 5}));
  add_volume(detector, "G4_Galactic", make_box({9, 9, 9}),
             {{lead, {{0.5, 0, 0}}},
              {iron - 1, {{1.5, 0, 0}}},
              {lead, {{2.5, 0, 0}}},
              {iron, {{3.5, 0, 0}}}});
  return detector;
}

/// Writes the results of a shower, and returns what is printed about it.
std::string report_shower(Detector const& detector, std::filesystem::path const& path) {
  Problem problem = beam_into(detector, Species::electron, 100, 20);
  Scratch const scratch;
  auto const input = scratch.write("in.toml", R"(
cells = [{volumes = ['G4_Pb', 'G4_Fe']}]
events = [{volumes = 'G4_Pb'}])");
  std::tie(problem.scoring, problem.tallies) = read_tallies(io::Section::load(input, {}), detector);
  Model const model(problem);
  Results const results = simulate(problem);
  io::ResultFile file(path);
  write_results(file, model, results);
  file.commit();
  return describe_sizes(model) + summarise(model, results, 1);
}

}  // namespace

TEST_CASE("A volume with a variant has the results that it would have without") {
  Scratch const scratch;
  std::string const plain_text = report_shower(make_plates(false), scratch.path() / "plain.h5");
  std::string const text = report_shower(make_plates(true), scratch.path() / "varied.h5");
  CHECK_THAT(text, mentions("3 logical, 5 placed"));
  CHECK(text.substr(text.find("Top volumes")) == plain_text.substr(plain_text.find("Top volumes")));

  io::Hdf5File const plain(scratch.path() / "plain.h5");
  io::Hdf5File const varied(scratch.path() / "varied.h5");
  CHECK(varied.read("/tallies/cells/0/volume").values == std::vector<double>{0, 0, 0, 1});
  for (std::string const name :
       {"volumes/energy_deposit", "volumes/energy_deposit_error", "volumes/track_length",
        "materials/energy_deposit", "cells/0/energy_deposit", "events/0/energy_deposit"}) {
    CAPTURE(name);
    std::vector<double> const expected = plain.read("/tallies/" + name).values;
    CHECK(expected.at(0) > 0);
    CHECK(varied.read("/tallies/" + name).values == expected);
  }
}

}  // namespace fluence::test
