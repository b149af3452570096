#pragma once

#include "radiation/state/flux_change.hpp"
#include "radiation/sweep/storage/angle_copy.hpp"

namespace fluence::radiation {

/// Works on all of the stored flux between steps, with one kernel for each slice.
class StoredZones {
 public:
  explicit StoredZones(SweepPlan const& plan);

  /// `unit` and `new_unit` are the flux that a stored 1 stands for, before and after.
  void change(AngleCopy const& stored, FluxChange const& change, double unit,
              double new_unit) const;

  /// Sets each zone's moments, which are on the device.
  void sum_moments(AngleCopy const& stored, double unit, Span<FluxMoments> moments) const;

  /// One angle's level in a stage. The counts run through all the stages of the plan.
  struct Range {
    std::uint64_t first_visit = 0;  ///< in the schedule
    std::uint64_t visits_before = 0;
    std::uint64_t corners_before = 0;
    std::uint32_t ordinate = 0;
  };

 private:
  /// Calls `work` with each slice as a StoredSlice.
  template <class Work>
  void pass(AngleCopy const& stored, AngularFlux::Access access, Work const& work) const;

  std::vector<Range> ranges_;  ///< and one more, where the last ends
  exec::Array<Range> device_ranges_;
};

}  // namespace fluence::radiation
