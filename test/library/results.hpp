#pragma once

#include <algorithm>

#include "fluence/fluence.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {

/// A few small showers in two blocks, or three steps of radiation in twelve zones.
inline Problem small_problem(std::string const& solver) {
  return Problem::read(source_path("test/formats/1/" + solver + ".toml"));
}

/// The datasets below `group` that only one of two results has, or that differ in any bit.
inline std::vector<std::string> differing(Result const& a, Result const& b,
                                          std::string const& group) {
  REQUIRE(
      std::ranges::any_of(a.names(), [&](auto const& name) { return name.starts_with(group); }));
  auto const same = [&](std::string const& name) {
    if (!a.has(name) || !b.has(name)) return false;
    Dataset const first = a[name];
    Dataset const second = b[name];
    if (first.shape != second.shape || first.units != second.units) return false;
    if (first.units == "none") return first.texts() == second.texts();
    std::vector const numbers = first.numbers();  // some are NaN
    return std::ranges::equal(as_bytes(std::span(numbers)),
                              as_bytes(std::span<double const>(second.numbers())));
  };
  std::vector<std::string> names = a.names();
  for (std::string const& name : b.names()) {
    if (!a.has(name)) names.push_back(name);
  }
  std::erase_if(names, [&](auto const& name) { return !name.starts_with(group) || same(name); });
  return names;
}

inline std::vector<std::string> const no_dataset;

}  // namespace fluence::test
