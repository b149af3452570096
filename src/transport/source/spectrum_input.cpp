#include <fmt/format.h>

#include "io/csv.hpp"
#include "transport/source/beam_input.hpp"

namespace fluence::transport {
namespace {

enum class SpectrumKind { lines, histogram, table };

/// A line, a bin of a histogram, or a point of a table. Only a bin has `high` above `low`.
struct SpectrumRow {
  double low = 0;
  double high = 0;
  double weight = 0;
  Location where;
};

std::vector<SpectrumRow> rows_inline(io::Section const& input, SpectrumKind kind) {
  input.allow({"kind", "energies", "weights", "file"});
  std::size_t const extra = kind == SpectrumKind::histogram ? 1 : 0;
  char const* const remedy = extra > 0 ? "give a number for each bin between two energies"
                                       : "give a number for each energy";
  std::vector<double> const energies = input.quantities("energies", io::Dimension::energy, {});
  std::vector<double> const weights = input.numbers("weights", remedy);
  if (weights.size() + extra != energies.size()) {
    input.refuse("weights", fmt::format("does not fit {} energies", energies.size()), remedy);
  }
  std::vector<SpectrumRow> rows;
  rows.reserve(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    rows.push_back({energies[i], energies[i + extra], weights[i], input.where("energies")});
  }
  return rows;
}

std::vector<SpectrumRow> rows_in_file(io::Section const& input, SpectrumKind kind,
                                      std::filesystem::path const& file) {
  input.allow({"kind", "file", "unit"});
  std::string const remedy =
      fmt::format("name the unit of the file's energies ({})", unit_names(io::Dimension::energy));
  double scale = 0;
  try {
    scale = io::unit_value(input.string("unit", remedy), io::Dimension::energy);
  } catch (std::invalid_argument const& fault) {
    input.refuse("unit", fault.what(), remedy);
  }
  std::vector<std::string> columns{"energy", "weight"};
  if (kind == SpectrumKind::histogram) columns = {"low", "high", "weight"};
  std::vector<SpectrumRow> rows;
  for (auto const& [line, values] : io::read_csv_columns(file, columns)) {
    rows.push_back({scale * values.front(), scale * values[columns.size() - 2], values.back(),
                    Location{file.string(), line}});
  }
  return rows;
}

void check_rows(std::vector<SpectrumRow> const& rows, SpectrumKind kind) {
  double previous = 0;
  for (auto const& [low, high, weight, where] : rows) {
    if (weight < 0 || weight > most_weight) {
      throw InputError(where, fmt::format("the spectrum has a weight of {:g}", weight),
                       fmt::format("use numbers from 0 to {:g}", most_weight));
    }
    // A continuous spectrum may start from zero; what falls below the physics is counted.
    bool const too_low = kind == SpectrumKind::lines ? low < lowest_energy : low < 0;
    if (low < 0 || ((too_low || high > highest_energy) && !is_transportable(high))) {
      throw InputError(
          where,
          fmt::format("the spectrum reaches {:g} MeV, outside the range of the physics",
                      too_low ? low : high),
          "use 1 keV to 100 TeV");
    }
    if (kind == SpectrumKind::lines) continue;
    if (low < previous || (kind == SpectrumKind::histogram && high <= low)) {
      throw InputError(where, fmt::format("the spectrum's energies do not rise at {:g} MeV", low),
                       "put them in order, from the lowest");
    }
    previous = high;
  }
}

}  // namespace

std::vector<SpectrumPiece> read_spectrum(io::Section const& input,
                                         std::vector<std::filesystem::path>& files) {
  auto const kind = input.choice<SpectrumKind>("kind", {{"lines", SpectrumKind::lines},
                                                        {"histogram", SpectrumKind::histogram},
                                                        {"table", SpectrumKind::table}});
  std::vector<SpectrumRow> const rows =
      input.has("file") ? rows_in_file(input, kind, files.emplace_back(input.file("file")))
                        : rows_inline(input, kind);
  check_rows(rows, kind);

  std::vector<SpectrumPiece> pieces;
  std::vector<double> weights;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    SpectrumRow const& row = rows[i];
    if (kind != SpectrumKind::table) {
      pieces.push_back({row.low, row.high});
      weights.push_back(row.weight);
    } else if (i > 0) {
      SpectrumRow const& last = rows[i - 1];
      double const sum = last.weight + row.weight;
      pieces.push_back({last.low, row.low, sum > 0 ? (row.weight - last.weight) / sum : 0});
      weights.push_back(sum * (row.low - last.low));
    }
  }
  if (!share_out(pieces, weights)) {
    input.refuse(input.has("file") ? "file" : "weights", "gives an empty spectrum",
                 "give some energy a weight above zero; a table needs two energies");
  }
  return pieces;
}

}  // namespace fluence::transport
