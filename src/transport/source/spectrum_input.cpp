#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "io/csv.hpp"
#include "transport/source/beam_input.hpp"

namespace fluence::transport {
namespace {

enum class SpectrumKind { lines, histogram, table, log_uniform };

/// A line, a bin of a histogram, or a point of a table. Only a bin has `high` above `low`.
struct SpectrumRow {
  double low = 0;
  double high = 0;
  double weight = 0;
  int line = 0;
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
  int const line = input.where("energies").line;
  std::vector<SpectrumRow> rows;
  rows.reserve(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    rows.push_back({energies[i], energies[i + extra], weights[i], line});
  }
  return rows;
}

/// From the header, or from the key `unit`.
double energy_unit(io::Section const& input, io::CsvFile const& csv, std::string const& column) {
  std::optional const stated = csv.unit(column, io::Dimension::energy);
  if (stated && !input.has("unit")) return *stated;
  double const given = input.unit("unit", io::Dimension::energy);
  if (stated && stated != given) {
    input.refuse("unit", fmt::format("differs from the file's '{}'", csv.heading(column).text),
                 "remove it");
  }
  return given;
}

/// The scale of the weights does not matter, but whether they are a density does.
void check_weight_unit(io::CsvFile const& csv, SpectrumKind kind) {
  io::Heading const& weight = csv.heading("weight");
  std::string const unit = lower_case(weight.unit);
  auto const has = [&](char const* part) { return unit.find(part) != unit.npos; };
  bool const is_density = has("ev") && !has("event");
  if (has("letharg") || (kind == SpectrumKind::table ? has("bin") : is_density)) {
    throw InputError(
        csv.header(), fmt::format("'{}' is not what this kind of spectrum takes", weight.text),
        "give particles for lines or a histogram, and particles per unit energy for a table");
  }
}

std::vector<SpectrumRow> rows_in_file(io::Section const& input, SpectrumKind kind,
                                      std::filesystem::path const& file) {
  input.allow({"kind", "file", "unit"});
  std::vector<std::string> columns{"energy", "weight"};
  if (kind == SpectrumKind::histogram) columns = {"low", "high", "weight"};
  std::size_t const high = columns.size() - 2;
  io::CsvFile const csv(file, columns);
  double const low_unit = energy_unit(input, csv, columns[0]);
  double const high_unit = energy_unit(input, csv, columns[high]);
  check_weight_unit(csv, kind);
  auto const [values, lines] = csv.read(columns);
  std::vector<SpectrumRow> rows;
  rows.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    rows.push_back(
        {low_unit * values[0][i], high_unit * values[high][i], values.back()[i], lines[i]});
  }
  // Tables are also published from the highest energy down.
  if (kind != SpectrumKind::lines && !rows.empty() && rows.front().low > rows.back().low)
    std::ranges::reverse(rows);
  return rows;
}

void check_rows(std::vector<SpectrumRow> const& rows, SpectrumKind kind, EnergyRange range,
                std::string const& file) {
  double previous = 0;
  Location where{file};
  for (auto const& [low, high, weight, line] : rows) {
    where.line = line;
    if (weight < 0 || weight > most_weight) {
      throw InputError(where, fmt::format("the spectrum has a weight of {:g}", weight),
                       fmt::format("use numbers from 0 to {:g}", most_weight));
    }
    // A continuous spectrum may start from zero; what falls below the physics is counted.
    bool const too_low = kind == SpectrumKind::lines ? low < range.least : low < 0;
    if (low < 0 || ((too_low || high > range.most) && !range.holds(high))) {
      throw InputError(
          where,
          fmt::format("the spectrum reaches {:g} MeV, outside the range of the physics",
                      too_low ? low : high),
          range.remedy);
    }
    if (kind == SpectrumKind::lines) continue;
    if (low < previous || (kind == SpectrumKind::histogram && high <= low)) {
      throw InputError(where, fmt::format("the spectrum's energies do not rise at {:g} MeV", low),
                       "put them in order, from the lowest");
    }
    previous = high;
  }
}

SpectrumPiece read_log_uniform(io::Section const& input, EnergyRange range) {
  input.allow({"kind", "energies"});
  std::vector<double> const ends = input.quantities("energies", io::Dimension::energy, {});
  if (ends.size() != 2 || ends[0] >= ends[1]) {
    input.refuse("energies", "is not a range", "give the lowest energy, and then the highest");
  }
  if (!range.holds(ends[0]) || !range.holds(ends[1])) {
    input.refuse("energies", "is outside the range of the physics", range.remedy);
  }
  return {.low = ends[0], .high = ends[1], .log_uniform = true};
}

}  // namespace

std::vector<SpectrumPiece> read_spectrum(io::Section const& input, EnergyRange range,
                                         std::vector<std::filesystem::path>& files) {
  input.allow({"kind", "energies", "weights", "file", "unit"});
  auto const kind =
      input.choice<SpectrumKind>("kind", {{"lines", SpectrumKind::lines},
                                          {"histogram", SpectrumKind::histogram},
                                          {"table", SpectrumKind::table},
                                          {"log_uniform", SpectrumKind::log_uniform}});
  if (kind == SpectrumKind::log_uniform) return {read_log_uniform(input, range)};
  std::vector<SpectrumRow> const rows =
      input.has("file") ? rows_in_file(input, kind, files.emplace_back(input.file("file")))
                        : rows_inline(input, kind);
  check_rows(rows, kind, range,
             input.has("file") ? files.back().string() : input.where("energies").file);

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
