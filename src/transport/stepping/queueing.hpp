#pragma once

#include "exec/launch.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport {

/// What every kernel of a step has, and how it passes a track on.
struct Queueing {
  Params params;
  State state;

  FLUENCE_FUNCTION void enqueue(Queue queue, std::uint32_t slot) const {
    exec::append(state.entries(queue), &state.ledger->size(queue)) = slot;
  }

  FLUENCE_FUNCTION static Queue next_queue(Track const& track) {
    return track.particle.species == Species::photon ? Queue::next_photons : Queue::next_charged;
  }
};

}  // namespace fluence::transport
