#include "transport/optical/light_transport.hpp"

#include <optional>
#include <stdexcept>

#include "transport/optical/kernels.hpp"

namespace fluence::transport {
namespace {

constexpr std::uint32_t most_photons_in_batch = 1 << (exec::launches_on_gpu ? 27 : 16);

template <class Place>
void lay_out_light(LightState& state, std::uint32_t most_steps, Place& place) {
  state.totals = place.template zeros<LightTotals>(1).data;
  state.emitters = place.template zeros<Emitter>(most_steps);
  state.counts = place.template zeros<PhotonCounts>(most_steps);
  state.step_of_stride = place.template zeros<std::uint32_t>(
      most_photons_in_batch / LightState::photons_in_stride + 2);
  state.detected = place.template zeros<DetectedPhoton>(LightTransport::most_detected());
  state.excitations = place.template zeros<Excitation>(
      state.optics.multiplies_photons ? exec::persistent_threads() * LightState::most_waiting : 0);
}

}  // namespace

LightTransport::LightTransport(OpticsView const& optics, Hierarchy const& hierarchy,
                               SolidSet solid_set, std::uint64_t seed, std::uint32_t most_steps,
                               exec::Profile* profile)
    : has_simple_solids_(solid_set <= SolidSet::simple), profile_(profile), scanner_(most_steps) {
  state_.hierarchy = hierarchy;
  state_.optics = optics;
  state_.seed = seed;
  state_.photons_of_steps = scanner_.counts();
  state_.first_photons = scanner_.offsets();
  lay_out_light(state_, most_steps, arrays_);
  if (profile != nullptr) profile->declare("light");
}

std::size_t LightTransport::bytes_needed(OpticsView const& optics, std::uint32_t most_steps) {
  LightState state;
  state.optics = optics;
  exec::Measurer measurer;
  lay_out_light(state, most_steps, measurer);
  return measurer.bytes + 2 * sizeof(std::uint32_t) * most_steps;
}

std::uint32_t LightTransport::most_photons() { return most_photons_in_batch; }

/// It is more than one photon's family can have.
std::uint32_t LightTransport::most_detected() { return 1 << (exec::launches_on_gpu ? 21 : 17); }

std::uint64_t LightTransport::transport(Span<EmittingStep const> steps, Consumer const& take) {
  std::optional<exec::HostRange> range;
  if (profile_ != nullptr) range.emplace(*profile_, "light");
  std::uint32_t most = state_.emitters.size;
  std::uint64_t all_photons = 0;
  for (std::uint32_t done = 0; done < steps.size;) {
    Span<EmittingStep const> const part = steps.subspan(done, min(most, steps.size - done));
    std::uint64_t const photons = count_photons(part);
    if (static_cast<double>(photons) < LightState::most_photons) {
      transport_counted(part, photons, take);
      done += part.size;
      all_photons += photons;
    } else if (part.size > 1) {
      most = part.size / 2;
    } else {
      throw std::runtime_error(
          "one step would make over 2^31 photons; check SCINTILLATIONYIELD, which is for each MeV");
    }
  }
  return all_photons;
}

std::uint64_t LightTransport::count_photons(Span<EmittingStep const> steps) {
  exec::clear(Span<LightTotals>{state_.totals, 1});
  if (has_simple_solids_) {
    exec::launch("count_photons", steps.size, PrepareEmitters<SolidSet::simple>{state_, steps});
  } else {
    exec::launch("count_photons", steps.size, PrepareEmitters<SolidSet::all>{state_, steps});
  }
  scanner_.scan_first(steps.size);
  return totals().photons;
}

void LightTransport::transport_counted(Span<EmittingStep const> steps, std::uint32_t photons,
                                       Consumer const& take) {
  constexpr double fullness = 0.75;
  for (std::uint32_t done = 0; done < photons;) {
    double const fitting = max(fullness * state_.detected.size / detected_share_, 1.0);
    auto const count = static_cast<std::uint32_t>(
        min<double>(fitting, min(most_photons_in_batch, photons - done)));
    std::uint32_t const detected = follow(steps.size, done, count);
    detected_share_ = max(static_cast<double>(detected + 1) / count, 0.5 * detected_share_);
    if (detected > state_.detected.size) continue;
    take({steps, {state_.counts.data, steps.size}, {state_.detected.data, detected}});
    done += count;
  }
}

/// Returns how many photons were detected, which may be more than there was room for.
std::uint32_t LightTransport::follow(std::uint32_t steps, std::uint32_t first_photon,
                                     std::uint32_t photons) {
  exec::clear(Span<LightTotals>{state_.totals, 1});
  exec::clear(state_.counts.subspan(0, steps));
  exec::launch("index_steps", photons / LightState::photons_in_stride + 2,
               IndexSteps{state_, steps, first_photon});
  if (has_simple_solids_) {
    exec::launch_persistent("transport_photons",
                            TransportPhotons<SolidSet::simple>{state_, first_photon, photons});
  } else {
    exec::launch_persistent("transport_photons",
                            TransportPhotons<SolidSet::all>{state_, first_photon, photons});
  }
  return totals().detected;
}

LightTotals LightTransport::totals() const {
  LightTotals copy;
  exec::copy_bytes(&copy, state_.totals, sizeof(copy));
  return copy;
}

}  // namespace fluence::transport
