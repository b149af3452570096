#include "radiation/sweep/storage/angle_copy.hpp"

#include <algorithm>
#include <utility>

#include "exec/launch.hpp"

namespace fluence::radiation {

/// For each visit of one angle's level, and each group of a batch.
struct CopyLevel {
  Visit const* visits;
  Cell const* zones;
  Batch batch;
  std::uint32_t groups;
  FluxNumbers stored;
  FluxNumbers array;
  double stored_per_value;
  bool stores;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    Visit const visit = visits[i / batch.groups];
    std::uint32_t const group = i % batch.groups;
    std::uint32_t const corners = zones[visit.zone + 1].first_corner - visit.first_corner;
    for (std::size_t c = 0; c < corners; ++c) {
      std::size_t const in_store = (visit.corners_before + c) * batch.groups + group;
      std::size_t const in_array = (visit.first_corner + c) * groups + batch.first_group + group;
      if (stores) {
        stored.set(in_store, stored_per_value * array.get(in_array));
      } else {
        array.set(in_array, stored.get(in_store));
      }
    }
  }
};

void AngleCopy::operator()(std::uint32_t angle, AngleArray const& array,
                           AngularFlux::Access access) const {
  for (std::size_t s = 0; s < sweep_plan.slices.size(); ++s) {
    SweepPlan::Slice const& slice = sweep_plan.slices[s];
    Batch const& batch = slice.batch;
    if (angle < batch.first_angle || angle >= batch.first_angle + batch.angles) continue;
    std::size_t const corner_bytes = (is_single ? sizeof(float) : sizeof(double)) * batch.groups;
    std::size_t corners_before = 0;
    for (std::size_t i = slice.first_stage; i < slice.end_stage; ++i) {
      SweepPlan::Stage const& stage = sweep_plan.stages[i];
      std::size_t const first_corner =
          std::exchange(corners_before, corners_before + stage.corners);
      AngleRange const* const first = &sweep_plan.ranges[stage.first_range];
      AngleRange const* const found = std::find_if(
          first, first + stage.ranges,
          [&](AngleRange const& range) { return batch.first_angle + range.angle == angle; });
      if (found == first + stage.ranges) continue;
      AngleRange const& range = *found;
      Level const level = sweep_plan.levels[found - sweep_plan.ranges.data()];
      flux.reach(s, (first_corner + range.corners_before) * corner_bytes,
                 level.corners * corner_bytes, access, [&](std::byte* values) {
                   exec::launch("copy_level", level.visits * batch.groups,
                                CopyLevel{visits + range.first_visit,
                                          state.domain.zones.data,
                                          batch,
                                          state.groups,
                                          {values, is_single},
                                          {array.values, array.is_single},
                                          array.stored_per_value,
                                          access.stores});
                 });
    }
  }
}

}  // namespace fluence::radiation
