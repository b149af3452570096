#include "radiation/sweep/angle_copy.hpp"

#include "exec/launch.hpp"

namespace fluence::radiation {

struct FluxNumbers {
  void* values;
  bool is_single;

  FLUENCE_FUNCTION double get(std::size_t i) const {
    return is_single ? static_cast<float*>(values)[i] : static_cast<double*>(values)[i];
  }
  FLUENCE_FUNCTION void set(std::size_t i, double value) const {
    if (is_single) {
      static_cast<float*>(values)[i] = static_cast<float>(value);
    } else {
      static_cast<double*>(values)[i] = value;
    }
  }
};

/// For each visit of one angle's level, and each group of a batch.
struct CopyLevel {
  Visit const* visits;
  Cell const* zones;
  Batch batch;
  std::uint32_t groups;
  FluxNumbers stored;
  FluxNumbers sheet;
  double stored_per_value;
  bool stores;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    Visit const visit = visits[i / batch.groups];
    std::uint32_t const group = i % batch.groups;
    std::uint32_t const corners = zones[visit.zone + 1].first_corner - visit.first_corner;
    for (std::size_t c = 0; c < corners; ++c) {
      std::size_t const in_store = (visit.corners_before + c) * batch.groups + group;
      std::size_t const in_sheet = (visit.first_corner + c) * groups + batch.first_group + group;
      if (stores) {
        stored.set(in_store, stored_per_value * sheet.get(in_sheet));
      } else {
        sheet.set(in_sheet, stored.get(in_store));
      }
    }
  }
};

void AngleCopy::operator()(std::uint32_t angle, AngleSheet const& sheet,
                           AngularFlux::Access access) const {
  for (std::size_t s = 0; s < itinerary.slices.size(); ++s) {
    Itinerary::Slice const& slice = itinerary.slices[s];
    Batch const& batch = slice.batch;
    if (angle < batch.first_angle || angle >= batch.first_angle + batch.angles) continue;
    std::size_t const corner_bytes = (is_single ? sizeof(float) : sizeof(double)) * batch.groups;
    std::size_t corners_before = 0;
    for (std::size_t i = slice.first_stage; i < slice.end_stage; ++i) {
      Itinerary::Stage const& stage = itinerary.stages[i];
      Leg const& leg = itinerary.legs[stage.first_leg + angle - batch.first_angle];
      Level const level = level_in(schedule, angle, stage.number);
      flux.reach(s, (corners_before + leg.corners_before) * corner_bytes,
                 level.corners * corner_bytes, access, [&](std::byte* values) {
                   exec::launch("copy_level", level.visits * batch.groups,
                                CopyLevel{visits + leg.first_visit,
                                          state.domain.zones.data,
                                          batch,
                                          state.groups,
                                          {values, is_single},
                                          {sheet.values, sheet.is_single},
                                          sheet.stored_per_value,
                                          access.stores});
                 });
      corners_before += stage.corners;
    }
  }
}

}  // namespace fluence::radiation
