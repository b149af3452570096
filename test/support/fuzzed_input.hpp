#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "io/input.hpp"
#include "io/settings.hpp"
#include "support/files.hpp"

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

/// A result stores its input as text, which a restart reads: it must parse, and keep its settings
/// when it is stored again.
inline void check_reads_back(io::Section const& input, Scratch const& scratch) {
  std::string const text = input.text();
  io::Settings const stored = io::settings_in(text);
  io::Section const again = io::Section::load(scratch.write("again.toml", text), {});
  if (io::settings_in(again.text()) != stored) throw std::logic_error("the input has changed");
}

}  // namespace fluence::test
