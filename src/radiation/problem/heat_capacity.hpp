#pragma once

#include <map>

#include "radiation/problem/table.hpp"

namespace fluence::radiation {

/// A heat capacity at one density, in GJ/cm^3/keV.
struct HeatCurve {
  std::function<double(double temperature)> at = [](double) { return 0.0; };
  std::vector<double> kinks = {};
  bool is_table = false;  ///< whose first and last temperatures are those of the kinks
};

/// What `heat_capacity` or `internal_energy` gives.
struct HeatCapacity {
  io::Section input;
  std::string key;
  std::function<HeatCurve(double density)> at_density;
  bool is_per_mass = false;
  bool uses_density = false;           ///< other than as that factor
  std::vector<double> densities = {};  ///< of its table, if that has such an axis
};

HeatCapacity read_heat_capacity(io::Section const& input, Problem& problem);
HeatCapacity read_internal_energy(io::Section const& input, Problem& problem);

/// Adds to a HeatTable the curves that materials and zones need, each once.
class HeatLawBuilder {
 public:
  explicit HeatLawBuilder(HeatTable& table) : table_(table) {}

  /// For matter of exactly this density. `capacity` is null for matter that has none.
  HeatLaw exact(HeatCapacity const* capacity, double density);

  /// For one of many densities from `lowest` to `highest`. It interpolates between curves that are
  /// 4% apart in density, so that they are few.
  HeatLaw interpolated(HeatCapacity const* capacity, double density, double lowest, double highest);

 private:
  std::uint32_t curve(HeatCapacity const* capacity, double density);

  HeatTable& table_;
  std::map<std::pair<HeatCapacity const*, double>, std::uint32_t> curves_;
};

}  // namespace fluence::radiation
