#include "transport/optical/curves.hpp"

#include <algorithm>

namespace fluence::transport {

double OpticalCurve::operator()(double energy) const {
  if (energy <= energies.front()) return values.front();
  if (energy >= energies.back()) return values.back();
  std::size_t const above = std::ranges::upper_bound(energies, energy) - energies.begin();
  double const fraction = (energy - energies[above - 1]) / (energies[above] - energies[above - 1]);
  return interpolate(values[above - 1], values[above], fraction);
}

std::vector<float> all_energies(std::vector<OpticalCurve> const& curves) {
  std::vector<float> all;
  for (OpticalCurve const& curve : curves) {
    all.insert(all.end(), curve.energies.begin(), curve.energies.end());
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace fluence::transport
