#pragma once

#include <cstddef>
#include <memory>

/// Copies that overlap kernels, and each other.
namespace fluence::exec {

namespace runtime {
struct Event;
struct Stream;
}  // namespace runtime

/// Page-locked host memory, whose copies to and from the device can overlap kernels. It is
/// page-aligned, and filled with zeros.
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

/// A CUDA or HIP event: a point in one stream that others can wait for. Waiting for one that was
/// never recorded returns at once.
class Event {
 public:
  Event();

  /// Makes the host wait for the event.
  void wait() const;

  /// Whether `wait` would return at once.
  bool has_happened() const;

 private:
  friend class Stream;
  struct Destroy {
    void operator()(runtime::Event* event) const noexcept;
  };
  std::unique_ptr<runtime::Event, Destroy> event_;
};

/// A CUDA or HIP stream. None of these calls makes the host wait.
class Stream {
 public:
  /// The stream in which kernels run.
  Stream() = default;

  /// A new stream, which runs concurrently with that one.
  static Stream create();

  template <class T>
  void copy(T* to, T const* from, std::size_t count) const {
    copy_bytes(to, from, count * sizeof(T));
  }
  void record(Event const& event) const;

  /// Makes this stream's later work wait for the event, as it was last recorded.
  void wait_for(Event const& event) const;

 private:
  void copy_bytes(void* to, void const* from, std::size_t bytes) const;

  struct Destroy {
    void operator()(runtime::Stream* stream) const noexcept;
  };
  std::unique_ptr<runtime::Stream, Destroy> stream_;
};

}  // namespace fluence::exec
