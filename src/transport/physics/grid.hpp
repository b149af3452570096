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
    std::int64_t word = 0;
    std::memcpy(&word, &value, sizeof word);
    return clamp<std::int32_t>((word >> (52 - Bits)) - first, 0, bins - 1);
  }

  /// The lower edge of a bin; `edge(bins)` is the top of the grid.
  FLUENCE_FUNCTION static double edge(std::uint32_t bin) {
    return from_word(std::int64_t{first + bin} << (52 - Bits));
  }

  /// The reciprocal of a bin's width, which is a power of two.
  FLUENCE_FUNCTION static double inverse_width(std::uint32_t bin) {
    return from_word(std::int64_t{1023 + Bits - Low - (bin >> Bits)} << 52);
  }

 private:
  static constexpr std::int32_t first = (1023 + Low) << Bits;

  FLUENCE_FUNCTION static double from_word(std::int64_t word) {
    double value = 0;
    std::memcpy(&value, &word, sizeof value);
    return value;
  }
};

/// The last index below `count` whose `key(index)` is at most `value`, or 0. The keys ascend.
template <class Key>
FLUENCE_FUNCTION std::uint32_t last_not_above(double value, std::uint32_t count, Key key) {
  std::uint32_t index = 0;
  while (count > 1) {
    std::uint32_t const half = count / 2;
    if (key(index + half) <= value) index += half;
    count -= half;
  }
  return index;
}

FLUENCE_FUNCTION double interpolate(double low, double high, double fraction) {
  return low + fraction * (high - low);
}

}  // namespace fluence::transport
