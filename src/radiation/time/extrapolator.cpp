#include "radiation/time/extrapolator.hpp"

#include <utility>

#include "exec/launch.hpp"
#include "radiation/state/vectors.hpp"
#include "radiation/temperature/local_solve.hpp"

namespace fluence::radiation {

struct GuessStageFlux {
  StateView state;
  FluxExtrapolation trend;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double const start = trend.stage[i] + trend.lead[i];
    double const ahead = trend.lead[i] * trend.ratio / (1 - trend.ratio);
    state.flux[i] = start + max(ahead, -std::abs(start) / 2);
  }
};

struct BlendOldEnergy {
  StateView state;
  Span<double> stage_temperature;
  double ratio;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    double const before = state.heat(state.heat_law_of(c), stage_temperature[c]).energy;
    state.old_energy[c] += ratio / (1 + ratio) * (before - state.old_energy[c]);
  }
};

struct ExtrapolateMatter {
  StateView state;
  Span<double> stage_temperature;
  Span<double> deficits;
  double ratio;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    bool exchanges = false;
    for (Opacity const opacity : state.opacities_of(c)) exchanges |= opacity.absorption > 0;
    for (double const gain : state.compton_of(c)) exchanges |= gain != 0;
    deficits[c] = 0;
    if (!exchanges) return;  // its temperature is still that of the start

    HeatLaw const law = state.heat_law_of(c);
    double const stage = state.temperature[c];
    double const gained = state.heat(law, stage).energy +
                          min(energy_before_emission(state, c), 0.0) - state.old_energy[c];
    double const energy = state.heat(law, state.old_temperature[c]).energy + (1 + ratio) * gained;
    deficits[c] = max(-energy, 0.0);

    // Where there is no heat capacity, the energy does not fix the temperature.
    double const guess = max(stage + ratio * (stage - stage_temperature[c]), 0.0);
    auto const transparent = [](std::uint32_t) { return 0.0; };
    state.temperature[c] = state.heat(law, guess).energy == energy
                               ? guess
                               : solve_temperature(state, law, transparent, energy, guess);
  }
};

struct ExtrapolateFlux {
  StateView state;
  FluxExtrapolation trend;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double const stage = state.flux[i];
    trend.lead[i] = trend.ratio * (stage - trend.stage[i]);
    trend.stage[i] = stage;
    state.flux[i] = stage + trend.lead[i];
  }
};

Extrapolator::Extrapolator(State const& state, bool is_used)
    : state_(state),
      is_used_(is_used),
      stage_flux_(is_used ? state.view().flux.size : 0),
      lead_(stage_flux_.size()),
      stage_temperature_(is_used ? state.view().temperature.size : 0),
      new_stage_temperature_(stage_temperature_.size()),
      deficits_(stage_temperature_.size()) {
  exec::clear(stage_flux_.span());
  exec::clear(lead_.span());
  exec::clear(stage_temperature_.span());
}

std::size_t Extrapolator::bytes(Domain const& domain, std::size_t flux_size) {
  return sizeof(double) * (2 * flux_size + 3 * std::size_t{domain.corner_count()});
}

/// The first step has no trend to follow. One far longer than the step before, which a stop cut
/// short, would all but cease to damp.
double Extrapolator::ratio_for(double step, double before) const {
  return is_used_ && before > 0 ? step / (step + max(before, step / 2)) : 0;
}

double Extrapolator::set_step(double step) {
  step_ = step;
  ratio_ = ratio_for(step, step_before_);
  return step / (1 + ratio_);
}

void Extrapolator::guess_flux() const {
  if (ratio_ > 0) exec::launch("guess_flux", lead_.size(), GuessStageFlux{state_.view(), flux()});
}

void Extrapolator::start_matter() const {
  if (ratio_ == 0) return;
  exec::launch("start_matter", deficits_.size(),
               BlendOldEnergy{state_.view(), stage_temperature_.span(), ratio_});
}

Span<double> Extrapolator::end_matter() const {
  if (!is_used_) return {};
  StateView const& state = state_.view();
  exec::Stream().copy(new_stage_temperature_.data(), state.temperature.data,
                      state.temperature.size);
  if (ratio_ == 0) return {};
  exec::launch("end_matter", deficits_.size(),
               ExtrapolateMatter{state, stage_temperature_.span(), deficits_.span(), ratio_});
  return deficits_.span();
}

void Extrapolator::end_flux() {
  if (!is_used_) return;
  exec::launch("end_flux", lead_.size(), ExtrapolateFlux{state_.view(), flux()});
  std::swap(stage_temperature_, new_stage_temperature_);
  step_before_ = step_;
}

void Extrapolator::scale_flux(double factor) const {
  if (!is_used_ || factor == 1) return;
  scale("scale_stage", stage_flux_.span(), factor);
  scale("scale_lead", lead_.span(), factor);
}

void Extrapolator::save(ArchiveWriter const& archive) const {
  if (!is_used_) return;
  std::uint32_t const groups = state_.view().groups;
  archive.file().write_value("stage/step", step_before_);
  archive.write("stage/temperature", Per::corner, 1, stage_temperature_.data());
  archive.write("stage/scalar_flux", Per::corner, groups, stage_flux_.data());
  archive.write("stage/lead", Per::corner, groups, lead_.data());
}

void Extrapolator::restore(ArchiveReader const& archive) {
  if (!is_used_) return;
  StateView const& state = state_.view();
  // The lagged faces' trend serves only as a guess, and starts afresh.
  exec::Stream().copy(stage_flux_.data(), state.flux.data, state.flux.size);
  step_before_ = archive.file().read_value<double>("stage/step");
  archive.read("stage/temperature", Per::corner, 1, stage_temperature_.data());
  archive.read("stage/scalar_flux", Per::corner, state.groups, stage_flux_.data());
  archive.read("stage/lead", Per::corner, state.groups, lead_.data());
}

void Extrapolator::transfer(StateCopy& copy) {
  if (!is_used_) return;
  StateView const& state = state_.view();
  if (!copy.is_saving()) {
    exec::Stream().copy(stage_flux_.data(), state.flux.data, state.flux.size);
    exec::clear(lead_.span());
  }
  copy.transfer(&step_before_);
  copy.transfer(stage_temperature_.data(), stage_temperature_.size());
  copy.transfer(stage_flux_.data(), state.first_lagged());
  copy.transfer(lead_.data(), state.first_lagged());
}

}  // namespace fluence::radiation
