#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace fluence::exec {

namespace runtime {
struct Event;
}

struct PhaseTime {
  std::string name;
  double seconds = 0;
};

/// The time spent in each named phase. With FLUENCE_PROFILE=1 in the environment, each timed range
/// is also an NVTX range in the domain "fluence".
class Profile {
 public:
  Profile();

  /// Creates the events that device ranges use, so that timing a step allocates nothing.
  void reserve_events();

  bool annotates() const { return annotate_; }

  /// Lists a phase that this rank may never enter, so that all ranks have the same list.
  void declare(char const* name) { find(name); }

  /// Adds time that no range measured.
  void add(char const* name, double seconds) { phases_[find(name)].seconds += seconds; }

  /// The totals, in order of first use. Waits for the device.
  std::vector<PhaseTime> const& totals();

 private:
  friend class HostRange;
  friend class DeviceRange;

  struct Destroy {
    void operator()(runtime::Event* event) const noexcept;
  };

  /// A device range whose events have not been read yet.
  struct Interval {
    std::size_t phase = 0;
    runtime::Event* start = nullptr;
    runtime::Event* end = nullptr;
  };

  std::size_t find(char const* name);
  std::size_t enter(char const* name);
  void leave() const noexcept;
  runtime::Event* mark();
  void read_events();

  bool annotate_ = false;
  std::vector<PhaseTime> phases_;
  std::vector<std::unique_ptr<runtime::Event, Destroy>> events_;
  std::vector<Interval> intervals_;
  std::size_t events_used_ = 0;
  std::uint64_t submissions_at_mark_ = 0;
  int open_device_ranges_ = 0;
};

/// Times its scope by the host's clock.
class HostRange {
 public:
  HostRange(Profile& profile, char const* name);
  ~HostRange();
  HostRange(HostRange const&) = delete;
  HostRange& operator=(HostRange const&) = delete;

  /// The time so far.
  double seconds() const;

 private:
  Profile& profile_;
  std::size_t phase_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Times the work that its scope puts in the stream, without waiting for it.
class DeviceRange {
 public:
  DeviceRange(Profile& profile, char const* name);
  ~DeviceRange();
  DeviceRange(DeviceRange const&) = delete;
  DeviceRange& operator=(DeviceRange const&) = delete;

 private:
  Profile& profile_;
  Profile::Interval interval_;
};

}  // namespace fluence::exec
