#include "transport/pulse_height_output.hpp"

#include <limits>

#include "transport/named_output.hpp"
#include "transport/tally/cells.hpp"

namespace fluence::transport {
namespace {

/// The sums of some events' weights, and of their squares.
struct WeightSums {
  double weights = 0;
  double squares = 0;
};

WeightSums all_weights(Problem const& problem) {
  double const events = problem.event_range().count;
  std::vector<double> const& weights = problem.sources.events.relative_weights;
  if (weights.empty()) return {events, events};
  WeightSums all;
  for (double const weight : weights) all = {all.weights + weight, all.squares + square(weight)};
  return all;
}

/// The weighted fraction of the events that are in `some`. With equal weights its error is
/// binomial.
Estimate fraction_of(WeightSums some, WeightSums all, double events) {
  double const fraction = some.weights / all.weights;
  if (events < 2) return {fraction, std::numeric_limits<double>::quiet_NaN()};
  double const residuals =
      some.squares * square(1 - fraction) + max(all.squares - some.squares, 0.0) * square(fraction);
  return {fraction, std::sqrt(residuals * events / (events - 1)) / std::fabs(all.weights)};
}

}  // namespace

void write_pulse_heights(io::ResultFile& file, Model const& model, Tallies const& tallies) {
  Problem const& problem = model.problem();
  double const events = problem.event_range().count;
  WeightSums const all = all_weights(problem);
  for (std::uint32_t i = 0; i < problem.tallies.pulse_heights.size(); ++i) {
    PulseHeightRequest const& request = problem.tallies.pulse_heights[i];
    PulseHeightTally const tally = model.named_tallies().view().pulse_heights[i];
    std::vector const weights = tallies.totals(tally.block, PulseHeightTally::weight_score);
    std::vector const squares = tallies.totals(tally.block, PulseHeightTally::squared_weight_score);

    std::size_t const bins = request.edges.size() - 1;
    Estimates fractions;
    Estimates efficiencies;
    for (std::size_t cell = 0; cell < tally.cells; ++cell) {
      WeightSums any;
      for (std::size_t bin = cell * bins; bin < (cell + 1) * bins; ++bin) {
        fractions.add(fraction_of({weights[bin], squares[bin]}, all, events));
        any = {any.weights + weights[bin], any.squares + squares[bin]};
      }
      efficiencies.add(fraction_of(any, all, events));
    }

    std::string const path = "/tallies/pulse_heights/" + request.name.text + "/";
    std::vector<std::size_t> shape;
    if (request.per_cell) {
      shape.push_back(tally.cells);
      write_cell_labels(file, path, Cells(problem.detector, request.volumes),
                        std::vector(tally.cells, true));
    }
    file.write(path + "edges", request.edges, "MeV");
    write_estimates(file, path + "efficiency", efficiencies, shape, "1");
    shape.push_back(bins);
    write_estimates(file, path + "fraction", fractions, shape, "1");
  }
}

}  // namespace fluence::transport
