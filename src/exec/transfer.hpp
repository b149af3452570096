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
/// It starts on a page, and is filled with zeros.
class PinnedBuffer {
 public:
  PinnedBuffer() = default;
  explicit PinnedBuffer(std::size_t bytes);

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(memory_.get());
  }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(void* memory) const noexcept;
  };
  std::unique_ptr<void, Release> memory_;
};

/// A point in one stream that others can wait for. Until it is first marked, nothing waits.
class Signal {
 public:
  Signal();

  /// Holds back the host until the signal has passed.
  void wait() const;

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

  template <class T>
  void copy(T* to, T const* from, std::size_t count) const {
    copy_bytes(to, from, count * sizeof(T));
  }
  void mark(Signal const& signal) const;

  /// Holds back later work until the signal, as last marked, has passed.
  void wait_for(Signal const& signal) const;

 private:
  void copy_bytes(void* to, void const* from, std::size_t bytes) const;

  struct Destroy {
    void operator()(runtime::Stream* stream) const noexcept;
  };
  std::unique_ptr<runtime::Stream, Destroy> stream_;
};

}  // namespace fluence::exec
