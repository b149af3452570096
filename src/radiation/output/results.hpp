#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "radiation/material/planck.hpp"

namespace fluence::radiation {

/// Volume averages at one time, of a rank's own zones in the mesh's order.
struct Fields {
  double time = 0;
  std::vector<double> temperature;
  std::vector<double> radiation_energy;

  // These are empty unless they were asked for.
  std::vector<double> spectrum;      ///< zones x groups, GJ/cm^3
  std::vector<double> flux = {};     ///< zones x 3, GJ/cm^2/ns
  std::vector<double> heating = {};  ///< GJ/cm^3/ns
};

/// A dataset that gains rows as the run goes.
struct Series {
  std::string path;
  char const* units = "";
  std::vector<std::size_t> row = {};  ///< the shape of one
  std::vector<double> values = {};

  std::size_t width() const {
    std::size_t product = 1;
    for (std::size_t const length : row) product *= length;
    return product;
  }
};

/// A row of the history, of one or more steps. Energies are GJ in the whole mesh; the flows of a
/// steady solve are GJ/ns.
struct StepRecord {
  double time = 0;  ///< at its end
  double step = 0;
  double material_energy = 0;
  double radiation_energy = 0;
  double source_energy = 0;      ///< put in by volume sources during the step
  double inflow_energy = 0;      ///< that came in through the boundary
  double outflow_energy = 0;     ///< that left
  double floor_energy = 0;       ///< 0, but in steps from a checkpoint of format 1
  double energy_error = 0;       ///< relative
  std::uint64_t iterations = 0;  ///< full sweeps, those of failed attempts included
  double seconds = 0;            ///< by the root's clock, likewise
};

/// A row, and the step that follows it.
inline StepRecord joined(StepRecord const& row, StepRecord step) {
  step.step += row.step;
  step.source_energy += row.source_energy;
  step.inflow_energy += row.inflow_energy;
  step.outflow_energy += row.outflow_energy;
  step.floor_energy += row.floor_energy;
  if (row.energy_error > step.energy_error) step.energy_error = row.energy_error;
  step.iterations += row.iterations;
  step.seconds += row.seconds;
  return step;
}

/// How one rank held its angular flux.
struct RankRecord {
  std::uint64_t zones = 0;
  bool streamed = false;
  std::uint64_t batch_angles = 0;
  std::uint64_t batch_groups = 0;
  std::uint64_t angular_flux_bytes = 0;
  std::uint64_t gpu_predicted_bytes = 0;
  std::uint64_t gpu_peak_bytes = 0;
  std::uint64_t host_predicted_bytes = 0;
  std::uint64_t host_peak_bytes = 0;
  std::uint64_t resident_flux_bytes = 0;
  std::uint64_t pinned_flux_bytes = 0;
  std::uint64_t spilled_flux_bytes = 0;
  std::uint64_t gpu_least_bytes = 0;
  std::uint64_t streamed_passes = 0;
};

/// Each rank has its own zones' fields, and all the rest.
struct Results {
  Fields last;
  std::vector<Fields> snapshots;
  double coldest = 0;  ///< of all zones, at the end
  double hottest = 0;
  std::uint64_t prisms = 0;  ///< in the whole mesh
  std::vector<StepRecord> history;
  std::vector<Series> series;  ///< of boundaries, regions, probes and detectors
  double initial_material_energy = 0;
  double initial_radiation_energy = 0;
  std::uint64_t unknowns = 0;
  std::uint64_t sweeps = 0;
  std::uint64_t diffusion_iterations = 0;  ///< of the acceleration's conjugate gradients
  std::uint64_t retries = 0;               ///< attempts at a step that did not converge
  std::uint64_t steps = 0;                 ///< that were taken, in all rows
  std::uint64_t rejections = 0;            ///< attempts whose error was too large
  std::vector<RankRecord> ranks;
};

}  // namespace fluence::radiation
