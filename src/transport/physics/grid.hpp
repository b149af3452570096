#pragma once

#include <cstdint>
#include <cstring>

#include "core/math.hpp"

namespace fluence::transport {

/// A grid from 2^Low to 2^High that cuts each octave into 2^Bits equal bins. The bin of a value is
/// the leading bits of its floating-point form, so finding it takes no search and no logarithm.
template <int Bits, int Low, int High>
struct OctaveGrid {
  static constexpr std::uint32_t bins = (High - Low) << Bits;

  /// Values beyond the grid fall in its end bins.
  FLUENCE_FUNCTION static std::uint32_t bin(double value) {
    return clamp<std::int32_t>((as<std::int64_t>(value) >> (52 - Bits)) - ((1023 + Low) << Bits), 0,
                               bins - 1);
  }

  FLUENCE_FUNCTION static std::uint32_t bin(float value) {
    return clamp<std::int32_t>((as<std::int32_t>(value) >> (23 - Bits)) - first, 0, bins - 1);
  }

  /// The lower edge of a bin; `edge(bins)` is the top of the grid.
  FLUENCE_FUNCTION static float edge(std::uint32_t bin) {
    return as<float>((first + bin) << (23 - Bits));
  }

  /// The reciprocal of a bin's width, which is a power of two.
  FLUENCE_FUNCTION static float inverse_width(std::uint32_t bin) {
    return as<float>((127 + Bits - Low - (bin >> Bits)) << 23);
  }

 private:
  static constexpr std::int32_t first = (127 + Low) << Bits;

  template <class To, class From>
  FLUENCE_FUNCTION static To as(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to{};
    std::memcpy(&to, &from, sizeof to);
    return to;
  }
};

/// The last index below `count` whose `key(index)` is at most `value`, or 0. The keys ascend.
template <class Value, class Key>
FLUENCE_FUNCTION std::uint32_t last_not_above(Value value, std::uint32_t count, Key key) {
  std::uint32_t index = 0;
  while (count > 1) {
    std::uint32_t const half = count / 2;
    if (key(index + half) <= value) index += half;
    count -= half;
  }
  return index;
}

}  // namespace fluence::transport
