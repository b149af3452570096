#pragma once

#include "exec/launch_persistent.hpp"
#include "transport/optical/emitter.hpp"
#include "transport/optical/light_state.hpp"
#include "transport/optical/photon_step.hpp"

/// The kernels of LightTransport. The photons of all its steps are numbered in one sequence.
namespace fluence::transport {

template <SolidSet Known>
struct PrepareEmitters : LightState {
  Span<EmittingStep const> steps;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    Emitter emitter{steps[index], {}};
    double const sampled = emitter.prepare(NavigatorFor<Known>{hierarchy}, optics, seed);
    auto const count = static_cast<std::uint64_t>(sampled < most_photons ? sampled : most_photons);
    photons_of_steps[index] = count;
    if (count == 0) return;
    emitters[index] = emitter;
    exec::fetch_add(&totals->photons, count);
  }
};

/// Notes the step of every `photons_in_stride`th photon, so that any other's is soon found.
struct IndexSteps : LightState {
  std::uint32_t step_count;
  std::uint32_t first_photon;

  FLUENCE_FUNCTION void operator()(std::uint32_t stride) const {
    step_of_stride[stride] = step_among(0, step_count, first_photon + stride * photons_in_stride);
  }
};

/// Each thread takes the next number, makes that photon and follows it to its end, and so on until
/// none is left. So photons never leave the registers, and a long-lived one holds up no other.
template <SolidSet Known>
struct TransportPhotons : LightState {
  using Fate = OpticalOutcome::Fate;

  /// A photon and all that shifters make of it may take so many steps. Total reflection can trap
  /// one for ever, in a material that absorbs nothing.
  static constexpr std::uint32_t most_steps = 100'000;

  std::uint32_t first_photon;
  std::uint32_t photon_count;

  FLUENCE_FUNCTION void operator()(std::uint32_t worker) const {
    NavigatorFor<Known> const navigator{hierarchy};
    Thread thread{worker};
    bool is_alive = false;
    bool has_numbers = true;
    while (true) {
      if (!is_alive && thread.waiting > 0) is_alive = start_waiting(thread);
      if (!is_alive && has_numbers) is_alive = has_numbers = start_next(thread);
      exec::rejoin_warp();
      OpticalStep<Known> step(navigator, optics, thread.photon, thread.rng);
      if (is_alive) step.fly();
      // Flights take uneven times in a small loop. Most of the code comes after them.
      if (!exec::any_in_team(is_alive)) return;
      if (is_alive) is_alive = finish(thread, step);
    }
  }

 private:
  struct Thread {
    std::uint32_t worker = 0;
    OpticalPhoton photon = {};
    Rng rng = Rng({});
    std::uint32_t step = 0;  ///< that emitted it
    std::uint32_t steps_left = 0;
    std::uint32_t waiting = 0;  ///< entries on its stack of excitations
  };

  FLUENCE_FUNCTION static void count(std::uint32_t& counter, std::uint32_t photons = 1) {
    exec::fetch_add(&counter, photons);
  }

  /// Returns false once all the numbers are taken.
  FLUENCE_FUNCTION bool start_next(Thread& thread) const {
    while (true) {
      std::uint32_t const ticket = exec::take_ticket(&totals->started);
      if (ticket >= photon_count) return false;
      std::uint32_t const stride = ticket / photons_in_stride;
      thread.step =
          step_among(step_of_stride[stride], step_of_stride[stride + 1] + 1, first_photon + ticket);
      Emitter const& emitter = emitters[thread.step];
      std::uint32_t const number = first_photon + ticket - first_photons[thread.step];
      thread.rng = emitter.rng_for(number, seed);
      if (!emitter.emit(number, optics, thread.photon, thread.rng)) continue;
      count(counts[thread.step].generated);
      thread.steps_left = most_steps;
      if (thread.photon.nav.in_world()) return true;
      count(counts[thread.step].escaped);
    }
  }

  /// Returns whether the thread still has a photon.
  FLUENCE_FUNCTION bool finish(Thread& thread, OpticalStep<Known>& step) const {
    OpticalOutcome outcome{Fate::lost};
    if (thread.steps_left > 0) {
      --thread.steps_left;
      outcome = step.finish();
    }
    if (outcome.fate == Fate::alive) return true;
    PhotonCounts& own = counts[thread.step];
    count(outcome.fate == Fate::absorbed   ? own.absorbed
          : outcome.fate == Fate::detected ? own.detected
          : outcome.fate == Fate::escaped  ? own.escaped
                                           : own.lost);
    if (outcome.fate == Fate::detected) record_detection(thread, step.beyond());
    step.add_scintillation(outcome);
    return outcome.emitted > 0 && emit_again(thread, outcome);
  }

  /// The host finds out if there was no room, and does the batch again in parts.
  FLUENCE_FUNCTION void record_detection(Thread& thread, NavigationState const& sensor) const {
    OpticalPhoton const& photon = thread.photon;
    std::uint64_t const id = thread.rng.identifier();
    std::uint32_t const place = exec::take_ticket(&totals->detected);
    if (place >= detected.size) return;
    Float3 const direction = Float3::of(photon.direction);
    Float3 const field = Float3::of(photon.polarisation);
    detected[place] = {sensor.path,
                       photon.nav.path,
                       photon.position,
                       photon.time,
                       id,
                       {direction.x, direction.y, direction.z},
                       {field.x, field.y, field.z},
                       photon.energy,
                       sensor.volume,
                       photon.nav.volume,
                       thread.step,
                       photon.origin};
  }

  /// Starts the first photon that follows the end of one. The rest wait. A shifter emits only what
  /// has a lower energy.
  FLUENCE_FUNCTION bool emit_again(Thread& thread, OpticalOutcome const& outcome) const {
    OpticalPhoton& photon = thread.photon;
    float const share =
        outcome.deposits ? 1 : outcome.light->share_below(optics.spectra, photon.energy);
    if (share == 0) return false;
    count(counts[thread.step].generated, outcome.emitted);
    if (outcome.emitted > 1 && thread.waiting == most_waiting) {
      count(counts[thread.step].lost, outcome.emitted - 1);
    } else if (outcome.emitted > 1) {
      excitations[thread.worker * most_waiting + thread.waiting++] = {
          photon.nav, photon.position, photon.time, outcome.light, share, outcome.emitted - 1};
    }
    outcome.light->emit(optics.spectra, share, photon, thread.rng);
    return true;
  }

  FLUENCE_FUNCTION bool start_waiting(Thread& thread) const {
    Excitation& top = excitations[thread.worker * most_waiting + thread.waiting - 1];
    thread.photon.nav = top.nav;
    thread.photon.position = top.position;
    thread.photon.time = top.time;
    top.light->emit(optics.spectra, top.share, thread.photon, thread.rng);
    if (--top.photons == 0) --thread.waiting;
    return true;
  }
};

}  // namespace fluence::transport
