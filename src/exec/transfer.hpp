#pragma once

#include <cstddef>
#include <memory>

/// Copies that overlap kernels, and each other.
namespace fluence::exec {

namespace runtime {
struct Event;
struct Stream;
}  // namespace runtime

/// Host memory that the device can copy to and from while it computes.
class PinnedArray {
 public:
  PinnedArray() = default;
  explicit PinnedArray(std::size_t size);

  double* data() const { return memory_.get(); }

 private:
  struct Release {
    void operator()(double* memory) const noexcept;
  };
  std::unique_ptr<double, Release> memory_;
};

/// A point in one stream that others can wait for. Until it is first marked, nothing waits.
class Signal {
 public:
  Signal();

 private:
  friend class Stream;
  struct Destroy {
    void operator()(runtime::Event* event) const noexcept;
  };
  std::unique_ptr<runtime::Event, Destroy> event_;
};

/// A queue of work for the device. None of these calls makes the host wait.
class Stream {
 public:
  /// The stream in which kernels run.
  Stream() = default;

  /// A new stream beside that one.
  static Stream create();

  void copy(double* to, double const* from, std::size_t count) const;
  void mark(Signal const& signal) const;

  /// Holds back later work until the signal, as last marked, has passed.
  void wait_for(Signal const& signal) const;

 private:
  struct Destroy {
    void operator()(runtime::Stream* stream) const noexcept;
  };
  std::unique_ptr<runtime::Stream, Destroy> stream_;
};

}  // namespace fluence::exec
