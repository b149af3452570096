#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/error.hpp"

namespace fluence::test {

/// What a fuzzer defines: it gives `bytes` to one reader. An InputError is a right answer; any
/// other exception, a sanitizer's report, a hang or an allocation of 500 MB is a finding.
void fuzz(std::string_view bytes);

}  // namespace fluence::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  try {
    fluence::test::fuzz({reinterpret_cast<char const*>(data), size});
  } catch (fluence::InputError const&) {  // NOLINT(bugprone-empty-catch): a refusal is right
  }
  return 0;
}
