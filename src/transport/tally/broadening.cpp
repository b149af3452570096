#include "transport/tally/broadening.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace fluence::transport {

double Broadening::sigma_at(double energy) const {
  constexpr double fwhm_per_sigma = 2.3548200450309493;  // sqrt(8 ln 2)
  if (widths.empty()) return 0;
  if (energies.empty()) return widths[0] / fwhm_per_sigma;
  if (energies.size() == 1) return widths[0] * std::sqrt(energy / energies[0]) / fwhm_per_sigma;
  std::size_t const upper =
      std::upper_bound(energies.begin() + 1, energies.end() - 1, energy) - energies.begin();
  double const part = (energy - energies[upper - 1]) / (energies[upper] - energies[upper - 1]);
  double const squared = interpolate(square(widths[upper - 1]), square(widths[upper]), part);
  return std::sqrt(max(squared, 0.0)) / fwhm_per_sigma;
}

Broadening read_broadening(io::Section const& input) {
  if (!input.has("fwhm")) {
    if (input.has("fwhm_at")) input.refuse("fwhm_at", "is given without fwhm", "give both");
    return {};
  }
  Broadening broadening{{}, input.quantities("fwhm", io::Dimension::energy)};
  if (input.has("fwhm_at"))
    broadening.energies = input.quantities("fwhm_at", io::Dimension::energy);
  auto const& [energies, widths] = broadening;
  if (widths.size() != max<std::size_t>(energies.size(), 1)) {
    input.refuse("fwhm", "has the wrong number of values",
                 "give one width for each energy of fwhm_at, or a single one for all energies");
  }
  constexpr double widest = 1e12;  // MeV; its square is far from overflowing
  if (std::ranges::any_of(widths, [](double width) { return width < 0 || width > widest; })) {
    input.refuse("fwhm", "is out of range", R"(give a width such as "46 keV")");
  }
  bool const rises = std::ranges::adjacent_find(energies, std::greater_equal()) == energies.end();
  if (!rises || (!energies.empty() && (energies.front() < 0 || energies.back() <= 0))) {
    input.refuse("fwhm_at", "does not rise from zero", "give positive energies, the lowest first");
  }
  return broadening;
}

}  // namespace fluence::transport
