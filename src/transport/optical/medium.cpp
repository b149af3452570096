#include "transport/optical/medium.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fluence::transport {
namespace {

/// This is c / (n + dn / d ln E), but never above the phase velocity. It is found where Geant4
/// finds it: at both ends, and in the middle of each interval but the last.
OpticalCurve group_velocity(OpticalCurve const& index) {
  std::vector<double> const& energies = index.energies;
  std::size_t const last = energies.size() - 1;
  if (last == 0) return OpticalCurve::level(speed_of_light / index.values[0]);
  OpticalCurve velocity;
  auto const add = [&](double energy, std::size_t interval) {
    double const slope = (index.values[interval + 1] - index.values[interval]) /
                         std::log(energies[interval + 1] / energies[interval]);
    velocity.energies.push_back(energy);
    velocity.values.push_back(speed_of_light / (index(energy) + max(slope, 0.0)));
  };
  add(energies[0], 0);
  for (std::size_t i = 0; i + 1 < last; ++i) add(0.5 * (energies[i] + energies[i + 1]), i);
  add(energies[last], last - 1);
  return velocity;
}

}  // namespace

OpticalMedium read_medium(Material const& material, OpticalOptions const& options,
                          std::vector<OpticalMedium::Row>& rows,
                          std::vector<SpectrumPoint>& spectra) {
  PropertyReader properties(material.properties, fmt::format("material '{}'", material.name),
                            options.ignored);
  std::optional const index = properties.spectrum("RINDEX", {1e-3, 1e3});
  std::optional velocity = properties.curve("GROUPVEL", {1e-6, infinity, units::mm / units::ns});
  if (!velocity) velocity = index ? group_velocity(*index) : OpticalCurve::level(speed_of_light);

  MaterialOptics const source{material, properties, options, index, spectra};
  OpticalMedium medium;
  std::vector<OpticalCurve> columns = medium.processes.read(source);
  columns.insert(columns.begin(), {index.value_or(OpticalCurve::level(0)), *velocity});
  medium.rows = add_rows(rows, columns);
  medium.cherenkov = Cherenkov::read(source);
  medium.scintillation = Scintillation::read(source);
  // No light leaves a material without RINDEX, so its other properties cannot matter.
  if (index) properties.refuse_unread();
  return medium;
}

}  // namespace fluence::transport
