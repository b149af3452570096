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
  TallyLayout const layout = make_tally_layout(1, {}, values.size());
  exec::Array<FixedSum> const sums(layout.size());
  exec::Array<double> const on_device(values);
  exec::launch("score", values.size(), ScoreDeposit{layout, sums.span(), on_device.span()});
  return {layout, sums.download(), values.size()};
}

}  // namespace fluence::test
