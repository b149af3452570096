#pragma once

#include <cstdint>
#include <vector>

#include "io/checkpoint.hpp"

namespace fluence::radiation {

/// Estimates how far an iteration is from its limit.
///
/// The *residual* is the change that one iteration would make without Anderson mixing. The error is
/// larger by an *amplification*, which is 1 / (1 - r) if errors fall by the ratio r each time. With
/// mixing they fall too irregularly to give r. But the distance that the solution has moved since
/// an earlier iteration shows what the error was then, and so how many times that iteration's
/// residual. The largest such amplification is applied to the present residual.
///
/// Residuals, changes and errors are all relative, as in IterationMeasures.
class IterationError {
 public:
  /// Takes in an iteration. `change` is what it does after mixing, and `contrast` is that of
  /// Accelerator::contrast, or 1.
  void add(double residual, double change, double contrast);

  /// Never less than the last change, and no more than that once rounding has stopped the progress.
  double estimate() const { return progress_.estimate; }

  /// Makes ready for another system of equations, which is taken to be much like this one.
  void end_step();

  void save(io::CheckpointWriter& checkpoint) const;
  void restore(io::CheckpointReader const& checkpoint);

 private:
  /// An iteration whose residual was clearly the lowest until then.
  struct Low {
    double residual = 0;
    double distance = 0;  ///< the sum of the changes before it
  };

  struct Progress {
    double distance = 0;
    double amplification = 1;
    double first_residual = 0;
    double estimate = 0;
    std::int64_t is_measured = 0;  ///< the residual has fallen, in this step or an earlier one
    std::int64_t iterations = 0;
    std::int64_t last_low = 0;  ///< the iteration that was the last Low
  };

  bool is_at_rounding(double residual) const;

  std::vector<Low> lows_;
  Progress progress_;
};

}  // namespace fluence::radiation
