#pragma once

#include <vector>

#include "transport/tally/layout.hpp"
#include "transport/tally/statistics.hpp"

namespace fluence::transport {

/// Chooses the batches from the problem alone, so that no way of running it changes the errors.
TallyLayout make_tally_layout(std::uint32_t volumes, Scoring const& scoring, std::uint64_t trials,
                              bool quenched = false, bool has_roulette = false,
                              bool has_muons = false);

/// Means and their standard errors.
struct Estimates {
  std::vector<double> means;
  std::vector<double> errors;

  Estimate at(std::size_t index) const { return {means[index], errors[index]}; }

  void add(Estimate estimate) {
    means.push_back(estimate.mean);
    errors.push_back(estimate.error);
  }
};

/// The sums of a run, on the host. Most functions take the indices, from TallyLayout, of one or
/// more sums, and add those up first; so the errors of totals allow for correlations.
class Tallies {
 public:
  using Indices = std::vector<std::uint32_t>;

  /// `sums` count in FixedSum::unit.
  Tallies(TallyLayout const& layout, std::vector<Uint128> sums, Trials trials);

  TallyLayout const& layout() const { return layout_; }

  /// For adding ranks together.
  std::vector<Uint128>& sums() { return sums_; }
  std::vector<Uint128> const& sums() const { return sums_; }

  /// The deposits of all volumes.
  Indices deposits() const;

  Trials const& trials() const { return trials_; }
  double weighted_primaries() const { return batches_.weighted_primaries(); }

  /// The sum as it stands, which is right for counts.
  double total(Indices const& indices) const;

  /// The sum with the weights scaled to a mean of 1: the mean for each primary, times their number.
  double weighted_total(Indices const& indices) const {
    return total(indices) / batches_.mean_weight();
  }

  /// The same without cancellation between batches, as the measure of its rounding.
  double magnitude(Indices const& indices) const;

  Estimate per_primary(Indices const& indices) const;
  Estimate ratio(Indices const& numerator, Indices const& denominator) const;

  /// These give one score of a named tally, for each of its bins.
  std::vector<double> totals(Block const& block, std::uint32_t score) const;

  /// With `joined`, each value is for so many consecutive bins together.
  Estimates per_primary(Block const& block, std::uint32_t score, std::uint32_t joined = 1) const;

 private:
  std::vector<double> by_batch(Indices const& indices) const;

  TallyLayout layout_;
  std::vector<Uint128> sums_;
  Trials trials_;
  Batches batches_{trials_, layout_.batches};
};

}  // namespace fluence::transport
