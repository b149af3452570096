#pragma once

#include <cstddef>
#include <cstdint>

#include "core/span.hpp"

/// All of a detector's solids lie in one array. Each is a shape followed by its own arrays, and
/// holds no pointer, so the same bytes serve the host and the device.
namespace fluence::transport {

/// The unit of that array: a cache line.
struct alignas(64) SolidLine {
  std::byte bytes[64];
};

/// An array that is stored after its shape. It holds an offset from its own address, so it cannot
/// be copied.
template <class T>
class Trailing {
 public:
  Trailing() = default;
  Trailing(Trailing const&) = delete;
  Trailing& operator=(Trailing const&) = delete;

  FLUENCE_FUNCTION Span<T const> span() const {
    return {reinterpret_cast<T const*>(reinterpret_cast<std::byte const*>(this) + offset_), size_};
  }

 private:
  template <class Shape>
  friend class Packer;

  std::uint32_t offset_ = 0;  ///< bytes
  std::uint32_t size_ = 0;
};

/// A solid in the array.
struct SolidId {
  std::uint32_t kind : 5;
  std::uint32_t line : 27;
};

}  // namespace fluence::transport
