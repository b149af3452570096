#include "radiation/sweep/storage/stored_zones.hpp"

#include "exec/launch.hpp"

namespace fluence::radiation {

/// A zone's flux in one direction, within a slice.
struct StoredZone {
  Visit visit;
  std::uint32_t corners;
  std::uint32_t ordinate;
  std::size_t first_value;  ///< the rest follow by corner and the batch's group
};

struct StoredSlice {
  StateView state;
  Visit const* visits;
  Span<StoredZones::Range> ranges;
  std::uint32_t zones;  ///< counted once for each angle
  Batch batch;
  FluxNumbers values;

  FLUENCE_FUNCTION StoredZone zone(std::uint32_t number) const {
    std::uint64_t const wanted = ranges[0].visits_before + number;
    std::uint32_t low = 0;
    for (std::uint32_t high = ranges.size; high - low > 1;) {
      std::uint32_t const middle = (low + high) / 2;
      (ranges[middle].visits_before <= wanted ? low : high) = middle;
    }
    StoredZones::Range const range = ranges[low];
    Visit const visit = visits[range.first_visit + (wanted - range.visits_before)];
    return {
        visit, state.domain.zones[visit.zone + 1].first_corner - visit.first_corner, range.ordinate,
        (range.corners_before - ranges[0].corners_before + visit.corners_before) * batch.groups};
  }
};

/// For each zone of a slice, and each group of its batch.
struct ChangeStoredFlux {
  StoredSlice slice;
  FluxChange change;
  double new_per_old;
  double value_per_scalar_flux;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const group = i % slice.batch.groups;
    StoredZone const zone = slice.zone(i / slice.batch.groups);
    std::uint32_t const at = zone.visit.zone * slice.state.groups + slice.batch.first_group + group;
    double const addition = value_per_scalar_flux * change.addition(at);
    for (std::uint32_t c = 0; c < zone.corners; ++c) {
      std::size_t const place = zone.first_value + std::size_t{c} * slice.batch.groups + group;
      double const factor = new_per_old * change.factor(zone.visit.first_corner + c, at);
      slice.values.set(place, factor * slice.values.get(place) + addition);
    }
  }
};

/// For each zone of a slice.
struct SumFluxMoments {
  StoredSlice slice;
  double unit;
  Span<FluxMoments> moments;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    StateView const& state = slice.state;
    StoredZone const zone = slice.zone(i);
    Opacity const* const opacity =
        &state.opacity[zone.visit.zone * state.groups + slice.batch.first_group];
    double all = 0;
    double collided = 0;
    std::size_t place = zone.first_value;
    for (std::uint32_t c = 0; c < zone.corners; ++c) {
      double const volume = state.domain.corners[zone.visit.first_corner + c].volume;
      for (std::uint32_t g = 0; g < slice.batch.groups; ++g) {
        double const amount = volume * slice.values.get(place++);
        all += amount;
        collided += (opacity[g].absorption + opacity[g].scattering) * amount;
      }
    }
    Ordinate const ordinate = state.ordinates[zone.ordinate];
    double const cosines[3] = {ordinate.direction.x, ordinate.direction.y, ordinate.direction.z};
    FluxMoments& sums = moments[zone.visit.zone];
    for (int j = 0; j < 3; ++j) {
      double const weight = unit * ordinate.weight * cosines[j];
      exec::add(&sums.first[j], weight * all);
      exec::add(&sums.collided[j], weight * collided);
      for (int k = j; k < 3; ++k) exec::add(&sums.second[j][k], weight * cosines[k] * all);
    }
  }
};

StoredZones::StoredZones(SweepPlan const& plan) {
  Range next;
  for (SweepPlan::Stage const& stage : plan.stages) {
    for (std::size_t i = stage.first_range; i < stage.first_range + stage.ranges; ++i) {
      next.first_visit = plan.ranges[i].first_visit;
      next.ordinate = stage.first_angle + plan.ranges[i].angle;
      ranges_.push_back(next);
      next.visits_before += plan.levels[i].visits;
      next.corners_before += plan.levels[i].corners;
    }
  }
  ranges_.push_back(next);
  device_ranges_ = exec::Array(ranges_);
}

template <class Work>
void StoredZones::pass(AngleCopy const& stored, AngularFlux::Access access,
                       Work const& work) const {
  std::vector<SweepPlan::Stage> const& stages = stored.sweep_plan.stages;
  stored.flux.pass(access, [&](SweepPlan::Slice const& slice, std::byte* values) {
    SweepPlan::Stage const& last = stages[slice.end_stage - 1];
    std::size_t const first = stages[slice.first_stage].first_range;
    std::size_t const end = last.first_range + last.ranges;
    work(StoredSlice{
        stored.state,
        stored.visits,
        device_ranges_.span().subspan(first, end - first),
        static_cast<std::uint32_t>(ranges_[end].visits_before - ranges_[first].visits_before),
        slice.batch,
        {values, stored.is_single}});
  });
}

void StoredZones::change(AngleCopy const& stored, FluxChange const& change, double unit,
                         double new_unit) const {
  pass(stored, {.reads = true, .stores = true}, [&](StoredSlice const& slice) {
    exec::launch("change_stored", slice.zones * slice.batch.groups,
                 ChangeStoredFlux{slice, change, unit / new_unit, 1 / (four_pi * new_unit)});
  });
}

void StoredZones::sum_moments(AngleCopy const& stored, double unit,
                              Span<FluxMoments> moments) const {
  exec::clear(moments);
  pass(stored, {.reads = true}, [&](StoredSlice const& slice) {
    exec::launch("flux_moments", slice.zones, SumFluxMoments{slice, unit, moments});
  });
}

}  // namespace fluence::radiation
