#include "transport/tally/tallies.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace fluence::transport {
namespace {

/// Most bins of a large tally are empty, and the conversion is slow.
double real_value(Uint128 sum) {
  if (sum == 0) return 0;
  bool const negative = sum >> 127 != 0;
  return (negative ? -static_cast<double>(-sum) : static_cast<double>(sum)) * FixedSum::unit;
}

}  // namespace

TallyLayout make_tally_layout(std::uint32_t volumes, Scoring const& scoring, std::uint64_t trials,
                              bool quenched, bool has_roulette, bool has_muons) {
  constexpr std::uint64_t most_batches = 1024;
  constexpr std::uint32_t fewest_batches = 32;
  constexpr std::size_t most_bytes = 64 << 20;
  TallyLayout layout{static_cast<std::uint32_t>(std::bit_ceil(min(trials, most_batches))),
                     volumes,
                     scoring,
                     quenched,
                     has_roulette,
                     has_muons};
  while (layout.batches > fewest_batches && layout.size() * sizeof(FixedSum) > most_bytes) {
    layout.batches /= 2;
  }
  return layout;
}

Tallies::Tallies(TallyLayout const& layout, std::vector<Uint128> sums, Trials trials)
    : layout_(layout), sums_(std::move(sums)), trials_(std::move(trials)) {}

Tallies::Indices Tallies::deposits() const {
  Indices indices;
  for (std::uint32_t i = 0; i < layout_.volumes; ++i) indices.push_back(TallyLayout::deposit(i));
  return indices;
}

double Tallies::total(Indices const& indices) const {
  std::vector<double> const values = by_batch(indices);
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double Tallies::magnitude(Indices const& indices) const {
  double sum = 0;
  for (double const value : by_batch(indices)) sum += std::fabs(value);
  return sum / std::fabs(batches_.mean_weight());
}

Estimate Tallies::per_primary(Indices const& indices) const {
  return batches_.per_primary(by_batch(indices));
}

Estimate Tallies::ratio(Indices const& numerator, Indices const& denominator) const {
  return batches_.ratio(by_batch(numerator), by_batch(denominator));
}

std::vector<double> Tallies::totals(Block const& block, std::uint32_t score) const {
  std::vector<double> values(block.bins);
  for (std::uint32_t bin = 0; bin < block.bins; ++bin) {
    Uint128 sum = 0;
    for (std::uint32_t i = 0; i < block.batches; ++i) sum += sums_[block.index(i, bin, score)];
    values[bin] = real_value(sum);
  }
  return values;
}

Estimates Tallies::per_primary(Block const& block, std::uint32_t score,
                               std::uint32_t joined) const {
  Batches const batches(trials_, block.batches);
  Estimates estimates;
  estimates.means.reserve(block.bins / joined);
  estimates.errors.reserve(block.bins / joined);
  std::vector<double> values(batches.size());
  for (std::uint32_t bin = 0; bin < block.bins; bin += joined) {
    for (std::uint32_t i = 0; i < batches.size(); ++i) {
      Uint128 sum = 0;
      for (std::uint32_t j = 0; j < joined; ++j) sum += sums_[block.index(i, bin + j, score)];
      values[i] = real_value(sum);
    }
    estimates.add(batches.per_primary(values));
  }
  return estimates;
}

std::vector<double> Tallies::by_batch(Indices const& indices) const {
  std::vector<double> values(batches_.size());
  for (std::size_t batch = 0; batch < values.size(); ++batch) {
    Uint128 sum = 0;
    for (std::uint32_t const index : indices) sum += sums_[batch * layout_.per_batch() + index];
    values[batch] = real_value(sum);
  }
  return values;
}

}  // namespace fluence::transport
