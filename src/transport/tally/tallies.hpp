#pragma once

#include <vector>

#include "transport/tally/layout.hpp"

namespace fluence::transport {

/// Chooses the batches from the problem alone, so that no way of running it changes the errors.
TallyLayout make_tally_layout(std::uint32_t volumes, Scoring const& scoring,
                              std::uint64_t primaries);

/// A mean and its standard error. With a single primary the error is not a number.
struct Estimate {
  double mean = 0;
  double error = 0;
};

/// The sums of a run, on the host. Each function takes the indices, from TallyLayout, of one or
/// more sums, and adds those up first; so the errors of totals allow for correlations.
class Tallies {
 public:
  using Indices = std::vector<std::uint32_t>;

  Tallies(TallyLayout const& layout, std::vector<FixedSum> const& sums, std::uint64_t primaries);

  TallyLayout const& layout() const { return layout_; }

  /// For adding ranks together.
  std::vector<Uint128>& sums() { return sums_; }
  std::vector<Uint128> const& sums() const { return sums_; }

  /// The deposits of all volumes.
  Indices deposits() const;

  double total(Indices const& indices) const;
  Estimate per_primary(Indices const& indices) const;
  Estimate ratio(Indices const& numerator, Indices const& denominator) const;

 private:
  std::vector<double> by_batch(Indices const& indices) const;
  std::vector<double> batch_sizes() const;
  Estimate estimate(std::vector<double> const& values, std::vector<double> const& weights) const;

  TallyLayout layout_;
  std::vector<Uint128> sums_;
  std::uint64_t primaries_;
};

}  // namespace fluence::transport
