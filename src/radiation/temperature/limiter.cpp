#include "radiation/temperature/limiter.hpp"

#include <utility>

#include "exec/reduce.hpp"
#include "radiation/state/vectors.hpp"
#include "radiation/temperature/local_solve.hpp"

namespace fluence::radiation {

/// The GJ that a zone's temperatures stand for.
FLUENCE_FUNCTION double zone_matter_energy(StateView const& state, std::uint32_t z) {
  Cell const zone = state.domain.zones[z];
  double energy = 0;
  for (auto c = zone.first_corner; c < state.domain.zones[z + 1].first_corner; ++c) {
    energy += state.domain.corners[c].volume *
              state.heat(state.zone_heat_law(z), state.temperature[c]).energy;
  }
  return energy;
}

struct MeasureMatter {
  StateView state;
  ZoneAmounts amounts;
  bool less_deficits;
  Span<double> deficits;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    DomainView const& domain = state.domain;
    double energy = zone_matter_energy(state, z);
    for (auto c = domain.zones[z].first_corner; c < domain.zones[z + 1].first_corner; ++c) {
      if (!less_deficits) break;
      energy -= domain.corners[c].volume *
                (deficits.size > 0 ? deficits[c] : max(-energy_before_emission(state, c), 0.0));
    }
    amounts.set(z, energy);
  }
};

/// Takes the same share of each corner's energy, to leave its zone with the given one.
struct CoolMatter {
  StateView state;
  double const* energies;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    double const held = zone_matter_energy(state, z);
    if (energies[z] >= held) return;
    Cell const zone = state.domain.zones[z];
    auto const transparent = [](std::uint32_t) { return 0.0; };
    for (auto c = zone.first_corner; c < state.domain.zones[z + 1].first_corner; ++c) {
      double& temperature = state.temperature[c];
      double const energy =
          energies[z] / held * state.heat(state.zone_heat_law(z), temperature).energy;
      temperature =
          solve_temperature(state, state.zone_heat_law(z), transparent, energy, temperature);
    }
  }
};

/// What a redistribution of the scalar flux conserves.
enum class Conserved {
  energy,
  absorbed_power,
  energy_in_voids,  ///< which the absorbed power does not see
};

/// For each zone and group.
struct RadiationAmounts {
  StateView state;
  Conserved conserved;

  /// For a unit of flux in a unit of volume.
  FLUENCE_FUNCTION double weight(std::uint32_t i) const {
    double const absorption = state.opacity[i].absorption;
    if (conserved == Conserved::absorbed_power) return absorption;
    return conserved == Conserved::energy || absorption == 0 ? 1 / light_speed : 0;
  }

  FLUENCE_FUNCTION double held(std::uint32_t i) const {
    DomainView const& domain = state.domain;
    std::uint32_t const z = i / state.groups;
    double sum = 0;
    for (auto c = domain.zones[z].first_corner; c < domain.zones[z + 1].first_corner; ++c) {
      sum += domain.corners[c].volume * state.flux[c * state.groups + i % state.groups];
    }
    return weight(i) * sum;
  }
};

struct MeasureRadiation {
  RadiationAmounts radiation;
  ZoneAmounts amounts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const { amounts.set(i, radiation.held(i)); }
};

struct SumRadiation {
  RadiationAmounts amounts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* sums) const {
    sums[0] += amounts.held(i);
  }
};

/// Scales each zone's corners to its new amount.
struct DimRadiation {
  RadiationAmounts amounts;
  double const* limited;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    if (amounts.weight(i) == 0) return;
    StateView const& state = amounts.state;
    double const held = amounts.held(i);
    double const factor = held > 0 ? limited[i] / held : 0;
    std::uint32_t const z = i / state.groups;
    for (auto c = state.domain.zones[z].first_corner; c < state.domain.zones[z + 1].first_corner;
         ++c) {
      double& flux = state.flux[c * state.groups + i % state.groups];
      flux = factor > 0 ? factor * flux : 0;
    }
  }
};

namespace {

std::size_t matter_room(DomainView const& domain) {
  return std::size_t{3} * domain.zone_count + domain.with_ghosts();
}

/// Radiation needs three numbers for each zone and group. It takes them from the state's `change`,
/// which in a sphere has only two.
std::size_t radiation_room(DomainView const& domain, std::size_t groups) {
  return domain.corner_count < 3 * domain.zone_count ? domain.zone_count * groups : 0;
}

double radiation_energy(State const& state) {
  StateView const& view = state.view();
  auto sums = exec::sum<1>("sum_radiation", view.opacity.size,
                           SumRadiation{{view, Conserved::energy}}, view.scratch);
  state.world().sum(sums);
  return sums[0];
}

/// Returns by how much the sum has risen, which is 0 unless it was negative.
double redistribute_radiation(State& state, ZoneAmounts const& amounts, Conserved conserved) {
  RadiationAmounts const radiation{state.view(), conserved};
  exec::launch("measure_radiation", state.view().opacity.size,
               MeasureRadiation{radiation, amounts});
  SignedSums const whole = sum_by_sign(state, amounts);
  if (!(whole.deficit > 0 && std::isfinite(whole.net()))) return 0;
  fill_from_neighbours(state, amounts);

  // A group that is in deficit as a whole draws on the others.
  std::vector<SignedSums> const groups = sum_components_by_sign(state, amounts);
  SignedSums spectrum;
  for (SignedSums const& group : groups) {
    (group.net() > 0 ? spectrum.surplus : spectrum.deficit) += std::abs(group.net());
  }
  auto const share_left = [](SignedSums const& sums) {
    return sums.net() > 0 ? sums.net() / sums.surplus : 0;
  };
  for (std::uint32_t g = 0; g < amounts.width; ++g) {
    scale_surpluses(state.view(), amounts, g, share_left(groups[g]) * share_left(spectrum));
  }
  exec::launch("dim_radiation", state.view().opacity.size,
               DimRadiation{radiation, amounts.surpluses});
  return max(-spectrum.net(), 0.0);
}

}  // namespace

PositivityLimiter::PositivityLimiter(State& state)
    : state_(state),
      room_(matter_room(state.view().domain) +
            radiation_room(state.view().domain, state.view().groups)) {}

std::size_t PositivityLimiter::bytes(Domain const& domain, std::size_t groups) {
  DomainView const view = domain.view(InPlace{});
  return sizeof(double) * (matter_room(view) + radiation_room(view, groups));
}

ZoneAmounts PositivityLimiter::matter() const {
  std::size_t const zones = state_.view().domain.zone_count;
  double* const room = room_.data();
  return {1, room, room + zones, room + 2 * zones, room + 3 * zones};
}

ZoneAmounts PositivityLimiter::radiation() const {
  StateView const& state = state_.view();
  std::size_t const count = state.opacity.size;
  double* const room = state.change.data;
  double* const third = radiation_room(state.domain, state.groups) > 0
                            ? room_.data() + matter_room(state.domain)
                            : room + 2 * count;
  return {state.groups, room, room + count, third, state.work.data};
}

SignedSums PositivityLimiter::measure_matter() const {
  exec::launch("measure_matter", state_.view().domain.zone_count,
               MeasureMatter{state_.view(), matter(), false, {}});
  return sum_by_sign(state_, matter());
}

void PositivityLimiter::cool_matter(double factor) const {
  StateView const& state = state_.view();
  scale_surpluses(state, matter(), 0, factor);
  exec::launch("cool_matter", state.domain.zone_count, CoolMatter{state, matter().surpluses});
}

void PositivityLimiter::limit_matter(Span<double> deficits) {
  StateView const& state = state_.view();
  charge_ = 0;
  if (state.step == 0) return;
  exec::launch("measure_matter", state.domain.zone_count,
               MeasureMatter{state, matter(), true, deficits});
  fill_from_neighbours(state_, matter());

  // Matter and radiation give the same share of their energy towards the rest.
  SignedSums const left = sum_by_sign(state_, matter());
  double share = 0;
  if (left.deficit > 0) {
    share = left.deficit / max(left.surplus + max(radiation_energy(state_), 0.0), left.deficit);
    charge_ = max(left.deficit - share * left.surplus, 0.0);
  }
  cool_matter(1 - share);
}

/// Takes the charge from all radiation alike. If there is too little, as in the wake of a pulse
/// that has left, the flux is dropped, and the rest falls to the matter and then to the outflow.
PositivityLimiter::Remainder PositivityLimiter::charge_radiation() {
  double const held = radiation_energy(state_);
  double const left = held - std::exchange(charge_, 0);
  if (!std::isfinite(left) || (left == held && left >= 0)) return {};
  Remainder remainder{.flux_factor = left > 0 ? left / held : 0};
  scale("dim_flux", state_.view().flux, remainder.flux_factor);
  if (left < 0) {
    double const heat = measure_matter().surplus;
    cool_matter(heat > -left ? 1 + left / heat : 0);
    remainder.excess_outflow = max(-left - heat, 0.0);
  }
  return remainder;
}

PositivityLimiter::Remainder PositivityLimiter::limit_radiation() {
  if (state_.view().step == 0) {
    redistribute_radiation(state_, radiation(), Conserved::energy_in_voids);
    return {.excess_outflow =
                redistribute_radiation(state_, radiation(), Conserved::absorbed_power)};
  }
  Remainder const remainder = charge_radiation();
  redistribute_radiation(state_, radiation(), Conserved::energy);
  return remainder;
}

}  // namespace fluence::radiation
