#pragma once

#include "exec/launch.hpp"
#include "radiation/sweep/cell/batch_sweep.hpp"
#include "radiation/sweep/cell/lanes.hpp"
#include "radiation/sweep/cell/zone_flows.hpp"

namespace fluence::radiation {

/// `first + row * width`, in the form that is one instruction on a GPU.
template <class T>
FLUENCE_FUNCTION T* row_of(T* first, std::uint32_t row, std::uint32_t width) {
  using Byte = std::conditional_t<std::is_const_v<T>, char const, char>;
  std::uint32_t const bytes = width * sizeof(T);
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(first) + std::size_t{row} * bytes);
}

/// One zone, for one angle and N groups: all that its solve reads and writes. Corners `c` and sides
/// `s` count from the zone's first. `Flows` is what the solver knows of the zone's shape.
template <int N, class Flows = ZoneFlows>
class ZoneTask {
 public:
  using Real = Lanes<N>;

  /// `angle` and `group` count from the batch's first, and `corners_before` within the stage.
  FLUENCE_FUNCTION ZoneTask(BatchSweep const& sweep, Visit const& visit, std::uint32_t corners,
                            Flows const& flows, std::uint32_t angle, std::uint32_t group,
                            std::size_t corners_before, bool may_extrapolate)
      : sweep_(sweep),
        visit_(visit),
        corners_(corners),
        flows_(flows),
        angle_(sweep.batch.first_angle + angle),
        group_(sweep.batch.first_group + group),
        weight_(sweep.state.ordinates[angle_].weight),
        front_(sweep.front +
               std::size_t{angle} * sweep.slots * FaceNode::per_face * sweep.batch.groups + group),
        first_stored_(corners_before * sweep.batch.groups + group),
        may_extrapolate_(may_extrapolate) {}

  /// Asks for one of `members` threads' share of what the solve will read, so that it comes
  /// during other work.
  FLUENCE_FUNCTION void prefetch(std::uint32_t member, std::uint32_t members) const {
    StateView const& state = sweep_.state;
    StoredFlux const& stored = sweep_.stored;
    auto const fetch = [](double const* values) {
      for (int i = 0; i < N; i += 8) exec::prefetch(values + i);  // a CPU's line
      if constexpr (N > 1) asm volatile("");  // or GCC drops this, as it seems to do nothing
    };
    exec::prefetch(&domain().zones[visit_.zone]);
    exec::prefetch(&state.opacity[visit_.zone * state.groups + group_]);
    for (std::uint32_t c = member; c < corners_; c += members) {
      if (sweep_.is_driven) fetch(row_of(&state.work[first_sum()], c, state.groups));
      if (!exec::launches_on_gpu) fetch(row_of(sweep_.sums + first_sum(), c, state.groups));
      if (stored.source_per_value == 0 || stored.is_single) continue;
      fetch(row_of(static_cast<double*>(stored.values) + first_stored_, c, sweep_.batch.groups));
    }
    for (std::uint32_t face_node = member; face_node < most_faces * FaceNode::per_face;
         face_node += members) {
      std::uint32_t const row = visit_.slot(face_node / FaceNode::per_face) * FaceNode::per_face +
                                face_node % FaceNode::per_face;
      fetch(row_of(front_, row, sweep_.batch.groups));
    }
  }

  /// Must precede the solve.
  FLUENCE_FUNCTION void read_opacity() {
    StateView const& state = sweep_.state;
    Cell const zone = domain().zones[visit_.zone];
    Opacity const* const given = &state.opacity[visit_.zone * state.groups + group_];
    opacity_ = Real::of([&](int i) { return state.total(given[i]); });
    Real const depth = opacity_ * zone.width;
    path_ = where_above(depth, 1e-8, 1 / opacity_);
    thick_ = where_above(depth, 1, 1);  // as `is_thick`
  }

  FLUENCE_FUNCTION BatchSweep const& sweep() const { return sweep_; }
  FLUENCE_FUNCTION DomainView const& domain() const { return sweep_.state.domain; }
  FLUENCE_FUNCTION Visit const& visit() const { return visit_; }
  FLUENCE_FUNCTION std::uint32_t angle() const { return angle_; }
  FLUENCE_FUNCTION std::uint32_t group() const { return group_; }
  FLUENCE_FUNCTION double weight() const { return weight_; }

  FLUENCE_FUNCTION std::uint32_t corners() const { return corners_; }

  /// The corners in upwind order, of which there are `count`.
  FLUENCE_FUNCTION std::uint32_t corner_in_turn(std::uint32_t turn, std::uint32_t count) const {
    return visit_.corner(angle_ % 2 ? count - 1 - turn : turn);
  }

  FLUENCE_FUNCTION double volume(std::uint32_t c) const { return flows_.volume[c]; }

  FLUENCE_FUNCTION std::uint32_t side_number(std::uint32_t s) const {
    return domain().first_side(visit_.first_corner) + s;
  }
  FLUENCE_FUNCTION Side const& side(std::uint32_t s) const {
    return domain().sides[side_number(s)];
  }
  FLUENCE_FUNCTION FaceNode face_node(std::uint32_t s) const {
    return domain().face_nodes[side_number(s)];
  }
  FLUENCE_FUNCTION std::uint32_t mate(std::uint32_t s) const {
    return side(s).mate - visit_.first_corner;
  }

  FLUENCE_FUNCTION double outer_flow(std::uint32_t s) const { return flows_.of_side[s].outer; }
  FLUENCE_FUNCTION double inner_flow(std::uint32_t s) const { return flows_.of_side[s].inner; }

  FLUENCE_FUNCTION Real const& opacity() const { return opacity_; }
  FLUENCE_FUNCTION Real const& mean_free_path() const { return path_; }

  FLUENCE_FUNCTION double width() const { return domain().zones[visit_.zone].width; }

  /// A thick corner's flux is a baseline, whose collisions match the isotropic source exactly, and
  /// a small rest. A thin corner's baseline is zero.
  FLUENCE_FUNCTION Real baseline(Real const& isotropic) const { return thick_ * path_ * isotropic; }

  /// The source that the baseline leaves for the rest.
  FLUENCE_FUNCTION Real unmatched(Real const& isotropic, Real const& old) const {
    return multiply_add(1 - thick_, isotropic, old);
  }

  /// Reads the sources from emission and scattering, and from the old flux, for the first `count`
  /// corners that `corner_of` names. No load waits for another.
  template <int Most, class CornerOf>
  FLUENCE_FUNCTION void read_sources(std::uint32_t count, CornerOf const& corner_of,
                                     Real (&isotropic)[Most], Real (&old)[Most]) const {
    auto const read = [&](Real* to, auto const* from, std::uint32_t stride) {
      FLUENCE_UNROLL
      for (std::uint32_t i = 0; i < Most; ++i) {
        if (i < count) to[i] = Real::load(row_of(from, corner_of(i), stride));
      }
    };
    FLUENCE_UNROLL
    for (int i = 0; i < Most; ++i) isotropic[i] = old[i] = 0;
    if (sweep_.is_driven) read(isotropic, &sweep_.state.work[first_sum()], sweep_.state.groups);
    StoredFlux const& stored = sweep_.stored;
    if (stored.source_per_value == 0) return;
    if (stored.is_single) {
      read(old, static_cast<float const*>(stored.values) + first_stored_, sweep_.batch.groups);
    } else {
      read(old, static_cast<double const*>(stored.values) + first_stored_, sweep_.batch.groups);
    }
    FLUENCE_UNROLL
    for (int i = 0; i < Most; ++i) old[i] = stored.source_per_value * old[i];
  }

  /// The same for one corner. The first is null if the sweep has no such source.
  FLUENCE_FUNCTION double const* isotropic_source(std::uint32_t c) const {
    return sweep_.is_driven ? row_of(&sweep_.state.work[first_sum()], c, sweep_.state.groups)
                            : nullptr;
  }
  FLUENCE_FUNCTION Real old_source(std::uint32_t c) const {
    return sweep_.stored.source_per_value != 0 ? sweep_.stored.source_per_value * old_values(c) : 0;
  }

  /// The flux on an outer face, in the front. All of a zone's inflow must be read before any of
  /// its outflow is written. Where nothing flows, this may be read but means nothing.
  FLUENCE_FUNCTION double* on_face(std::uint32_t s) const { return in_front(flows_.in_front[s]); }
  FLUENCE_FUNCTION double* in_front(std::uint32_t place) const {
    return row_of(front_, place, sweep_.batch.groups);
  }
  FLUENCE_FUNCTION Real upwind_flux(std::uint32_t s) const { return Real::load(on_face(s)); }

  /// The fresh flux may take the place of the old, so all of the zone's must have been read.
  FLUENCE_FUNCTION void store(std::uint32_t c, Real const& flux, Real const& rest) const {
    add_to_sum(c, rest);
    keep(c, flux);
  }

  FLUENCE_FUNCTION void add_to_sum(std::uint32_t c, Real const& rest) const {
    double* const sums = row_of(sweep_.sums + first_sum(), c, sweep_.state.groups);
    Real const weighted = weight_ * rest;
    if constexpr (exec::launches_on_gpu) {
      for (int i = 0; i < N; ++i) exec::add(sums + i, weighted[i]);
    } else {  // no other thread has this zone
      (Real::load(sums) + weighted).store(sums);
    }
  }

  FLUENCE_FUNCTION void keep(std::uint32_t c, Real const& flux) const {
    StoredFlux const& stored = sweep_.stored;
    if (stored.value_per_flux == 0) return;
    auto const at = [&](auto* values) {
      return row_of(values + first_stored_, c, sweep_.batch.groups);
    };
    Real const kept =
        may_extrapolate_ && stored.extrapolation.ratio != 0 ? extrapolated(c, flux) : flux;
    if (stored.is_single) {
      (stored.value_per_flux * kept).store(at(static_cast<float*>(stored.values)));
    } else {
      kept.store(at(static_cast<double*>(stored.values)));
    }
  }

 private:
  FLUENCE_FUNCTION Real old_values(std::uint32_t c) const {
    auto const load = [&](auto const* values) {
      return Real::load(row_of(values + first_stored_, c, sweep_.batch.groups));
    };
    void const* const values = sweep_.stored.values;
    return sweep_.stored.is_single ? load(static_cast<float const*>(values))
                                   : load(static_cast<double const*>(values));
  }

  /// The flux at the end of the step, from that of its stage.
  FLUENCE_FUNCTION Real extrapolated(std::uint32_t c, Real const& flux) const {
    StoredFlux const& stored = sweep_.stored;
    double const* const lead = stored.extrapolation.lead.data + first_sum();
    Real rise = flux + (1 / four_pi) * Real::load(row_of(lead, c, sweep_.state.groups));
    if (stored.source_per_value != 0) rise = rise - stored.flux_per_value * old_values(c);
    return flux + stored.extrapolation.ratio * rise;
  }

  FLUENCE_FUNCTION std::uint32_t first_sum() const {
    return visit_.first_corner * sweep_.state.groups + group_;
  }

  BatchSweep const& sweep_;
  Visit visit_;
  std::uint32_t corners_;
  Flows const& flows_;
  std::uint32_t angle_;
  std::uint32_t group_;
  double weight_;
  double* front_;  ///< of this angle and group
  std::size_t first_stored_;
  bool may_extrapolate_;  ///< a constant of the kernel
  Real opacity_;
  Real path_;   ///< the mean free path; 0 near a void, where it would only magnify rounding
  Real thick_;  ///< 1 or 0
};

}  // namespace fluence::radiation
