#pragma once

#include "radiation/acceleration/diffusion.hpp"
#include "radiation/temperature/local_solve.hpp"

/// Kernels that pose the diffusion problems for a sweep's remaining error, and apply their
/// solutions.
///
/// A sweep's source is one iteration old. What it lacks is the scattering and re-emission of the
/// change in the scalar flux, and the change in the lagged inflow; that is the error's source. On
/// entry `work` has the last of these, in GJ/ns, and on exit the correction that has been made.
namespace fluence::radiation {

/// The largest values, over the corners, that say how closely a diffusion problem must be solved.
struct Stiffness {
  static constexpr int gain = 0;  ///< by which the error can outgrow a sweep's change
  static constexpr int coefficient = 1;
  static constexpr int inverse_coefficient = 2;
  static constexpr int reach = 3;  ///< the square of the diffusion length, in zones
  static constexpr int count = 4;
};

struct ErrorView {
  StateView state;
  DiffusionProblem problem;
  Span<std::uint8_t> scatters;  ///< whether each group has a problem of its own
  double longest_path = 0;      ///< a bound on the mean free path, so that a void diffuses too

  FLUENCE_FUNCTION double mean_free_path(Opacity of) const {
    return 1 / max(state.total(of), 1 / longest_path);
  }

  /// A group's share in the error that decays slowest, up to a factor: it is emitted like the slope
  /// of the emission, and lasts until it is absorbed. The speck gives a void a spectrum too.
  FLUENCE_FUNCTION double share(Opacity of, Emission emission) const {
    constexpr double speck = 1e-100;
    return emission.slope * (of.absorption + speck) / (of.absorption + state.time_opacity + speck);
  }

  /// Poses all but the source. `returns` is the opacity by which a sweep's change feeds the error.
  /// Keeps the Stiffness in `largest`.
  FLUENCE_FUNCTION void pose(std::uint32_t c, double coefficient, double removal, double returns,
                             double* largest) const {
    problem.coefficient[c] = coefficient;
    problem.removal[c] = removal;
    auto const keep = [&](int which, double value) { largest[which] = max(largest[which], value); };
    double const width = state.domain.zones[state.domain.corners[c].zone].width;
    if (returns > 0) keep(Stiffness::gain, returns / removal);
    keep(Stiffness::coefficient, coefficient);
    keep(Stiffness::inverse_coefficient, 1 / coefficient);
    keep(Stiffness::reach, coefficient / (removal * square(width)));
  }

  /// The part of a group's lost inflow that collides and comes back.
  FLUENCE_FUNCTION double returning(Opacity of, double returns) const {
    return returns > 0 ? returns / state.total(of) : 0;
  }
};

/// The error of one group that mostly scatters. No single spectrum describes several such groups.
struct PoseGroup {
  ErrorView error;
  std::uint32_t group;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* largest) const {
    StateView const& state = error.state;
    Opacity const opacity = state.opacities_of(c)[group];
    std::uint32_t const at = c * state.groups + group;
    double const returns = opacity.scattering + (1 - state.kept[c]) * opacity.absorption;
    error.pose(c, error.mean_free_path(opacity) / 3, opacity.absorption + state.time_opacity,
               returns, largest);
    error.problem.source[c] =
        state.domain.corners[c].volume * opacity.scattering * state.change[at] +
        error.returning(opacity, returns) * state.work[at];
  }
};

struct CorrectGroup {
  ErrorView error;
  std::uint32_t group;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    std::uint32_t const at = c * error.state.groups + group;
    error.state.change[at] += error.state.work[at] = error.problem.solution[c];
  }
};

/// The error that absorption and re-emission keep alive, summed over groups (Larsen, J. Comput.
/// Phys. 78 (1988) 459).
struct PoseGrey {
  ErrorView error;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* largest) const {
    StateView const& state = error.state;
    Span<Opacity> const opacity = state.opacities_of(c);
    double shares = 0;
    double path = 0;
    double absorption = 0;
    PlanckSpectrum spectrum(state.group_cuts, max(state.temperature[c], least_slope_temperature));
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      double const share = error.share(opacity[g], spectrum.next());
      shares += share;
      path += share * error.mean_free_path(opacity[g]);
      absorption += share * opacity[g].absorption;
    }
    double const coefficient = path / (3 * shares);
    double const removal = state.time_opacity + state.kept[c] * absorption / shares;
    double const scattering = state.groups == 1 ? opacity[0].scattering : 0;
    error.pose(c, coefficient, removal, (1 - state.kept[c]) * absorption / shares + scattering,
               largest);

    double const volume = state.domain.corners[c].volume;
    double const reach = square(state.domain.zones[state.domain.corners[c].zone].width) +
                         coefficient / (removal + coefficient / square(error.longest_path));
    double source = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      std::uint32_t const at = c * state.groups + g;
      double returns = (1 - state.kept[c]) * opacity[g].absorption;
      if (error.scatters[g] == 0) {
        // With several groups, what scatters joins the grey error only once it has been absorbed,
        // and inflow that outruns that error before it collides does not join it here.
        double stays = 1;
        if (state.groups == 1) {
          returns += opacity[g].scattering;
        } else if (returns > 0) {
          returns *= 1 + opacity[g].scattering / (opacity[g].absorption + state.time_opacity);
          stays = reach / (reach + square(error.mean_free_path(opacity[g])));
        }
        source += stays * error.returning(opacity[g], returns) * state.work[at];
      }
      source += volume * returns * state.change[at];
    }
    error.problem.source[c] = source;
  }
};

struct CorrectGrey {
  ErrorView error;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    StateView const& state = error.state;
    Span<Opacity> const opacity = state.opacities_of(c);
    double const temperature = max(state.temperature[c], least_slope_temperature);
    double shares = 0;
    PlanckSpectrum spectrum(state.group_cuts, temperature);
    for (std::uint32_t g = 0; g < state.groups; ++g)
      shares += error.share(opacity[g], spectrum.next());

    double const solution = error.problem.solution[c];
    double absorbed = 0;
    double slope = 0;
    spectrum = {state.group_cuts, temperature};
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Emission const emission = spectrum.next();
      std::uint32_t const at = c * state.groups + g;
      double const amount = solution * (error.share(opacity[g], emission) / shares);
      double const change = state.change[at] + amount;
      absorbed += opacity[g].absorption * change;
      slope += opacity[g].absorption * emission.slope;
      state.work[at] = error.scatters[g] != 0 ? state.work[at] + amount : amount;
      state.change[at] = change;
    }
    if (state.step == 0 || slope == 0 || (state.temperature[c] == 0 && state.kept[c] == 1)) return;

    Heat const heat = state.heat(state.material_of(c), temperature);
    double const warming = state.step * absorbed / (heat.capacity + state.step * slope);
    if (std::abs(warming) > 1e-3 * temperature) {
      bend(c, temperature, warming, heat.energy + heat.capacity * warming);
    }
  }

  /// All of the above is linear in the temperature, and would warm a cold corner only by a small
  /// factor in each iteration. This shares out the predicted energy by the true laws instead, with
  /// the extra emission either absorbed again on the spot, or lost to the corner.
  FLUENCE_FUNCTION void bend(std::uint32_t c, double temperature, double warming,
                             double energy) const {
    StateView const& state = error.state;
    Span<Opacity> const opacity = state.opacities_of(c);
    double loss = state.time_opacity;
    for (Side const& side : state.domain.sides_of(c)) {
      if (state.domain.is_interior(side) || state.domain.is_open(side)) {
        loss += 0.25 * side.area() / state.domain.corners[c].volume;
      }
    }
    auto const stays = [&](std::uint32_t g) {
      return opacity[g].absorption / (opacity[g].absorption + loss);
    };
    auto const lost = [&](std::uint32_t g) { return loss * stays(g); };

    PlanckSpectrum linear(state.group_cuts, temperature);
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Emission const emission = linear.next();
      energy += state.step * lost(g) * (emission.flux + emission.slope * warming);
    }
    PlanckSpectrum bent(state.group_cuts,
                        solve_temperature(state, state.material_of(c), lost, energy, temperature));
    linear = {state.group_cuts, temperature};
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Emission const emission = linear.next();
      double const amount =
          stays(g) * (bent.next().flux - emission.flux - emission.slope * warming);
      state.change[c * state.groups + g] += amount;
      state.work[c * state.groups + g] += amount;
    }
  }
};

}  // namespace fluence::radiation
