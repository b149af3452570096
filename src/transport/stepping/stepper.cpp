#include "transport/stepping/stepper.hpp"

#include <bit>
#include <numeric>
#include <stdexcept>

namespace fluence::transport {
namespace {

/// The stack starts with room for this many secondaries for each slot.
constexpr std::uint32_t first_stack_depth = 4;

/// About what a shower takes in a sampling calorimeter.
constexpr double steps_per_mev = 8;

/// Room for the tracks that fail between two looks by the host. Any more are only counted.
constexpr std::size_t failure_capacity = 1 << 14;

/// A track may advance and then interact in one step.
std::size_t record_capacity(SteppingOptions const& options, Params const& params) {
  return params.named.any() ? std::size_t{2} * options.track_slots : 0;
}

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
      sums_(params.named.end),
      records_(record_capacity(options, params)),
      failures_(failure_capacity) {
  std::uint32_t const slots = options.track_slots;
  state_ = {ledger_.data(), slots_.grow(slots), histories_.span(), {},
            queues_.span(), sums_.span(),       records_.span(),   failures_.span()};

  std::vector<std::uint32_t> vacant(slots);
  std::iota(vacant.rbegin(), vacant.rend(), 0);
  exec::copy_bytes(state_.entries(Queue::vacant).data, vacant.data(), slots * sizeof(vacant[0]));
  books_.size(Queue::vacant) = slots;
  books_.next_primary = primaries.first;
  books_.end_primary = primaries.end;
  books_.steps_per_primary = steps_per_mev * params.mean_primary_energy;
  resize_stack(first_stack_depth * slots);

  actions_ = standard_actions(params_, state_, rayleigh);
  if (options.sort != SortKey::none) actions_.push_back(sort_action(state_, options.sort));
  actions_ = in_running_order(std::move(actions_));
  profile.reserve_events();
}

std::size_t Stepper::bytes_needed(SteppingOptions const& options, Params const& params) {
  std::size_t const sort_words = options.sort == SortKey::none ? 0 : 6;
  std::size_t const per_slot = (1 + first_stack_depth) * TrackArray::bytes_per_track +
                               sizeof(History) + (queue_count + sort_words) * sizeof(std::uint32_t);
  return per_slot * options.track_slots + params.named.end * sizeof(FixedSum) +
         record_capacity(options, params) * sizeof(StepRecord) +
         failure_capacity * sizeof(FailedTrack);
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
  if (books_.failed.value > 0) collect_failures();
  if (books_.stack_full) {
    if (books_.stack_capacity >= 1U << 31) {
      throw std::runtime_error("too many secondaries are waiting; lower stepping.track_slots");
    }
    resize_stack(2 * books_.stack_capacity);
  }
  return !books_.finished;
}

std::vector<Uint128> Stepper::sums(std::size_t count) const {
  // They may take gigabytes, so they are copied straight into place.
  static_assert(sizeof(FixedSum) == sizeof(Uint128) && std::endian::native == std::endian::little);
  std::vector<Uint128> values(count);
  exec::copy_bytes(values.data(), sums_.data(), count * sizeof(FixedSum));
  return values;
}

void Stepper::collect_failures() {
  std::vector<FailedTrack> const latest =
      exec::download(state_.failures.subspan(0, min(books_.failed.value, state_.failures.size)));
  first_failures_.insert(first_failures_.end(), latest.begin(), latest.end());
  keep_first(first_failures_);
  books_.failed.value = 0;
  exec::copy_bytes(ledger_.data(), &books_, sizeof books_);
}

void Stepper::resize_stack(std::uint32_t capacity) {
  state_.stack = stack_.grow(capacity);
  books_.stack_capacity = capacity;
  books_.stack_full = false;
  exec::copy_bytes(ledger_.data(), &books_, sizeof books_);
}

}  // namespace fluence::transport
