#include "transport/tally/tallies.hpp"

#include <bit>
#include <limits>
#include <numeric>

namespace fluence::transport {
namespace {

double sum_of(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

TallyLayout make_tally_layout(std::uint32_t volumes, Scoring const& scoring,
                              std::uint64_t primaries) {
  constexpr std::uint64_t most_batches = 1024;
  constexpr std::uint32_t fewest_batches = 32;
  constexpr std::size_t most_bytes = 64 << 20;
  TallyLayout layout{static_cast<std::uint32_t>(std::bit_ceil(min(primaries, most_batches))),
                     volumes, scoring};
  while (layout.batches > fewest_batches && layout.size() * sizeof(FixedSum) > most_bytes) {
    layout.batches /= 2;
  }
  return layout;
}

Tallies::Tallies(TallyLayout const& layout, std::vector<FixedSum> const& sums,
                 std::uint64_t primaries)
    : layout_(layout), primaries_(primaries) {
  sums_.reserve(sums.size());
  for (FixedSum const& sum : sums) sums_.push_back(Uint128{sum.high} << 64 | sum.low);
}

Tallies::Indices Tallies::deposits() const {
  Indices indices;
  for (std::uint32_t i = 0; i < layout_.volumes; ++i) indices.push_back(TallyLayout::deposit(i));
  return indices;
}

double Tallies::total(Indices const& indices) const { return sum_of(by_batch(indices)); }

Estimate Tallies::per_primary(Indices const& indices) const {
  return estimate(by_batch(indices), batch_sizes());
}

Estimate Tallies::ratio(Indices const& numerator, Indices const& denominator) const {
  return estimate(by_batch(numerator), by_batch(denominator));
}

std::vector<double> Tallies::by_batch(Indices const& indices) const {
  std::vector<double> values(min<std::uint64_t>(layout_.batches, primaries_));
  for (std::size_t batch = 0; batch < values.size(); ++batch) {
    Uint128 sum = 0;
    for (std::uint32_t const index : indices) sum += sums_[batch * layout_.per_batch() + index];
    values[batch] = static_cast<double>(sum) * FixedSum::unit;
  }
  return values;
}

std::vector<double> Tallies::batch_sizes() const {
  std::vector<double> sizes(min<std::uint64_t>(layout_.batches, primaries_));
  for (std::size_t batch = 0; batch < sizes.size(); ++batch) {
    std::uint64_t const size = (primaries_ - batch + layout_.batches - 1) / layout_.batches;
    sizes[batch] = size;
  }
  return sizes;
}

Estimate Tallies::estimate(std::vector<double> const& values,
                           std::vector<double> const& weights) const {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  double const weight = sum_of(weights);
  if (weight == 0) return {unknown, unknown};
  double const mean = sum_of(values) / weight;
  if (values.size() < 2) return {mean, unknown};

  // Each batch's residual has the variance of one primary's, times the batch's size.
  std::vector<double> const sizes = batch_sizes();
  double variance = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    variance += square(values[i] - mean * weights[i]) / (sizes[i] * (values.size() - 1));
  }
  return {mean, std::sqrt(variance * primaries_) / weight};
}

}  // namespace fluence::transport
