#include <fmt/format.h>

#include <stdexcept>

#include "transport/offload/service.hpp"
#include "transport/offload/work_queue.hpp"
#include "transport/stepping/queue_counters.hpp"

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
/// has only a few lanes (sub-events of the WorkQueue), which these use in turn; tracks that find no
/// lane free are held here.
struct Event::Impl {
  Service& service;
  WorkQueue& queue = service.queue();
  Settings const& settings = service.settings();
  std::uint32_t lanes = queue.subevents_per_event();
  std::uint32_t first_lane = queue.open_event();

  std::uint32_t begun = 0;
  std::uint32_t sealed = 0;
  std::uint32_t received = 0;
  std::vector<double> energies = std::vector<double>(lanes);  ///< of the sub-events in the lanes
  double records_per_mev = 2 * steps_per_mev;                 ///< as lately seen
  std::deque<Handover> held = {};
  Uint128 source = 0;
  ResultAccumulator results = {};

  std::uint32_t lane_of(std::uint32_t subevent) const { return first_lane + subevent % lanes; }

  /// Seals the sub-event that still takes tracks, if there is one.
  void seal_open() {
    if (sealed < begun) queue.seal(lane_of(sealed++));
  }

  /// Passes on as many of the held tracks as the lanes can take.
  void push_held() {
    for (; !held.empty(); held.pop_front()) {
      if (sealed == begun) {
        if (begun - received == lanes) return;
        energies[begun++ % lanes] = 0;
      }
      queue.push(lane_of(sealed), held.front());
      double& energy = energies[sealed % lanes];
      energy += max(held.front().point.energy, 1 * units::mev);
      if (settings.logs && energy * records_per_mev >= settings.tuning.subevent) seal_open();
    }
  }

  /// Waits for the next sub-event and takes its results, which frees its lane.
  void receive(LogHandler const& handle) {
    double const energy = energies[received % lanes];
    std::uint32_t const lane = lane_of(received++);
    if (std::exception_ptr const failure = queue.wait(lane)) std::rethrow_exception(failure);
    SortedLog const log = queue.results(lane).log;
    results.take(queue.results(lane));
    // It falls slowly, since the next tracks may not miss the detector as these did.
    records_per_mev = max(log.size / energy, max(0.8 * records_per_mev, steps_per_mev));
    if (!handle || log.size == 0) return;
    LogReader& reader = service.reader(first_lane / lanes);
    reader.open(log);
    handle(reader);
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

Event::Event(Service& service) : impl_(new Impl{service}) {}

Event::~Event() {
  impl_->reset();
  impl_->queue.close_event(impl_->first_lane);
}

void Event::submit(Handover const& track) {
  Handover const own = checked(track);
  double const energy = Particle{{}, own.point.energy, own.species}.available_energy();
  if (energy == 0) return;
  if (own.weight != 1 && !impl_->settings.weights) {
    throw std::invalid_argument("the offload service was set up for tracks without weights");
  }
  if (is_muon(own.species) && !impl_->service.takes_muons()) {
    throw std::invalid_argument("the offload service was set up without muons");
  }
  impl_->held.push_back(own);
  impl_->push_held();
  impl_->source += units_of(energy);
}

void Event::split() {
  // Later tracks must still find a lane.
  if (impl_->begun - impl_->received < impl_->lanes) impl_->seal_open();
}

EventResult Event::finish(LogHandler const& handle) {
  Impl& impl = *impl_;
  try {
    impl.seal_open();
    while (impl.received < impl.begun) {
      impl.receive(handle);
      impl.push_held();
      impl.seal_open();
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
