#include "exec/profile.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

/// Events are read, and then reused, once this many ranges have closed.
constexpr std::size_t ranges_between_readings = 1024;

}  // namespace

void Profile::Destroy::operator()(runtime::Event* event) const noexcept {
  runtime::destroy_event(event);
}

Profile::Profile() {
  char const* const setting = std::getenv("FLUENCE_PROFILE");
  annotate_ = setting != nullptr && std::string_view(setting) == "1";
}

void Profile::reserve_events() {
  intervals_.reserve(2 * ranges_between_readings);
  while (events_.size() < intervals_.capacity()) events_.emplace_back(runtime::create_event());
}

std::vector<PhaseTime> const& Profile::totals() {
  read_events();
  return phases_;
}

std::size_t Profile::enter(char const* name) {
  if (annotate_) runtime::push_range(name);
  return find(name);
}

std::size_t Profile::find(char const* name) {
  auto const found = std::find_if(phases_.begin(), phases_.end(),
                                  [&](PhaseTime const& phase) { return phase.name == name; });
  std::size_t const index = found - phases_.begin();
  if (index == phases_.size()) phases_.push_back({name});
  return index;
}

void Profile::leave() const noexcept {
  if (annotate_) runtime::pop_range();
}

runtime::Event* Profile::mark() {
  if (events_used_ == 0 || submissions_at_mark_ != runtime::submissions) {
    if (events_used_ == events_.size()) events_.emplace_back(runtime::create_event());
    runtime::record(events_[events_used_++].get());
    submissions_at_mark_ = runtime::submissions;
  }
  return events_[events_used_ - 1].get();
}

void Profile::read_events() {
  for (auto const& [phase, start, end] : intervals_) {
    phases_[phase].seconds += runtime::seconds_between(start, end);
  }
  intervals_.clear();
  if (open_device_ranges_ == 0) events_used_ = 0;
}

HostRange::HostRange(Profile& profile, char const* name)
    : profile_(profile), phase_(profile.enter(name)) {}

HostRange::~HostRange() {
  profile_.phases_[phase_].seconds += seconds();
  profile_.leave();
}

double HostRange::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

DeviceRange::DeviceRange(Profile& profile, char const* name) : profile_(profile) {
  if (profile.open_device_ranges_ == 0 && profile.intervals_.size() >= ranges_between_readings) {
    profile.read_events();
  }
  interval_ = {profile.enter(name), profile.mark()};
  ++profile.open_device_ranges_;
}

DeviceRange::~DeviceRange() {
  try {
    interval_.end = profile_.mark();
    profile_.intervals_.push_back(interval_);
  } catch (std::exception const&) {  // NOLINT(bugprone-empty-catch)
    // The device has failed. A destructor cannot say so, but the next launch or copy will.
  }
  --profile_.open_device_ranges_;
  profile_.leave();
}

}  // namespace fluence::exec
