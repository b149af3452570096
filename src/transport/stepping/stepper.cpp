#include "transport/stepping/stepper.hpp"

#include <numeric>
#include <stdexcept>

namespace fluence::transport {
namespace {

/// The stack starts with room for this many secondaries for each slot.
constexpr std::uint32_t first_stack_depth = 4;

/// About what a shower takes in a sampling calorimeter.
constexpr double steps_per_mev = 8;

}  // namespace

TrackArray Stepper::TrackStorage::grow(std::uint32_t size) {
  motions.grow(size);
  places.grow(size);
  identities.grow(size);
  return {motions.span(), places.span(), identities.span()};
}

Stepper::Stepper(Params const& params, SteppingOptions const& options, bool rayleigh,
                 PrimaryRange primaries, exec::Profile& profile)
    : profile_(profile),
      params_(params),
      ledger_(1),
      histories_(options.track_slots),
      queues_(std::size_t{queue_count} * options.track_slots),
      sums_(params.tallies.size()) {
  std::uint32_t const slots = options.track_slots;
  state_ = {ledger_.data(), slots_.grow(slots), histories_.span(), {},
            queues_.span(), sums_.span()};

  std::vector<std::uint32_t> vacant(slots);
  std::iota(vacant.rbegin(), vacant.rend(), 0);
  exec::copy_bytes(state_.entries(Queue::vacant).data, vacant.data(), slots * sizeof(vacant[0]));
  books_.size(Queue::vacant) = slots;
  books_.next_primary = primaries.first;
  books_.end_primary = primaries.end;
  books_.steps_per_primary = steps_per_mev * params.source.particle.available_energy();
  resize_stack(first_stack_depth * slots);

  actions_ = standard_actions(params_, state_, rayleigh);
  if (options.sort != SortKey::none) actions_.push_back(sort_action(state_, options.sort));
  actions_ = in_running_order(std::move(actions_));
  profile.reserve_events();
}

std::size_t Stepper::bytes_needed(SteppingOptions const& options, TallyLayout const& tallies) {
  std::size_t const sort_words = options.sort == SortKey::none ? 0 : 6;
  std::size_t const per_slot = (1 + first_stack_depth) * TrackArray::bytes_per_track +
                               sizeof(History) + (queue_count + sort_words) * sizeof(std::uint32_t);
  return per_slot * options.track_slots + tallies.size() * sizeof(FixedSum);
}

void Stepper::step() {
  exec::DeviceRange const whole(profile_, "step");
  for (Action const& action : actions_) {
    exec::DeviceRange const range(profile_, action.name.c_str());
    action.launch();
  }
}

bool Stepper::has_work() {
  exec::copy_bytes(&books_, ledger_.data(), sizeof books_);
  if (books_.stack_full) {
    if (books_.stack_capacity >= 1U << 31) {
      throw std::runtime_error("too many secondaries are waiting; lower stepping.track_slots");
    }
    resize_stack(2 * books_.stack_capacity);
  }
  return !books_.finished;
}

void Stepper::resize_stack(std::uint32_t capacity) {
  state_.stack = stack_.grow(capacity);
  books_.stack_capacity = capacity;
  books_.stack_full = false;
  exec::copy_bytes(ledger_.data(), &books_, sizeof books_);
}

}  // namespace fluence::transport
