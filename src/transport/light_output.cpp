#include "transport/light_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "transport/named_output.hpp"
#include "transport/tally/logical_volumes.hpp"

namespace fluence::transport {
namespace {

/// By LightTallies::Fate.
constexpr std::array photon_fate_names{"generated", "absorbed", "detected", "escaped", "lost"};

void verify_photons(std::vector<double> const& totals) {
  double ended = 0;
  double magnitude = 0;
  for (std::size_t fate = LightTallies::absorbed; fate < photon_fate_names.size(); ++fate) {
    ended += totals[fate];
    magnitude += std::fabs(totals[fate]);
  }
  if (std::fabs(totals[LightTallies::generated] - ended) <= 1e-14 * magnitude) return;
  throw std::runtime_error(fmt::format("{} optical photons were generated, but {} have ended",
                                       totals[LightTallies::generated], ended));
}

Estimate all_sensors(Tallies const& tallies, SensorTally const& tally) {
  return tallies.per_primary(tally.block, 0, tally.block.bins).at(0);
}

void write_sensors(io::ResultFile& file, Detector const& detector, Tallies const& tallies,
                   SensorRequest const& request, SensorTally const& tally) {
  std::string const path = "/tallies/sensors/" + request.name.text + "/";
  write_cell_labels(file, path, Cells(detector, request.volumes),
                    std::vector(tally.block.bins, true));
  write_estimates(file, path + "detected", tallies.per_primary(tally.block, 0), {tally.block.bins},
                  "1");
  write_estimate(file, path + "total", all_sensors(tallies, tally), "1");
  file.write(path + "batches", std::uint64_t{tally.block.batches}, "1");

  auto const write_spectrum = [&](std::string const& name, SensorTally::Spectrum const& spectrum,
                                  std::vector<double> edges, double unit, char const* unit_name) {
    if (spectrum.bins == 0) return;
    for (double& edge : edges) edge /= unit;
    file.write(path + name + "_edges", edges, unit_name);
    std::vector<std::size_t> shape{spectrum.bins};
    if (tally.per_cell) shape.insert(shape.begin(), tally.block.bins);
    write_estimates(file, path + "by_" + name, tallies.per_primary(spectrum.block, 0), shape, "1");
  };
  write_spectrum("time", tally.times, request.time_edges, units::ns, "ns");
  write_spectrum("wavelength", tally.wavelengths, request.wavelength_edges, units::nm, "nm");
}

std::string photons_line(std::string_view name, Estimate photons) {
  return fmt::format("  {:<24}{:>12.6g}{}\n", name, photons.mean,
                     std::isnan(photons.error) ? "" : fmt::format(" +- {:.3g}", photons.error));
}

std::string top_sensor_volumes(Detector const& detector, Estimates const& detected) {
  constexpr std::size_t most = 5;
  LogicalVolumes const logical(detector);
  std::vector<std::size_t> order(detected.means.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return detected.means[i]; });
  order.resize(min(most, order.size()));
  std::string text;
  for (std::size_t const i : order) {
    if (detected.means[i] == 0) continue;
    text += photons_line("detected in " + detector.volumes[logical.entries[i].front()].name,
                         detected.at(i));
  }
  return text;
}

}  // namespace

void write_light(io::ResultFile& file, Model const& model, Tallies const& tallies) {
  Problem const& problem = model.problem();
  if (!problem.tallies.light) return;
  LightTallies const light = model.named_tallies().view().light;
  std::vector<double> const totals = tallies.totals(light.fates, 0);
  verify_photons(totals);
  file.write("/counters/optical_photons",
             static_cast<std::uint64_t>(totals[LightTallies::unweighted]), "1");
  Estimates const fates = tallies.per_primary(light.fates, 0);
  for (std::size_t fate = 0; fate < photon_fate_names.size(); ++fate) {
    write_estimate(file, fmt::format("/tallies/optical/{}", photon_fate_names.at(fate)),
                   fates.at(fate), "1");
  }
  write_estimates(file, "/tallies/volumes/detected_photons", tallies.per_primary(light.volumes, 0),
                  {light.volumes.bins}, "1");
  for (std::uint32_t i = 0; i < light.sensors.size; ++i) {
    write_sensors(file, problem.detector, tallies, problem.tallies.sensors[i], light.sensors[i]);
  }
}

std::string summarise_light(Model const& model, Tallies const& tallies, double seconds) {
  Problem const& problem = model.problem();
  if (!problem.tallies.light) return {};
  LightTallies const light = model.named_tallies().view().light;
  double const photons = tallies.totals(light.fates, 0)[LightTallies::unweighted];
  std::string text = fmt::format("Light (photons per primary; {:.0f} in all, {:.3g} a second)\n",
                                 photons, photons / seconds);
  Estimates const fates = tallies.per_primary(light.fates, 0);
  for (std::size_t fate = 0; fate < photon_fate_names.size(); ++fate) {
    if (fate == LightTallies::lost && fates.means[fate] == 0) continue;
    text += photons_line(photon_fate_names.at(fate), fates.at(fate));
  }
  text += top_sensor_volumes(problem.detector, tallies.per_primary(light.volumes, 0));
  for (std::uint32_t i = 0; i < light.sensors.size; ++i) {
    text += photons_line(fmt::format("sensors '{}'", problem.tallies.sensors[i].name.text),
                         all_sensors(tallies, light.sensors[i]));
  }
  return text;
}

}  // namespace fluence::transport
