#pragma once

#include <functional>
#include <vector>

#include "core/math.hpp"
#include "core/span.hpp"

namespace fluence::radiation {

struct Heat {
  double energy = 0;    ///< GJ/cm^3: the integral of the heat capacity from T = 0
  double capacity = 0;  ///< GJ/cm^3/keV
};

/// Every material's energy as a function of temperature, for kernels.
struct HeatView {
  /// For any temperature from 0. The energy is continuous and never falls.
  FLUENCE_FUNCTION Heat operator()(std::uint32_t material, double temperature) const;
};

class HeatTable {
 public:
  /// Adds the next material. `kinks` are temperatures at which the capacity is known not to be
  /// smooth. Throws std::invalid_argument, with the cause, if the capacity has no integral.
  void add(std::function<double(double)> const& capacity, std::vector<double> const& kinks = {});

  /// The temperature above which a material's capacity is negative or not a number; else infinity.
  /// The table goes on beyond it with a constant capacity.
  double hottest(std::uint32_t material) const;

  /// `place` is InPlace or an exec::Uploader.
  template <class Place>
  HeatView view(Place&& place) const;

  /// The size of what `view` places.
  std::size_t bytes() const;
};

}  // namespace fluence::radiation
