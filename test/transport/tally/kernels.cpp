#include "transport/tally/kernels.hpp"

#include "exec/memory.hpp"
#include "transport/tally/scorer.hpp"

namespace fluence::test {

using namespace transport;

struct ScoreDeposit {
  TallyLayout layout;
  Span<FixedSum> sums;
  Span<double> values;

  FLUENCE_FUNCTION void operator()(std::uint32_t primary) const {
    Scorer(layout, sums, primary).add(TallyLayout::deposit(0), values[primary]);
  }
};

Tallies score_deposits(std::vector<double> const& values) {
  Scoring const none;  // nvcc 13 crashes on {} in its place
  TallyLayout const layout = make_tally_layout(1, none, values.size());
  exec::Array<FixedSum> const sums(layout.size());
  exec::Array<double> const on_device(values);
  exec::launch("score", values.size(), ScoreDeposit{layout, sums.span(), on_device.span()});
  std::vector<Uint128> totals;
  for (FixedSum const& sum : sums.download()) totals.push_back(Uint128{sum.high} << 64 | sum.low);
  return {layout, totals, {values.size()}};
}

}  // namespace fluence::test
