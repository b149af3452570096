#include "transport/stepping/tuner.hpp"

#include <algorithm>

namespace fluence::transport {

Tuner::Tuner(std::size_t choices) {
  for (std::size_t i = 0; i < choices; ++i) candidates_.push_back({i});
}

void Tuner::record(double steps, double seconds) {
  constexpr int most_rounds = 3;
  constexpr double close = 0.93;
  if (is_settled()) return;
  candidates_[place()].steps += steps;
  candidates_[place()].seconds += seconds;
  if (++turn_ < 2 * candidates_.size()) return;

  turn_ = 0;
  std::ranges::stable_sort(candidates_, std::greater{}, &Candidate::rate);
  double const least = close * candidates_.front().rate();
  std::erase_if(candidates_, [&](Candidate const& each) { return each.rate() < least; });
  if (++rounds_ == most_rounds) candidates_.resize(1);
}

std::size_t Tuner::place() const { return std::min(turn_, 2 * candidates_.size() - 1 - turn_); }

}  // namespace fluence::transport
