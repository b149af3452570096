#pragma once

#include "core/units.hpp"
#include "radiation/domain/view.hpp"
#include "radiation/material/heat.hpp"
#include "radiation/material/planck.hpp"
#include "radiation/quadrature/quadrature.hpp"

namespace fluence::radiation {

inline constexpr double four_pi = 4 * pi;

struct alignas(16) Opacity {
  double absorption = 0;
  double scattering = 0;
};

/// What a rank's kernels work on. Groups are the fastest index of every array.
struct StateView {
  DomainView domain;
  Span<Ordinate const> ordinates;
  Span<double const> group_cuts;
  HeatView heat;
  Span<HeatLaw const> heat_laws;  ///< by material, unless
  bool varies_by_zone = false;
  std::uint32_t groups = 0;

  // Fixed during a step.
  double step = 0;           ///< ns; 0 in a steady solve
  double time_opacity = 0;   ///< 1 / (c step), or 0
  Span<Opacity> opacity;     ///< by zone
  Span<double> source;       ///< by material
  Span<double> zone_source;  ///< that a host code adds to it, by zone; or none
  Span<double> incoming;     ///< the flux that each boundary condition lets in, over pi
  Span<double> old_energy;   ///< of each corner's matter
  Span<double> old_temperature;

  /// What the iteration solves for: each corner's scalar flux, then each lagged face's inflow. A
  /// lagged face is a mirror or a cut, for one pair of ordinates, of which just one comes in
  /// there.
  Span<double> flux;

  Span<double> change;  ///< what this iteration adds to `flux`
  Span<double> work;    ///< by corner and ghost: the sweep's source, then the acceleration's own

  Span<double> temperature;  ///< by corner
  Span<double> kept;  ///< the share of newly absorbed energy that a corner does not emit again

  /// Each group's share in the slope of a corner's black-body flux. It is for the acceleration, and
  /// is empty without that or with one group.
  Span<float> slope_shares;

  /// The power that Compton scattering gives to each corner and group; empty if there is none.
  Span<double> compton;

  Span<double> scratch;  ///< for reductions

  void set_step(double length) {
    step = length;
    time_opacity = step > 0 ? 1 / (light_speed * step) : 0;
  }

  FLUENCE_FUNCTION std::uint32_t pairs() const { return ordinates.size / 2; }
  FLUENCE_FUNCTION std::uint32_t first_lagged() const { return domain.corner_count * groups; }

  /// The place in `flux` of a lagged face's first group. `border` counts among the lagged ones.
  FLUENCE_FUNCTION std::uint32_t mirror_index(std::uint32_t border, std::uint32_t pair) const {
    return first_lagged() + (border * pairs() + pair) * groups;
  }
  FLUENCE_FUNCTION std::uint32_t cut_index(std::uint32_t cut) const {
    return mirror_index(domain.lagged_borders().size, 0) + cut * groups;
  }

  /// The corner of a lagged face, which counts from the first.
  FLUENCE_FUNCTION std::uint32_t corner_of_lagged(std::uint32_t face, Span<Cut const> cuts) const {
    Span<Border const> const borders = domain.lagged_borders();
    std::uint32_t const at_borders = borders.size * pairs();
    return face < at_borders ? borders[face / pairs()].corner : cuts[face - at_borders].corner;
  }

  FLUENCE_FUNCTION Span<double> lagged_of(Span<double> values) const {
    return values.subspan(first_lagged(), values.size - first_lagged());
  }

  /// The power that a unit of flux carries through a lagged face.
  FLUENCE_FUNCTION double lagged_weight(std::uint32_t side, std::uint32_t pair) const {
    Ordinate const& ordinate = ordinates[2 * pair];
    return ordinate.weight * std::abs(dot(ordinate.direction, domain.sides[side].outer));
  }

  FLUENCE_FUNCTION double total(Opacity of) const {
    return of.absorption + of.scattering + time_opacity;
  }

  FLUENCE_FUNCTION Span<Opacity> opacities_of(std::uint32_t corner) const {
    return opacity.subspan(domain.corners[corner].zone * groups, groups);
  }

  FLUENCE_FUNCTION Span<double> compton_of(std::uint32_t corner) const {
    return compton.size > 0 ? compton.subspan(corner * groups, groups) : compton;
  }

  FLUENCE_FUNCTION HeatLaw const& zone_heat_law(std::uint32_t zone) const {
    return heat_laws[varies_by_zone ? zone : domain.zones[zone].material];
  }
  FLUENCE_FUNCTION HeatLaw const& heat_law_of(std::uint32_t corner) const {
    return zone_heat_law(domain.corners[corner].zone);
  }
};

/// How the scalar flux that a step solves for leads on to that at its end. See Extrapolator.
struct FluxExtrapolation {
  double ratio = 0;    ///< 0 in a backward Euler step, which reads neither array
  Span<double> stage;  ///< what the step before solved for; laid out like StateView::flux
  Span<double> lead;   ///< the end of that step, less its stage
};

/// In a thick zone the angular flux is nearly source / opacity, and all that drives the solution is
/// in the small difference. So the sweep solves for that difference there, and loses no digits.
FLUENCE_FUNCTION bool is_thick(Cell const& zone, double opacity) {
  return opacity * zone.width > 1;
}

}  // namespace fluence::radiation
