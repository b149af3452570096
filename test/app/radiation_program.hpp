#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/program.hpp"
#include "support/catch.hpp"
#include "support/meshes.hpp"

namespace fluence::test {

using radiation::Shape;
using Results = std::map<std::string, Item>;
using Settings = std::vector<std::string>;

inline constexpr double radiation_constant = 0.01372;
inline constexpr double light_speed = 29.9792458;

/// A warm, grey box beside a hot wall, which each test changes.
class Radiation : public Program {
 public:
  Radiation() {
    write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [4, 3, 3], size = "1 1 1 cm" }
angles.order = 4
[[material]]
absorption = "3 / T"
scattering = 2
heat_capacity = 0.02
temperature = "0.3 keV"
[boundary]
default = "reflecting"
"x-" = { temperature = "1 keV" }
"x+" = "vacuum"
[time]
end = "0.04 ns"
step = "0.02 ns"
method = "euler"
[convergence]
tolerance = 1e-12
)");
  }

  static std::string command(Settings const& settings, char const* verb = "run") {
    std::string text = std::string(verb) + " in.toml";
    for (std::string const& setting : settings) text += " --set '" + setting + "'";
    return text;
  }

  Results solve(Settings const& settings, int ranks = 1) const {
    std::filesystem::remove(path() / "in.h5");
    Exit const exit = ranks == 1 ? run(command(settings)) : run_on(ranks, command(settings));
    INFO(command(settings));
    INFO(exit.err);
    REQUIRE(exit.err.empty());
    return read_results(path() / "in.h5");
  }
};

inline double largest(Item const& item) {
  return *std::max_element(item.numbers.begin(), item.numbers.end());
}

/// The largest relative difference; not a number if any value is not.
inline double mismatch(std::vector<double> const& values, std::vector<double> const& expected) {
  REQUIRE(!values.empty());
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    double const difference = std::abs(values[i] / expected.at(i % expected.size()) - 1);
    if (std::isnan(difference) || difference > worst) worst = difference;
  }
  return worst;
}

inline void check_same(Results& results, Results& expected, double within = 1e-10) {
  for (char const* field : {"zones/temperature", "zones/radiation_energy"}) {
    CHECK(mismatch(results[field].numbers, expected[field].numbers) < within);
  }
}

/// The energy of the zones themselves, against what the history says has come and gone.
inline void check_balance(Results& results, double heat_capacity, double tolerance) {
  CHECK(largest(results["history/energy_error"]) <= tolerance);
  double held = 0;
  for (std::size_t z = 0; z < results["zones/volume"].numbers.size(); ++z) {
    held += results["zones/volume"].numbers[z] *
            (heat_capacity * results["zones/temperature"].numbers[z] +
             results["zones/radiation_energy"].numbers[z]);
  }
  auto const sum = [&](char const* name) {
    return std::accumulate(results[name].numbers.begin(), results[name].numbers.end(), 0.0);
  };
  double const given = sum("initial/material_energy") + sum("initial/radiation_energy") +
                       sum("history/source_energy") + sum("history/inflow_energy");
  CHECK_THAT(held + sum("history/outflow_energy"), WithinRel(given, 2 * tolerance));
}

inline std::string const seven_groups = R"(groups={count=7,min="0.05 keV",max="12 keV"})";
inline std::string const larsen_opacity = "material.absorption=8 * (1 - exp(-E / T)) / E^3";
inline std::string const from_file = R"(mesh={file="cube.msh"})";

}  // namespace fluence::test
