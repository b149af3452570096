#include "radiation/temperature/compton.hpp"

#include "exec/reduce.hpp"
#include "radiation/temperature/local_solve.hpp"

namespace fluence::radiation {

/// One corner's part of the tables. In an endless medium, a source r changes its flux by f, where
///
///     (loss + absorption - exchange) f = r + (the slopes of emission and exchange) dT.
///
/// That is tridiagonal but for dT, which follows from the balance of energy.
class ComptonCorner {
 public:
  FLUENCE_FUNCTION ComptonCorner(StateView const& state, ComptonScattering::Tables const& tables,
                                 std::uint32_t c)
      : state_(state),
        tables_(tables),
        c_(c),
        thomson_(tables.thomson[state.domain.corners[c].zone]),
        opacity_(state.opacities_of(c)),
        rates_{own(tables.up), own(tables.down)} {}

  FLUENCE_FUNCTION bool scatters() const { return thomson_ > 0; }

  FLUENCE_FUNCTION void update() const {
    Span<double> const gains = own(state_.compton);
    Span<double> const slopes = own(tables_.slopes);
    for (double& gain : gains) gain = 0;
    double const target = energy_before_emission(state_, c_);
    double const temperature = state_.step > 0 ? solve(target) : state_.temperature[c_];

    double const nudge = 1e-6 * (temperature + tables_.groups[0].energy);
    double const nudged = exchange_at(temperature + nudge, slopes);
    double const gained = exchange_at(temperature, gains);
    for (std::uint32_t g = 0; g < state_.groups; ++g) slopes[g] = (slopes[g] - gains[g]) / nudge;

    Heat const heat =
        state_.heat(state_.heat_law_of(c_), max(temperature, least_slope_temperature));
    Emission const emitted = find_emission(temperature);
    if (state_.step > 0) {
      // A last Newton step makes the gains match what the matter loses, however stiff they are.
      double const slope =
          heat.capacity + state_.step * (emitted.slope + (nudged - gained) / nudge);
      double const excess = heat.energy + state_.step * (emitted.flux + gained) - target;
      double const rise = temperature > 0 && slope > 0 ? max(-excess / slope, -temperature) : 0;
      for (std::uint32_t g = 0; g < state_.groups; ++g) gains[g] += slopes[g] * rise;
      state_.temperature[c_] = temperature + rise;
    }
    double const stiffness = state_.step * emitted.slope;
    double const reemitted = stiffness > 0 ? state_.step / (heat.capacity + stiffness) : 0;
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      slopes[g] += own(tables_.reemission)[g];
      own(tables_.reemission)[g] *= reemitted;
    }
  }

  /// A sweep's change is about its residual over the opacity. This solves the corner's equations
  /// for that residual, and puts back the one that would have the same solution without the
  /// exchange, of which the acceleration knows nothing.
  FLUENCE_FUNCTION void filter() const {
    double const loss = slowest_loss();
    double const warming = factorise(loss);
    Span<double> const inflow = own(state_.work);
    solve_linear(inflow, loss, warming);
    apply_without_exchange(inflow, loss);

    Span<double> const change = own(state_.change);
    Span<double> const local = own(tables_.local);
    for (std::uint32_t g = 0; g < state_.groups; ++g)
      local[g] = state_.total(opacity_[g]) * change[g];
    solve_linear(local, loss, warming);
    Span<double> const added = own(tables_.response);
    for (std::uint32_t g = 0; g < state_.groups; ++g) added[g] = local[g];
    apply_without_exchange(added, loss);
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      added[g] = added[g] / state_.total(opacity_[g]) - change[g];
      change[g] += added[g];
    }
  }

  /// That leaves the errors that both spread and change groups quickly. Their residual is the
  /// exchange of what the acceleration has taken from the local solution, and it is solved for with
  /// the most that a corner can leak. Returns the largest relative change in 1 + the photons in a
  /// mode.
  FLUENCE_FUNCTION double smooth() const {
    double const width = state_.domain.zones[state_.domain.corners[c_].zone].width;
    double const loss = slowest_loss() + 1 / (width + 1 / thomson_);
    double const warming = factorise(loss);
    Span<double> const change = own(state_.change);
    Span<double> const local = own(tables_.local);
    Span<double> const kept = own(state_.work);
    for (std::uint32_t g = 0; g < state_.groups; ++g) kept[g] = local[g] -= change[g];
    apply_without_exchange(kept, loss);
    solve_linear(kept, loss, warming);
    Span<double> const added = own(tables_.response);
    for (std::uint32_t g = 0; g < state_.groups; ++g) local[g] += change[g] - kept[g];
    double const share = trusted_share(local);
    double size = 0;
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      change[g] += added[g] = share * local[g] - change[g];
      size = max(size,
                 std::abs(change[g]) / (tables_.groups[g].modes + std::abs(own(state_.flux)[g])));
    }
    return size;
  }

 private:
  FLUENCE_FUNCTION Span<double> own(Span<double> values) const {
    return values.subspan(c_ * state_.groups, state_.groups);
  }

  /// Where radiation sets the temperature within a step, the matter's energy passes to it in a way
  /// that is far from linear, and so by half of the flux at a time. That need not hold back a flux
  /// too faint to set the temperature, nor a change too large to have come from the matter.
  FLUENCE_FUNCTION double trusted_share(Span<double> change) const {
    if (state_.step == 0) return 1;
    double moved = 0;
    double held = 0;
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      moved += std::abs(change[g]);
      held += std::abs(own(state_.flux)[g]);
    }
    double const faint = 0.01 * capacity() * kompaneets::electron_energy / (thomson_ * state_.step);
    double const trusted =
        held / 2 + faint + max(moved - 10 * light_speed * state_.old_energy[c_], 0.0);
    return moved > trusted ? trusted / moved : 1;
  }

  FLUENCE_FUNCTION double capacity() const {
    return state_.heat(state_.heat_law_of(c_), max(state_.temperature[c_], least_slope_temperature))
        .capacity;
  }

  FLUENCE_FUNCTION double exchange_at(double temperature, Span<double> gains) const {
    kompaneets::find_rates(tables_.groups, state_.group_cuts, temperature, thomson_,
                           own(tables_.pivots), rates_);
    return kompaneets::find_gains(tables_.groups, rates_, own(state_.flux), gains);
  }

  /// Cold electrons only take energy by recoil. What warmer ones give back counts like emission.
  FLUENCE_FUNCTION double solve(double target) const {
    Span<double> const gains = own(state_.compton);
    double const recoil = exchange_at(0, gains);
    double flux = 0;
    for (double const part : own(state_.flux)) flux += max(part, 0.0);
    double const slope = 4 * thomson_ * flux / kompaneets::electron_energy;
    auto const spent = [&](double temperature) {
      Heat const heat = state_.heat(state_.heat_law_of(c_), temperature);
      return Heat{heat.energy + state_.step * max(exchange_at(temperature, gains) - recoil, 0.0),
                  heat.capacity + state_.step * slope};
    };
    auto const absorption = [&](std::uint32_t g) { return opacity_[g].absorption; };
    return solve_temperature_by(state_, spent, absorption, target - state_.step * recoil,
                                state_.temperature[c_]);
  }

  /// Returns that of all groups, and leaves each one's slope in `reemission`.
  FLUENCE_FUNCTION Emission find_emission(double temperature) const {
    Span<double> const shares = own(tables_.reemission);
    PlanckSpectrum spectrum(state_.group_cuts, temperature);
    Emission sum;
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      Emission const emission = spectrum.next();
      sum.flux += opacity_[g].absorption * emission.flux;
      sum.slope += shares[g] = opacity_[g].absorption * emission.slope;
    }
    return sum;
  }

  /// By which the slowest errors decay other than by absorption: with time, and by leaking out.
  /// Without acceleration an iteration takes them only through one collision.
  FLUENCE_FUNCTION double slowest_loss() const {
    double const leak = 1 / (tables_.depth * (2 + thomson_ * tables_.depth));
    return state_.time_opacity + leak + (tables_.is_accelerated ? 1e-12 : 1) * thomson_;
  }

  /// Each pivot is built as a sum of positive terms, so that none cancels in a long step. Returns
  /// the rise in temperature for a unit of power that is not lost.
  FLUENCE_FUNCTION double factorise(double loss) const {
    Span<double> const pivots = own(tables_.pivots);
    Span<double> const response = own(tables_.response);
    double removal = 0;
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      removal = (loss + opacity_[g].absorption) / tables_.groups[g].energy +
                (g > 0 ? rates_.down[g - 1] * removal / pivots[g - 1] : 0);
      pivots[g] = removal + rates_.up[g];
      response[g] = own(tables_.slopes)[g];
    }
    substitute(response);
    double held = capacity();
    for (double const flux : response) held += state_.step * loss * flux;
    return held > 0 ? state_.step / held : 0;
  }

  /// Turns a source into its flux.
  FLUENCE_FUNCTION void solve_linear(Span<double> values, double loss, double warming) const {
    double unspent = 0;
    for (double const source : values) unspent += source;
    substitute(values);
    for (double const flux : values) unspent -= loss * flux;
    double const rise = warming * unspent;
    for (std::uint32_t g = 0; g < state_.groups; ++g) values[g] += own(tables_.response)[g] * rise;
  }

  /// Turns a flux into the source that it would need if there were no exchange.
  FLUENCE_FUNCTION void apply_without_exchange(Span<double> values, double loss) const {
    double absorbed = 0;
    for (std::uint32_t g = 0; g < state_.groups; ++g)
      absorbed += opacity_[g].absorption * values[g];
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      values[g] =
          (loss + opacity_[g].absorption) * values[g] - own(tables_.reemission)[g] * absorbed;
    }
  }

  /// Turns a source into its flux at a fixed temperature.
  FLUENCE_FUNCTION void substitute(Span<double> values) const {
    Span<double> const pivots = own(tables_.pivots);
    for (std::uint32_t g = 0; g < state_.groups; ++g) {
      values[g] =
          (values[g] / tables_.groups[g].energy + (g > 0 ? rates_.up[g - 1] * values[g - 1] : 0)) /
          pivots[g];
    }
    for (std::uint32_t g = state_.groups - 1; g-- > 0;) {
      values[g] += rates_.down[g] * values[g + 1] / pivots[g];
    }
  }

  StateView const& state_;
  ComptonScattering::Tables const& tables_;
  std::uint32_t c_;
  double thomson_;
  Span<Opacity> opacity_;
  kompaneets::Rates rates_;
};

struct UpdateCompton {
  StateView state;
  ComptonScattering::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    ComptonCorner const corner(state, tables, c);
    if (corner.scatters()) corner.update();
  }
};

struct FilterChange {
  StateView state;
  ComptonScattering::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    ComptonCorner const corner(state, tables, c);
    if (corner.scatters()) corner.filter();
  }
};

struct SmoothChange {
  StateView state;
  ComptonScattering::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* largest) const {
    ComptonCorner const corner(state, tables, c);
    double const size = corner.scatters() ? corner.smooth() : 0;
    if (size > largest[0]) largest[0] = size;
  }
};

/// For each lagged face and group: gives it what either of those has added to its corner.
struct FollowCorners {
  StateView state;
  Span<double> added;
  Span<Cut const> cuts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const corner = state.corner_of_lagged(i / state.groups, cuts);
    state.change[state.first_lagged() + i] +=
        added[corner * state.groups + i % state.groups] / four_pi;
  }
};

/// Sums the heating that the top group's photons cannot have, and that of all photons.
struct SumHeldBackHeating {
  StateView state;
  ComptonScattering::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    double const weight =
        state.domain.corners[c].volume * tables.thomson[state.domain.corners[c].zone];
    double const gain = 4 * state.temperature[c];
    Span<double> const flux = state.flux.subspan(c * state.groups, state.groups);
    std::uint32_t const top = state.groups - 1;
    sums[0] += weight * max(flux[top], 0.0) * max(gain - tables.groups[top].energy, 0.0);
    for (double const part : flux) sums[1] += weight * max(part, 0.0) * gain;
  }
};

namespace {

template <class Place>
ComptonScattering::Tables lay_out_compton(Place& place, Problem const& problem,
                                          Domain const& domain) {
  std::vector<kompaneets::Group> groups(problem.groups());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    groups[g] = kompaneets::group_between(problem.bounds[g], problem.bounds[g + 1], g == 0);
  }
  std::vector<double> thomson(domain.zone_count());
  for (std::size_t z = 0; z < thomson.size(); ++z) {
    thomson[z] =
        kompaneets::thomson_cross_section * problem.state_of(domain.mesh_zones[z]).electron_density;
  }
  std::size_t const size = domain.corner_count() * groups.size();
  return {place(groups),     place(thomson),    place.zeros(size),
          place.zeros(size), place.zeros(size), place.zeros(size),
          place.zeros(size), place.zeros(size), place.zeros(size)};
}

}  // namespace

ComptonScattering::ComptonScattering(State const& state, Problem const& problem,
                                     Domain const& domain)
    : state_(state), tables_(lay_out_compton(memory_, problem, domain)) {
  tables_.depth = domain.escape_depth;
  tables_.is_accelerated = problem.convergence.accelerate;
}

std::size_t ComptonScattering::bytes(Problem const& problem, Domain const& domain) {
  exec::Measurer measurer;
  lay_out_compton(measurer, problem, domain);
  return measurer.bytes;
}

void ComptonScattering::update() const {
  StateView const& state = state_.view();
  exec::launch("compton", state.domain.corner_count, UpdateCompton{state, tables_});
}

void ComptonScattering::filter_change(Span<Cut const> cuts) const {
  StateView const& state = state_.view();
  exec::launch("compton_filter", state.domain.corner_count, FilterChange{state, tables_});
  follow_corners(cuts);
}

bool ComptonScattering::smooth_change(Span<Cut const> cuts) const {
  StateView const& state = state_.view();
  auto size = exec::largest<1>("compton_smooth", state.domain.corner_count,
                               SmoothChange{state, tables_}, state.scratch);
  follow_corners(cuts);
  state_.world().largest(size);
  return size[0] < 0.1;
}

void ComptonScattering::follow_corners(Span<Cut const> cuts) const {
  StateView const& state = state_.view();
  exec::launch("compton_lagged", state.lagged_of(state.change).size,
               FollowCorners{state, tables_.response, cuts});
}

double ComptonScattering::held_back_heating() const {
  StateView const& state = state_.view();
  auto sums = exec::sum<2>("held_back_heating", state.domain.corner_count,
                           SumHeldBackHeating{state, tables_}, state.scratch);
  state_.world().sum(sums);
  return sums[1] > 0 ? sums[0] / sums[1] : 0;
}

}  // namespace fluence::radiation
