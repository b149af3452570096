#pragma once

#include "exec/launch_in_step.hpp"
#include "transport/stepping/kernels.hpp"
#include "transport/stepping/step_muon.hpp"

namespace fluence::transport {

/// The one kernel of muons. They are few beside their secondaries, so it takes them through their
/// interactions too, and those need no queues. A launch gives a track at most one interaction.
template <class Client>
struct AdvanceMuons : TrackActions<Client> {
  using Client::params;
  using Client::state;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    std::uint32_t const slot = state.entries(Queue::muons)[index];
    for (std::uint32_t steps_left = state.counters->steps_per_launch;;) {
      Process due = Process::none;
      Queue queue = advance(slot, due);
      if (due != Process::none) queue = this->interact_by(MuonProcesses{}, due, slot);
      if (due != Process::none || queue == Queue::vacant || --steps_left == 0) {
        return Client::enqueue(queue, slot);
      }
      exec::fetch_add(&state.counters->repeats.value, std::uint32_t{1});
    }
  }

 private:
  FLUENCE_FUNCTION Queue advance(std::uint32_t slot, Process& due) const {
    Track const first = state.slots[slot].load();
    if (!Client::before_step(slot, first)) return Queue::vacant;
    Track track = first;
    float& free_paths = state.slots[slot].charged.free_paths;
    if (track.actions == 0) free_paths = 0;
    Rng const rng = this->next_rng(track);
    Step step =
        MuonStep<typename Client::Bins>(params, track, free_paths, rng, Client::bins_for(track))
            .take();
    if (step.fate == Step::Fate::lost) return this->template end_lost<muon_species>(slot);
    Client::amend_step(slot, track, step);
    this->template finish_step<muon_species, true>(slot, first, track, step);
    if (step.fate != Step::Fate::alive) return this->queue_after(slot, track, step);
    due = step.process;
    return Queue::next_muons;
  }
};

template <class Client>
void launch_muons(char const* name, exec::DeviceCount count, Client const& client) {
  exec::launch_in_step(name, count, exec::InStep::warp, AdvanceMuons<Client>{{client}});
}

}  // namespace fluence::transport
