#pragma once

#include <array>
#include <functional>
#include <vector>

#include "exec/memory.hpp"
#include "exec/profile.hpp"
#include "exec/transfer.hpp"
#include "radiation/sweep/batch.hpp"

namespace fluence::radiation {

/// Holds a rank's angular flux, on the device or in pinned host memory, and hands it out in
/// batches.
class AngularFlux {
 public:
  /// A streamed pass has one batch uploading, one being swept and one downloading.
  static constexpr std::uint32_t stages = 3;

  /// The parts of a streamed pass that are timed.
  static constexpr std::array phases{"exposed_h2d", "total_compute", "ramp_up",
                                     "stalled",     "ramp_down",     "exposed_d2h"};

  struct Access {
    bool reads = false;
    bool stores = false;
  };
  using Work = std::function<void(Batch const&)>;

  /// `whole` gives the numbers of angles, groups and corners.
  AngularFlux(Batch const& whole, BatchPlan const& plan, exec::Profile& profile);

  /// Calls `work` for each batch, to queue its kernels.
  void pass(Access access, Work const& work);

 private:
  /// The signals of one buffer of the pool.
  struct Stage {
    exec::Signal uploaded;
    exec::Signal swept;
    exec::Signal vacant;
  };

  std::vector<Batch> cut(std::uint32_t angles) const;
  double* home_of(Batch const& batch) const;
  void stream(Access access, Work const& work);

  Batch whole_;
  BatchPlan plan_;
  exec::Profile& profile_;
  std::vector<Batch> batches_;
  std::vector<Batch> wide_batches_;  ///< for passes that leave the stored flux alone
  exec::Array<double> pool_;
  exec::Array<double> on_device_;
  exec::PinnedArray on_host_;
  exec::Stream uploads_ = exec::Stream::create();
  exec::Stream downloads_ = exec::Stream::create();
  exec::Signal started_;
  std::array<Stage, stages> stages_;
};

}  // namespace fluence::radiation
