#pragma once

#include "exec/launch.hpp"
#include "radiation/problem/closure.hpp"
#include "radiation/state/view.hpp"
#include "radiation/sweep/batch.hpp"
#include "radiation/sweep/lanes.hpp"
#include "radiation/sweep/schedule_view.hpp"

namespace fluence::radiation {

/// The sweep of one batch.
struct BatchSweep {
  StateView state;
  ScheduleView schedule;
  Batch batch;

  Closure closure = Closure::automatic;

  /// Whether the isotropic source and the inflow count. Without them the old flux is all there is.
  bool is_driven = true;

  /// Laid out like StateView::flux. Corners get the scalar flux, less 4 pi source / opacity where
  /// they are thick, and ports get the flux that leaves through them.
  double* sums = nullptr;
};

/// One zone, for one angle and N groups: all that its solve reads and writes. Corners `c` count
/// from the zone's first.
template <int N>
class ZoneTask {
 public:
  using Real = Lanes<N>;

  /// `angle` and `group` count from the batch's first.
  FLUENCE_FUNCTION ZoneTask(BatchSweep const& sweep, Visit visit, std::uint32_t angle,
                            std::uint32_t group)
      : sweep_(sweep),
        visit_(visit),
        angle_(sweep.batch.first_angle + angle),
        group_(sweep.batch.first_group + group),
        ordinate_(sweep.state.ordinates[angle_]),
        fresh_(sweep.batch.fresh + sweep.batch.at(angle, 0, group)) {
    StateView const& state = sweep.state;
    Cell const zone = state.domain.zones[visit.zone];
    first_ = zone.first_corner;
    count_ = state.domain.zones[visit.zone + 1].first_corner - first_;
    for (int i = 0; i < N; ++i) {
      double const opacity = state.total(state.opacity[visit.zone * state.groups + group_ + i]);
      opacity_.lane[i] = opacity;
      path_.lane[i] = opacity * zone.width > 1e-8 ? 1 / opacity : 0;
      thick_.lane[i] = is_thick(zone, opacity) ? 1 : 0;
    }
  }

  FLUENCE_FUNCTION std::uint32_t corners() const { return count_; }
  FLUENCE_FUNCTION bool is_cyclic() const { return (visit_.plan & Visit::is_cyclic) != 0; }
  FLUENCE_FUNCTION Closure closure() const { return sweep_.closure; }

  /// The corners in upwind order.
  FLUENCE_FUNCTION std::uint32_t corner_in_turn(std::uint32_t turn) const {
    return visit_.corner(angle_ % 2 ? count_ - 1 - turn : turn);
  }

  FLUENCE_FUNCTION Corner corner(std::uint32_t c) const {
    return sweep_.state.domain.corners[first_ + c];
  }
  FLUENCE_FUNCTION Side side(std::uint32_t index) const { return sweep_.state.domain.sides[index]; }
  FLUENCE_FUNCTION std::uint32_t mate(Side const& of) const { return of.mate - first_; }

  /// Above zero if the direction leaves through the face.
  FLUENCE_FUNCTION double flow(Vec3 area) const { return dot(ordinate_.direction, area); }

  FLUENCE_FUNCTION Real const& opacity() const { return opacity_; }
  FLUENCE_FUNCTION Real const& mean_free_path() const { return path_; }

  FLUENCE_FUNCTION double width() const { return sweep_.state.domain.zones[visit_.zone].width; }

  /// A thick corner's flux is a baseline, whose collisions match the isotropic source exactly, and
  /// a small rest. A thin corner's baseline is zero.
  FLUENCE_FUNCTION Real baseline(Real const& isotropic) const { return thick_ * path_ * isotropic; }

  /// The source that the baseline leaves for the rest.
  FLUENCE_FUNCTION Real unmatched(Real const& isotropic, Real const& old) const {
    return old + (1 - thick_) * isotropic;
  }

  FLUENCE_FUNCTION Real isotropic_source(std::uint32_t c) const {
    if (!sweep_.is_driven) return 0;
    return Real::load(&sweep_.state.work[(first_ + c) * sweep_.state.groups + group_]);
  }

  FLUENCE_FUNCTION Real old_source(std::uint32_t c) const {
    Batch const& batch = sweep_.batch;
    if (batch.old == nullptr) return 0;
    return sweep_.state.time_opacity *
           Real::load(&batch.old[fresh_ - batch.fresh + offset_of(first_ + c)]);
  }

  /// The flux that comes in through an outer face.
  FLUENCE_FUNCTION Real upwind_flux(std::uint32_t side, std::uint32_t across) const {
    StateView const& state = sweep_.state;
    std::uint32_t port = 0;
    if (across < state.domain.corner_count) {
      std::uint32_t const cut = (visit_.plan & Visit::has_cuts) != 0
                                    ? sweep_.schedule.find_cut(angle_ / 2, side)
                                    : ScheduleView::uncut;
      if (cut == ScheduleView::uncut) return Real::load(&fresh_[offset_of(across)]);
      port = state.cut_port(cut);
    } else if (std::uint32_t const border = across - state.domain.corner_count;
               border < state.domain.lagged_count) {
      port = state.border_port(border, angle_ / 2);
    } else if (sweep_.is_driven) {
      return Real::load(&state.incoming[state.domain.borders[border].kind * state.groups + group_]);
    }
    return sweep_.is_driven ? Real::load(&state.flux[port + group_]) : 0;
  }

  /// The fresh flux may take the place of the old, so all of the zone's must have been read.
  FLUENCE_FUNCTION void store(std::uint32_t c, Real const& flux, Real const& rest) const {
    double* const stored = fresh_ + offset_of(first_ + c);
    double* const sums = sweep_.sums + ((first_ + c) * sweep_.state.groups + group_);
    for (int i = 0; i < N; ++i) stored[i] = flux.lane[i];
    for (int i = 0; i < N; ++i) exec::add(sums + i, ordinate_.weight * rest.lane[i]);
  }

 private:
  FLUENCE_FUNCTION std::uint32_t offset_of(std::uint32_t corner) const {
    return corner * sweep_.batch.groups;
  }

  BatchSweep const& sweep_;
  Visit visit_;
  std::uint32_t angle_;
  std::uint32_t group_;
  Ordinate ordinate_;
  double* fresh_;  ///< of this angle and group, at corner 0
  std::uint32_t first_ = 0;
  std::uint32_t count_ = 0;
  Real opacity_;
  Real path_;   ///< the mean free path; 0 near a void, where it would only magnify rounding
  Real thick_;  ///< 1 or 0
};

}  // namespace fluence::radiation
