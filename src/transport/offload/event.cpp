#include <fmt/format.h>

#include <stdexcept>

#include "transport/offload/service.hpp"
#include "transport/offload/work_queue.hpp"

namespace fluence::transport::offload {
namespace {

/// Returns the track with its direction normalised. Throws as Event::submit says.
Handover checked(Handover track) {
  Point& point = track.point;
  double const length = norm(point.direction);
  if (!(point.energy >= 0 && point.energy <= highest_energy)) {
    throw std::invalid_argument(
        fmt::format("a track of {} MeV cannot be offloaded; the limit is {} MeV", point.energy,
                    highest_energy));
  }
  if (!(length > 0) || !std::isfinite(length + norm(point.position) + point.time)) {
    throw std::invalid_argument(
        "a track cannot be offloaded without a finite position, direction and time");
  }
  point.direction = (1 / length) * point.direction;
  return track;
}

}  // namespace

/// Splits an event's tracks into sub-events, numbered from 0 in the order of submission. The event
/// has only a few lanes (sub-events of the WorkQueue), which these use in turn; one that finds no
/// lane free is held here.
struct Event::Impl {
  WorkQueue& queue;
  double subevent_energy;
  std::uint32_t lanes = queue.subevents_per_event();
  std::uint32_t first_lane = queue.open_event();

  std::uint32_t begun = 0;
  std::uint32_t sealed = 0;
  std::uint32_t received = 0;
  double filling = 0;                           ///< the energy in the last sub-event begun
  std::deque<std::vector<Handover>> held = {};  ///< the sub-events that have no lane yet
  Uint128 source = 0;
  ResultAccumulator results = {};

  std::uint32_t lane_of(std::uint32_t subevent) const { return first_lane + subevent % lanes; }

  /// Seals the sub-event that is in a lane and still takes tracks, if there is one.
  void seal_open() {
    if (sealed < begun - held.size()) queue.seal(lane_of(sealed++));
  }

  void add(Handover const& track) {
    if (begun == 0 || filling >= subevent_energy) {
      seal_open();
      filling = 0;
      if (++begun > lanes) held.emplace_back();
    }
    filling += track.point.energy;
    if (!held.empty()) return held.back().push_back(track);
    queue.push(lane_of(begun - 1), {&track, 1});
  }

  /// Waits for the next sub-event and takes its results. The first held one then gets its lane.
  void receive() {
    std::uint32_t const lane = lane_of(received++);
    if (std::exception_ptr const failure = queue.wait(lane)) std::rethrow_exception(failure);
    results.take(queue.results(lane));
    if (held.empty()) return;
    queue.push(lane, held.front());
    held.pop_front();
    seal_open();
  }

  /// Cancels the tracks that have not started, waits for the others, and clears everything.
  void reset() {
    seal_open();
    for (std::uint32_t i = received; i < sealed; ++i) queue.cancel(lane_of(i));
    for (; received < sealed; ++received) {
      if (!queue.wait(lane_of(received))) queue.results(lane_of(received)).clear();
    }
    begun = sealed = received = 0;
    held.clear();
    source = 0;
    results.clear();
  }
};

Event::Event(Service& service) : impl_(new Impl{service.queue(), service.subevent_energy()}) {}

Event::~Event() {
  impl_->reset();
  impl_->queue.close_event(impl_->first_lane);
}

void Event::submit(Handover const& track) {
  Handover const own = checked(track);
  double const energy = Particle{{}, own.point.energy, own.species}.available_energy();
  if (energy == 0) return;
  impl_->add(own);
  impl_->source += units_of(energy);
}

EventResult Event::finish(StepHandler const& handle) {
  Impl& impl = *impl_;
  try {
    impl.seal_open();
    while (impl.received < impl.begun) {
      impl.receive();
      impl.results.drain_steps(handle);
    }
  } catch (...) {
    impl.reset();
    throw;
  }
  EventResult result = impl.results.result(impl.source);
  impl.reset();
  return result;
}

}  // namespace fluence::transport::offload
