#pragma once

#include <string>
#include <vector>

#include "core/text.hpp"

namespace fluence::test {

/// Whether an input might name a file outside the fuzzer's own directory.
inline bool may_leave_directory(std::string_view input) {
  for (char const* start : {"\"/", "'/", "=/", "= /", "../"}) {
    if (input.find(start) != input.npos) return true;
  }
  return false;
}

/// The lines "#set ASSIGNMENT" of a fuzzed input stand for --set.
inline std::vector<std::string> overrides_in(std::string_view input) {
  std::vector<std::string> overrides;
  for (std::string_view const line : split(input, "\n")) {
    if (line.starts_with("#set ")) overrides.emplace_back(line.substr(5));
  }
  return overrides;
}

}  // namespace fluence::test
