#pragma once

#include "core/math.hpp"
#include "core/span.hpp"

/// The radiation solver computes in cm, ns, keV and GJ.
namespace fluence::radiation {

inline constexpr double light_speed = 29.9792458;      ///< cm/ns
inline constexpr double radiation_constant = 0.01372;  ///< GJ/cm^3/keV^4

/// A group's share of the black-body scalar flux c a T^4.
struct Emission {
  double flux = 0;   ///< GJ/cm^2/ns
  double slope = 0;  ///< its derivative in T
};

/// Gives the emission of each group in turn, from the lowest. The first group reaches down to 0 and
/// the last up to infinity.
class PlanckSpectrum {
 public:
  /// `cuts` are the bounds between groups, so a grey problem has none. The temperature may be 0.
  FLUENCE_FUNCTION PlanckSpectrum(Span<double const> cuts, double temperature);

  FLUENCE_FUNCTION Emission next();
};

}  // namespace fluence::radiation
