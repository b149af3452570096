#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>

namespace fluence::io {

/// The type of a dataset's values. What is not a plain number is kept as its bytes.
struct Element {
  enum class Kind { real, signed_integer, unsigned_integer, bytes };

  Kind kind = Kind::bytes;
  std::size_t size = 1;

  template <class T>
  static constexpr Element of() {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!std::is_arithmetic_v<T> || sizeof(T) < 4 || sizeof(T) > 8) return {Kind::bytes, sizeof(T)};
    if (std::is_floating_point_v<T>) return {Kind::real, sizeof(T)};
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
  }
};

/// Writes whole rows of a dataset, from row `first` on. In one dimension, a row is a value.
template <class T>
using Put = std::function<void(std::uint64_t first, std::span<T const> rows)>;

/// Puts this rank's rows of a dataset, in any number of pieces. It must not wait for other ranks.
template <class T>
using Pieces = std::function<void(Put<T> const& put)>;

}  // namespace fluence::io
