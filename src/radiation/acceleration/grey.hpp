#pragma once

#include "radiation/acceleration/accelerator.hpp"
#include "radiation/temperature/local_solve.hpp"

/// Kernels that pose the diffusion problems for a sweep's remaining error, and apply their
/// solutions.
///
/// A sweep's source is one iteration old. What it lacks is the scattering and re-emission of the
/// change in the scalar flux, and the change in the lagged inflow; that is the error's source. On
/// entry `work` has the last of these, in GJ/ns, and on exit the correction that has been made.
namespace fluence::radiation {

/// The largest values, over the corners, that say how hard a diffusion problem is.
struct Stiffness {
  static constexpr int coefficient = 0;
  static constexpr int inverse_coefficient = 1;
  static constexpr int reach = 2;   ///< the square of the diffusion length, in zones
  static constexpr int missed = 3;  ///< the share of a short error that the grey problem leaves
  static constexpr int count = 4;
};

struct ErrorView {
  StateView state;
  DiffusionProblem problem;
  Span<std::uint8_t> scatters;    ///< whether each group has a problem of its own
  Span<ShortError> short_errors;  ///< empty unless they are being corrected
  Span<double> all_shares;        ///< by corner: the sum of `share` over the groups
  double longest_path = 0;        ///< a bound on the mean free path, so that a void diffuses too

  static constexpr double speck = 1e-100;  ///< of absorption, which gives a void a spectrum too

  FLUENCE_FUNCTION double mean_free_path(Opacity of) const {
    return 1 / max(state.total(of), 1 / longest_path);
  }

  /// Of a group's black-body flux, over that of all groups.
  FLUENCE_FUNCTION double slope(std::uint32_t c, std::uint32_t g) const {
    return state.groups > 1 ? state.slope_shares[c * state.groups + g] : 1;
  }

  /// A group's share in the error that decays slowest, up to a factor: it is emitted like the slope
  /// of the emission, and lasts until it is absorbed.
  FLUENCE_FUNCTION double share(Opacity of, double slope) const {
    return slope * (of.absorption + speck) / (of.absorption + state.time_opacity + speck);
  }

  /// The rate, as an opacity, at which a group leaves an error of this wavenumber unabsorbed.
  FLUENCE_FUNCTION double escape(Opacity of, double wavenumber_squared) const {
    return state.time_opacity + wavenumber_squared * mean_free_path(of) / 3;
  }

  /// Its share in such an error.
  FLUENCE_FUNCTION double short_share(Opacity of, double slope, double wavenumber_squared) const {
    double const absorption = of.absorption + speck;
    return slope * absorption / (absorption + escape(of, wavenumber_squared));
  }

  /// Poses all but the source. Keeps the Stiffness in `largest`.
  FLUENCE_FUNCTION void pose(std::uint32_t c, double coefficient, double removal,
                             double* largest) const {
    problem.coefficient[c] = coefficient;
    problem.removal[c] = removal;
    auto const keep = [&](int which, double value) { largest[which] = max(largest[which], value); };
    double const width = state.domain.zones[state.domain.corners[c].zone].width;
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
               largest);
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
struct GreyProblem {
  double coefficient = 0;
  double absorption = 0;
  double removal = 0;

  /// The sums over groups that give those.
  struct Sums {
    double shares = 0;
    double path = 0;
    double absorption = 0;

    FLUENCE_FUNCTION void add(ErrorView const& error, Opacity opacity, double slope) {
      double const share = error.share(opacity, slope);
      shares += share;
      path += share * error.mean_free_path(opacity);
      absorption += share * opacity.absorption;
    }
  };

  FLUENCE_FUNCTION GreyProblem(StateView const& state, std::uint32_t c, Sums const& sums)
      : coefficient(sums.path / (3 * sums.shares)),
        absorption(sums.absorption / sums.shares),
        removal(state.time_opacity + state.kept[c] * absorption) {}

  FLUENCE_FUNCTION double source(ErrorView const& error, std::uint32_t c) const {
    StateView const& state = error.state;
    Span<Opacity> const opacity = state.opacities_of(c);
    double const volume = state.domain.corners[c].volume;
    double const reach = square(state.domain.zones[state.domain.corners[c].zone].width) +
                         coefficient / (removal + coefficient / square(error.longest_path));
    double sum = 0;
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
        sum += stays * error.returning(opacity[g], returns) * state.work[at];
      }
      sum += volume * returns * state.change[at];
    }
    return sum;
  }
};

struct PoseGrey {
  ErrorView error;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* largest) const {
    GreyProblem::Sums sums;
    Span<Opacity> const opacity = error.state.opacities_of(c);
    for (std::uint32_t g = 0; g < opacity.size; ++g) sums.add(error, opacity[g], error.slope(c, g));
    GreyProblem const grey(error.state, c, sums);
    error.pose(c, grey.coefficient, grey.removal, largest);
    if (error.all_shares.size > 0) error.all_shares[c] = sums.shares;
    error.problem.source[c] = grey.source(error, c);
  }
};

/// The grey problem has the spectrum of an error that is smooth over every group's mean free path.
/// The clear groups leak out of a shorter error, which then lives on in the opaque ones, for far
/// longer than the grey problem says. This second one has the right loss at one short wavelength,
/// and the right slope of that loss in the wavenumber. It adds the share that the first misses
/// there.
struct PoseShortGrey {
  ErrorView error;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* largest) const {
    StateView const& state = error.state;
    GreyProblem::Sums sums;
    Span<Opacity> const opacities = state.opacities_of(c);
    double emitted = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      sums.add(error, opacities[g], error.slope(c, g));
      emitted += error.slope(c, g) * (opacities[g].absorption + ErrorView::speck);
    }
    GreyProblem const grey(state, c, sums);

    // By Fourier analysis, the grey problem misses most near twice the mean absorption, if the
    // zones can hold so short an error.
    double const width = state.domain.zones[state.domain.corners[c].zone].width;
    double const k2 = square(min(2 * emitted + 1 / error.longest_path, 0.4 / width));
    double shares = 0;
    double absorbed = 0;
    double escaped = 0;
    double path = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Opacity const opacity = opacities[g];
      double const share = error.short_share(opacity, error.slope(c, g), k2);
      double const absorption = opacity.absorption + ErrorView::speck;
      double const escape = error.escape(opacity, k2);
      shares += share;
      absorbed += share * absorption;
      escaped += share * escape;
      path += share * absorption / (absorption + escape) * error.mean_free_path(opacity);
    }
    double const coefficient = path / (3 * absorbed) * (emitted / shares);
    double const loss = (escaped + state.kept[c] * absorbed) / shares;
    error.pose(c, coefficient, max(loss - k2 * coefficient, 1e-12 * loss), largest);

    // What each problem's solution would absorb, for a unit source of that wavelength.
    double const gain = absorbed / shares / loss;
    double const grey_gain = grey.absorption / (grey.removal + k2 * grey.coefficient);
    double const missed = max(1 - grey_gain / gain, 0.0);
    double const returned = (1 - state.kept[c]) * gain;
    largest[Stiffness::missed] =
        max(largest[Stiffness::missed], missed * returned / (1 + returned));
    error.problem.source[c] = std::sqrt(missed) * grey.source(error, c);
    error.short_errors[c] = {k2, std::sqrt(missed) / shares};
  }
};

struct KeepShortGrey {
  ErrorView error;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    error.short_errors[c].amplitude *= error.problem.solution[c];
  }
};

struct CorrectGrey {
  ErrorView error;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    StateView const& state = error.state;
    Span<Opacity> const opacity = state.opacities_of(c);
    double const temperature = max(state.temperature[c], least_slope_temperature);

    double const solution = error.problem.solution[c];
    double const per_share = state.groups > 1 ? solution / error.all_shares[c] : 0;
    ShortError const short_error =
        error.short_errors.size > 0 ? error.short_errors[c] : ShortError{};
    double absorbed = 0;
    double slope = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      double const own_slope = error.slope(c, g);
      std::uint32_t const at = c * state.groups + g;
      double amount = state.groups > 1 ? per_share * error.share(opacity[g], own_slope) : solution;
      if (short_error.amplitude != 0) {
        amount += short_error.amplitude *
                  error.short_share(opacity[g], own_slope, short_error.wavenumber_squared);
      }
      double const change = state.change[at] + amount;
      absorbed += opacity[g].absorption * change;
      slope += opacity[g].absorption * own_slope;
      state.work[at] = error.scatters[g] != 0 ? state.work[at] + amount : amount;
      state.change[at] = change;
    }
    if (state.step == 0 || slope == 0 || (state.temperature[c] == 0 && state.kept[c] == 1)) return;

    slope *= PlanckSpectrum({}, temperature).whole().slope;
    Heat const heat = state.heat(state.heat_law_of(c), temperature);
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
                        solve_temperature(state, state.heat_law_of(c), lost, energy, temperature));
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
