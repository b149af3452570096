#include "radiation/model/monitor.hpp"

#include "exec/reduce.hpp"

namespace fluence::radiation {

struct AverageZones {
  StateView state;
  Span<ZoneMeans> means;
  FluxExtrapolation extrapolation;

  FLUENCE_FUNCTION void operator()(std::uint32_t z, double* sums) const {
    Cell const zone = state.domain.zones[z];
    double zone_volume = 0;
    ZoneMeans sum;
    for (std::uint32_t c = zone.first_corner; c < state.domain.zones[z + 1].first_corner; ++c) {
      double const volume = state.domain.corners[c].volume;
      Span<double> const flux = state.flux.subspan(c * state.groups, state.groups);
      zone_volume += volume;
      sum.temperature += volume * state.temperature[c];
      sum.opacity_temperature += volume * square(square(state.temperature[c]));
      sum.material_energy +=
          volume * state.heat(state.zone_heat_law(z), state.temperature[c]).energy;
      double total_flux = 0;
      for (double const part : flux) total_flux += part;
      for (std::uint32_t g = 0; g < state.groups && extrapolation.ratio != 0; ++g) {
        total_flux += extrapolation.ratio * (flux[g] - extrapolation.stage[c * state.groups + g]);
      }
      sum.radiation_energy += volume * total_flux / light_speed;
      if (state.step > 0) continue;
      Span<Opacity> const opacity = state.opacities_of(c);
      for (std::uint32_t g = 0; g < state.groups; ++g) {
        sums[2] += volume * opacity[g].absorption * flux[g];
        if (state.compton.size > 0) sums[2] -= volume * state.compton[c * state.groups + g];
      }
    }
    sums[0] += sum.material_energy;
    sums[1] += sum.radiation_energy;
    means[z] = {sum.temperature / zone_volume, sum.material_energy / zone_volume,
                sum.radiation_energy / zone_volume,
                std::sqrt(std::sqrt(sum.opacity_temperature / zone_volume))};
  }
};

struct SumEmission {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    PlanckSpectrum spectrum(state.group_cuts, state.temperature[c]);
    for (Opacity const opacity : state.opacities_of(c)) {
      sums[0] += state.domain.corners[c].volume * opacity.absorption * spectrum.next().flux;
    }
  }
};

struct FindPeaks {
  Span<ZoneMeans> means;

  FLUENCE_FUNCTION void operator()(std::uint32_t z, double* peaks) const {
    peaks[0] = max(peaks[0], means[z].material_energy);
    peaks[1] = max(peaks[1], std::abs(means[z].radiation_energy));
  }
};

struct AverageSpectra {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const z = i / state.groups;
    double volume = 0;
    double sum = 0;
    for (auto c = state.domain.zones[z].first_corner; c < state.domain.zones[z + 1].first_corner;
         ++c) {
      volume += state.domain.corners[c].volume;
      sum += state.domain.corners[c].volume * state.flux[c * state.groups + i % state.groups];
    }
    state.work[i] = sum / (volume * light_speed);
  }
};

/// For each lagged border or cut, and group.
struct GatherInflowChange {
  StateView state;
  Span<Cut const> cuts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const face = i / state.groups;
    std::uint32_t const group = i % state.groups;
    double power = 0;
    std::uint32_t corner = 0;
    Span<Border const> const borders = state.domain.lagged_borders();
    if (face < borders.size) {
      Border const border = borders[face];
      corner = border.corner;
      for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
        power += state.lagged_weight(border.side, pair) *
                 state.change[state.mirror_index(face, pair) + group];
      }
    } else {
      std::uint32_t const index = face - borders.size;
      corner = cuts[index].corner;
      power = state.lagged_weight(cuts[index].side, cuts[index].pair) *
              state.change[state.cut_index(index) + group];
    }
    exec::add(&state.work[corner * state.groups + group], power);
  }
};

struct SumImbalance {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* sums) const {
    Corner const corner = state.domain.corners[i / state.groups];
    Opacity const opacity = state.opacity[corner.zone * state.groups + i % state.groups];
    sums[0] +=
        corner.volume * (opacity.absorption + opacity.scattering) * state.change[i] + state.work[i];
  }
};

/// For each corner, then each lagged border. A change counts against its zone's own energy, or
/// against `floor` of the fullest zone's if that is more.
struct FindRelativeChange {
  StateView state;
  Span<ZoneMeans> means;
  double const* peaks;
  double floor;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* largest) const {
    DomainView const& domain = state.domain;
    std::uint32_t c = i;
    double radiation = 0;
    double matter = 0;
    if (i < domain.corner_count) {
      Span<Opacity> const opacity = state.opacities_of(c);
      for (std::uint32_t g = 0; g < state.groups; ++g) {
        radiation += std::abs(state.change[c * state.groups + g]);
        matter += opacity[g].absorption * state.change[c * state.groups + g];
      }
    } else {
      Border const border = domain.lagged_borders()[i - domain.corner_count];
      c = border.corner;
      for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
        std::uint32_t const lagged = state.mirror_index(i - domain.corner_count, pair);
        double const weight =
            state.lagged_weight(border.side, pair) / domain.sides[border.side].area();
        for (std::uint32_t g = 0; g < state.groups; ++g) {
          radiation += weight * std::abs(state.change[lagged + g]);
        }
      }
    }
    Energies const least{floor * peaks[0], max(floor * peaks[1], 1e-300)};
    ZoneMeans const zone = means[domain.corners[c].zone];
    double change =
        radiation / light_speed / max(std::abs(zone.radiation_energy), least.radiation_energy);
    if (least.material_energy > 0) {
      change = max(change, state.step * state.kept[c] * std::abs(matter) /
                               max(zone.material_energy, least.material_energy));
    }
    // Light in a mesh that was dark is a vast change; infinity is kept for one that is no number.
    bool const is_number = radiation + std::abs(matter) < infinity;
    largest[0] = is_number ? max(largest[0], min(change, 1e30)) : infinity;
  }
};

Monitor::Monitor(State const& state, Span<Cut const> cuts)
    : state_(state), cuts_(cuts), means_(state.view().domain.zone_count) {}

std::size_t Monitor::bytes(Domain const& domain) {
  return domain.zone_count() * sizeof(ZoneMeans) + sizeof(Record);
}

void Monitor::queue_survey(FluxExtrapolation const& extrapolation) {
  StateView const& state = state_.view();
  std::uint32_t const zones = state.domain.zone_count;
  exec::clear(record_.span());
  exec::queue_sum<3>("average", zones, AverageZones{state, means_.span(), extrapolation},
                     record_.data()->sums);
  exec::queue_largest<2>("peaks", zones, FindPeaks{means_.span()}, record_.data()->peaks);
}

IterationMeasures Monitor::read_record() {
  Record record = record_.download()[0];
  std::array largest{record.peaks[0], record.peaks[1], record.changes[0], record.changes[1]};
  state_.world().sum(record.sums);
  state_.world().largest(largest);
  peaks_ = {largest[0], largest[1]};
  return {{record.sums[0], record.sums[1], emission_, record.sums[2]},
          record.sums[3],
          largest[2],
          largest[3]};
}

Totals Monitor::survey(FluxExtrapolation const& extrapolation) {
  queue_survey(extrapolation);
  return read_record().totals;
}

double Monitor::measure_emission() {
  StateView const& state = state_.view();
  auto sums =
      exec::sum<1>("emission", state.domain.corner_count, SumEmission{state}, state.scratch);
  state_.world().sum(sums);
  return emission_ = sums[0];
}

Span<double> Monitor::spectra() const {
  StateView const& state = state_.view();
  exec::launch("spectra", state.opacity.size, AverageSpectra{state});
  return state.work.subspan(0, state.opacity.size);
}

void Monitor::measure_sweep() {
  StateView const& state = state_.view();
  queue_survey({});
  exec::clear(state.work);
  exec::launch("inflow_change", (state.domain.lagged_borders().size + cuts_.size) * state.groups,
               GatherInflowChange{state, cuts_});
  exec::queue_sum<1>("imbalance", state.first_lagged(), SumImbalance{state},
                     record_.data()->sums + 3);
  if (state_.world().size() == 1) return;
  Span<double> const on_device{record_.data()->peaks, 2};
  std::vector<double> peaks = exec::download(on_device);
  state_.world().largest(peaks);
  exec::upload(on_device, peaks);
}

void Monitor::queue_change(double tolerance, double* largest) const {
  // No zone is asked for more than the rounding of the brightest lets it give.
  double const floor = clamp(1e-14 / tolerance, 1e-6, 1.0);
  StateView const& state = state_.view();
  exec::queue_largest<1>("change", state.domain.corner_count + state.domain.lagged_borders().size,
                         FindRelativeChange{state, means_.span(), record_.data()->peaks, floor},
                         largest);
}

void Monitor::measure_residual(double tolerance) const {
  queue_change(tolerance, record_.data()->changes);
}

IterationMeasures Monitor::measure_change(double tolerance) {
  queue_change(tolerance, record_.data()->changes + 1);
  return read_record();
}

}  // namespace fluence::radiation
