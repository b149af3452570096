#include "transport/merge/pooled_estimates.hpp"

#include <cmath>
#include <random>

#include "support/catch.hpp"

namespace fluence::test {

// Each bin is an experiment of its own, so the scatter of the bins' means is the true error.
TEST_CASE("The pooled error of runs that share their events is the scatter of their mean") {
  constexpr std::size_t bins = 2000;
  double const event_rms = GENERATE(0.0, 1.0, 10.0);  // beside 1 from the showers
  CAPTURE(event_rms);
  std::mt19937_64 engine(7);
  std::normal_distribution<double> normal;
  std::vector<std::size_t> const sizes{60, 60, 60, 30, 30, 60, 60, 1};

  std::vector<transport::Estimates> runs(sizes.size());
  for (std::size_t bin = 0; bin < bins; ++bin) {
    std::vector<double> events(60);
    for (double& event : events) event = event_rms * normal(engine);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      std::vector<double> samples(events.data(), events.data() + sizes[i]);
      for (double& sample : samples) sample += normal(engine);
      runs[i].add(transport::spread_of(samples).mean);
    }
  }

  transport::PooledEstimates pooled(bins, true);
  auto const size_of = [&](std::size_t i) {
    return transport::SampleSize{1.0 * sizes[i], 1.0 * sizes[i]};
  };
  for (std::size_t i = 0; i < runs.size(); ++i) pooled.add_means(runs[i].means, size_of(i));
  for (std::size_t i = 0; i < runs.size(); ++i) pooled.add_errors(runs[i], size_of(i));
  auto const [means, errors] = pooled.result();
  double scatter = 0;
  double claimed = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    scatter += means[bin] * means[bin];
    claimed += errors[bin] * errors[bin];
  }
  // 2000 bins fix the scatter to 1.6%. Where the events are all alike, the error is on its lower
  // bound, and its noise can only raise it: with 8 runs by about half.
  double const ratio = std::sqrt(claimed / scatter);
  CHECK(ratio > 0.93);
  CHECK(ratio < (event_rms > 0 ? 1.1 : 1.6));
}

}  // namespace fluence::test
