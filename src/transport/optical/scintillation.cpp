#include "transport/optical/scintillation.hpp"

#include <cmath>

namespace fluence::transport {
namespace {

/// SCINTILLATIONLAMBDAMEAN and SCINTILLATIONLAMBDASIGMA are Celeritas' names for a spectrum that is
/// normal in wavelength.
std::optional<OpticalCurve> read_normal_spectrum(PropertyReader& properties,
                                                 std::string const& number) {
  constexpr int points_each_side = 100;
  constexpr double most_sigmas = 5;
  std::string const mean_name = "SCINTILLATIONLAMBDAMEAN" + number;
  std::string const sigma_name = "SCINTILLATIONLAMBDASIGMA" + number;
  std::optional const mean = properties.constant(mean_name, {1e-6, 1, units::mm});
  if (!mean) return std::nullopt;
  double const sigma = properties.needed(sigma_name, PropertyReader::length, mean_name);
  if (most_sigmas * sigma >= *mean) {
    properties.refuse(sigma_name, "is over a fifth of its mean", "give the spectrum as a table");
  }
  if (sigma == 0) return OpticalCurve{{planck_c / *mean}, {1}};
  OpticalCurve density;
  for (int i = points_each_side; i >= -points_each_side; --i) {
    double const sigmas = most_sigmas * i / points_each_side;
    double const wavelength = *mean + sigmas * sigma;
    density.energies.push_back(planck_c / wavelength);
    density.values.push_back(std::exp(-0.5 * square(sigmas)) * square(wavelength));
  }
  return density;
}

/// One component, which has no spectrum if the material lacks it.
Luminescence read_component(MaterialOptics const& source, std::string const& number) {
  PropertyReader& properties = source.properties;
  std::string const table_name = "SCINTILLATIONCOMPONENT" + number;
  std::string const time_name = "SCINTILLATIONTIMECONSTANT" + number;
  std::optional const table = properties.spectrum(table_name);
  std::optional const normal = read_normal_spectrum(properties, number);
  std::optional const rise =
      properties.constant("SCINTILLATIONRISETIME" + number, PropertyReader::time);
  properties.constant(time_name, PropertyReader::time);
  if (!table && !normal) return {};

  std::string const name = table ? table_name : "SCINTILLATIONLAMBDAMEAN" + number;
  Luminescence light{add_spectrum(source.spectra, table ? *table : *normal)};
  if (light.spectrum.count == 0) properties.refuse(name, "is zero everywhere", "remove it");
  light.decay_time = static_cast<float>(properties.needed(time_name, PropertyReader::time, name));
  if (source.options.rise_times) light.rise_time = static_cast<float>(rise.value_or(0));
  return light;
}

}  // namespace

Scintillation Scintillation::read(MaterialOptics const& source) {
  constexpr char const* yield_name = "SCINTILLATIONYIELD";
  PropertyReader& properties = source.properties;
  Scintillation made;
  made.resolution = static_cast<float>(
      properties.constant("RESOLUTIONSCALE", PropertyReader::amount).value_or(1));
  std::optional const given = properties.constant(yield_name, PropertyReader::amount);

  double total = 0;
  double sums[most_components] = {};
  std::string first;
  for (int i = 0; i < most_components; ++i) {
    std::string const number = std::to_string(i + 1);
    made.components[i] = read_component(source, number);
    std::optional const share = properties.constant(yield_name + number, PropertyReader::amount);
    if (made.components[i].spectrum.count > 0) {
      total += share.value_or(first.empty() ? 1 : 0);
      if (first.empty()) first = "SCINTILLATIONCOMPONENT" + number;
    }
    sums[i] = total;
  }
  if (!source.options.scintillation || given == 0.0 || (!given && first.empty())) return {};
  made.yield = static_cast<float>(properties.needed(yield_name, PropertyReader::amount, first));
  if (total == 0) {
    properties.refuse(yield_name, "has no spectrum with a share of it",
                      "add SCINTILLATIONCOMPONENT1, or raise SCINTILLATIONYIELD1");
  }
  for (int i = 0; i < most_components; ++i) {
    made.shares_up_to[i] = static_cast<float>(sums[i] / total);
  }
  return made;
}

}  // namespace fluence::transport
