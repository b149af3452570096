#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace fluence::transport {

struct FourWords {
  std::uint32_t a, b, c, d;
};

/// Philox4x32-10 (Salmon et al., SC11), which scrambles a counter under a key of two words.
FLUENCE_FUNCTION FourWords philox(FourWords words, std::uint32_t key_a, std::uint32_t key_c) {
  FLUENCE_UNROLL
  for (int round = 0; round < 10; ++round) {
    std::uint64_t const from_a = std::uint64_t{0xD2511F53} * words.a;
    std::uint64_t const from_c = std::uint64_t{0xCD9E8D57} * words.c;
    words = {.a = static_cast<std::uint32_t>(from_c >> 32) ^ words.b ^ key_a,
             .b = static_cast<std::uint32_t>(from_c),
             .c = static_cast<std::uint32_t>(from_a >> 32) ^ words.d ^ key_c,
             .d = static_cast<std::uint32_t>(from_a)};
    key_a += 0x9E3779B9;
    key_c += 0xBB67AE85;
  }
  return words;
}

}  // namespace fluence::transport
