#pragma once

#include <cstdint>
#include <vector>

namespace fluence::radiation {

/// Volume averages at one time, of a rank's own zones in the mesh's order.
struct Fields {
  double time = 0;
  std::vector<double> temperature;
  std::vector<double> radiation_energy;
  std::vector<double> spectrum;  ///< zones x groups, GJ/cm^3; empty unless asked for
};

/// A time step. Energies are GJ in the whole mesh; the flows of a steady solve are GJ/ns.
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
  double initial_material_energy = 0;
  double initial_radiation_energy = 0;
  std::uint64_t unknowns = 0;
  std::uint64_t sweeps = 0;
  std::uint64_t diffusion_iterations = 0;  ///< of the acceleration's conjugate gradients
  std::uint64_t retries = 0;               ///< attempts at a step that did not converge
  std::vector<RankRecord> ranks;
};

}  // namespace fluence::radiation
