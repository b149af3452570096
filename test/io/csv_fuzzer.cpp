// Seeds: test/io/seeds/*.csv test/geant4/rays/tori.csv.gz test/transport/field/maps/*

#include "io/csv.hpp"
#include "radiation/problem/table.hpp"
#include "support/files.hpp"
#include "support/fuzz.hpp"
#include "transport/field/map_grid.hpp"
#include "transport/source/beam_input.hpp"

namespace fluence::test {
namespace {

void read_as_map(std::filesystem::path const& file) {
  transport::MapTables tables;
  transport::MapGrid const grid = tables.add(transport::read_map_file(file, {}), 1, {});
  transport::FieldMap const map{&grid, InPlace{}(tables.coordinates), InPlace{}(tables.nodes)};
  map.at({grid.x.low, grid.y.low, grid.z.low});
  map.at({grid.x.high, grid.y.high, grid.z.high});
}

}  // namespace

/// Gives the file to each user of CSV in turn.
void fuzz(std::string_view bytes) {
  static Scratch const scratch;
  std::filesystem::path const file = scratch.write("in.csv", bytes);
  static auto const input = io::Section::load(scratch.write("in.toml", R"(
    opacity = { table = "in.csv" }
    lines = { kind = "lines", file = "in.csv", unit = "MeV" }
    table = { kind = "table", file = "in.csv", unit = "keV" }
    histogram = { kind = "histogram", file = "in.csv", unit = "TeV" })"),
                                              {});
  auto const attempt = [](auto read) {
    try {
      read();
    } catch (InputError const&) {  // NOLINT(bugprone-empty-catch): a refusal is right
    }
  };
  radiation::Problem problem;
  std::vector<std::string> const of_rays{"x", "y", "z", "dx", "dy", "dz"};
  attempt([&] { io::CsvFile(file, of_rays).read(of_rays); });
  attempt([&] { read_as_map(file); });
  attempt([&] {
    radiation::read_grid(input.section("opacity"), "T", io::Dimension::opacity, problem);
  });
  for (char const* kind : {"lines", "table", "histogram"}) {
    attempt([&] { transport::read_spectrum(input.section(kind), {}, problem.files); });
  }
}

}  // namespace fluence::test
