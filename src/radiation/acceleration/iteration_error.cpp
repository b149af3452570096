#include "radiation/acceleration/iteration_error.hpp"

#include <algorithm>

namespace fluence::radiation {

void IterationError::add(double residual, double change, double contrast) {
  if (++progress_.iterations == 1) progress_.first_residual = residual;
  if (residual < progress_.first_residual / 4) progress_.is_measured = 1;
  if (lows_.empty() || residual < 0.9 * lows_.back().residual) {
    lows_.push_back({residual, progress_.distance});
    progress_.last_low = progress_.iterations;
  }
  progress_.distance += std::min(change, 1.0);
  for (Low const& low : lows_) {
    // A larger residual is not in proportion to its error, and a smaller one may be rounding.
    if (low.residual > 0.1 || low.residual < 1e-11) continue;
    progress_.amplification =
        std::max(progress_.amplification, (progress_.distance - low.distance) / low.residual);
  }

  // The change takes one residual's worth off the error. The margin is for errors that are slower
  // than those seen so far. A cavity has such an error, of up to six residuals, which shows only
  // after the others have gone.
  constexpr double margin = 4;
  double const unseen = progress_.is_measured != 0 ? std::clamp(contrast / 10, 1.0, 10.0) : 1000;
  double const error = std::max(margin * (progress_.amplification - 1), unseen) * residual;
  progress_.estimate = is_at_rounding(residual) ? change : std::max(change, error);
}

/// The thicker the zones, the higher the level at which rounding stops the residual from falling.
bool IterationError::is_at_rounding(double residual) const {
  bool const has_stalled = progress_.iterations - progress_.last_low >=
                           std::max<std::int64_t>(5, progress_.last_low / 2);
  return residual < 1e-13 || (residual < 1e-8 && has_stalled);
}

void IterationError::end_step() {
  lows_.clear();
  progress_ = {
      .amplification = (1 + progress_.amplification) / 2,  // a hard step is forgotten in time
      .is_measured = progress_.is_measured};
}

void IterationError::save(io::CheckpointWriter& checkpoint) const {
  checkpoint.write_value("iteration/progress", progress_);
  checkpoint.write("iteration/lows", lows_);
}

void IterationError::restore(io::CheckpointReader const& checkpoint) {
  if (!checkpoint.has("iteration/progress")) return;  // as in format 1
  progress_ = checkpoint.read_value<Progress>("iteration/progress");
  lows_ = checkpoint.read<Low>("iteration/lows");
}

}  // namespace fluence::radiation
