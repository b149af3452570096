#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <type_traits>
#include <vector>

#include "core/span.hpp"

namespace fluence::exec {

/// A zero-filled block of device memory.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t bytes);

  void* data() const { return memory_.get(); }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(void* memory) const noexcept;
  };
  std::unique_ptr<void, Release> memory_;
};

/// How many buffers this process has allocated.
std::uint64_t allocation_count();

/// The most bytes that buffers have held at once.
std::size_t peak_buffer_bytes();

/// Copies between host and device memory in any direction, after the work in the stream, and waits.
void copy_bytes(void* to, void const* from, std::size_t bytes);

/// Queues the zeroing of device memory.
void clear_bytes(void* memory, std::size_t bytes);

/// An array in device memory, zero-filled at first.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  explicit Array(std::size_t size) : buffer_(size * sizeof(T)), size_(size) {}

  explicit Array(std::vector<T> const& values) : Array(values.size()) {
    copy_bytes(data(), values.data(), size_ * sizeof(T));
  }

  T* data() const { return static_cast<T*>(buffer_.data()); }
  std::size_t size() const { return size_; }

  Span<T> span() const {
    assert(size_ <= std::numeric_limits<std::uint32_t>::max());
    return {data(), static_cast<std::uint32_t>(size_)};
  }

  /// Makes room for `size` elements and keeps those it has.
  void grow(std::size_t size) {
    Array larger(size);
    copy_bytes(larger.data(), data(), size_ * sizeof(T));
    *this = std::move(larger);
  }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    copy_bytes(values.data(), data(), size_ * sizeof(T));
    return values;
  }

 private:
  Buffer buffer_;
  std::size_t size_ = 0;
};

template <class T>
void upload(Span<T> to, std::vector<T> const& values) {
  assert(values.size() == to.size);
  copy_bytes(to.data, values.data(), to.size * sizeof(T));
}

template <class T>
std::vector<std::remove_const_t<T>> download(Span<T> from) {
  std::vector<std::remove_const_t<T>> values(from.size);
  copy_bytes(values.data(), from.data, from.size * sizeof(T));
  return values;
}

template <class T>
void clear(Span<T> values) {
  clear_bytes(values.data, values.size * sizeof(T));
}

/// Copies a table's vectors to the device, and keeps them for as long as it lives.
class Uploader {
 public:
  template <class T>
  Span<T const> operator()(std::vector<T> const& values) {
    Span<T> const copy = zeros<T>(values.size());
    upload(copy, values);
    return {copy.data, copy.size};
  }

  template <class T = double>
  Span<T> zeros(std::size_t size) {
    return {static_cast<T*>(buffers_.emplace_back(size * sizeof(T)).data()),
            static_cast<std::uint32_t>(size)};
  }

 private:
  std::vector<Buffer> buffers_;
};

/// Has the interface of an Uploader, but only counts the bytes that one would allocate.
struct Measurer {
  std::size_t bytes = 0;

  template <class T>
  Span<T const> operator()(std::vector<T> const& values) {
    return zeros<T const>(values.size());
  }

  template <class T = double>
  Span<T> zeros(std::size_t size) {
    bytes += size * sizeof(T);
    return {};
  }
};

}  // namespace fluence::exec
