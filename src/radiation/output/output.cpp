#include "radiation/output/output.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "parallel/blocks.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/output/xdmf.hpp"

namespace fluence::radiation {
namespace {

/// One member of each record, as doubles or as integers.
template <class Record, class Value>
auto column(std::vector<Record> const& records, Value Record::*member) {
  std::vector<std::conditional_t<std::is_floating_point_v<Value>, double, std::int64_t>> values;
  values.reserve(records.size());
  for (Record const& record : records) values.push_back(record.*member);
  return values;
}

void append(std::vector<double>& coordinates, Vec3 point) {
  coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
}

/// Calls `visit` for each zone of `problem.mesh` that is this rank's own.
template <class Visitor>
void for_own_zones(Problem const& problem, Visitor const& visit) {
  for (std::size_t z = 0; z < problem.mesh.zones.size(); ++z) {
    if (problem.share.owns(z)) visit(z);
  }
}

parallel::Blocks zone_blocks(parallel::Ranks ranks, Problem const& problem) {
  std::vector<std::uint32_t> numbers;
  for_own_zones(problem, [&](std::size_t z) { numbers.push_back(problem.share.zone_numbers[z]); });
  return {ranks, numbers, problem.share.whole.zones};
}

void write_fields(io::ResultFile& file, std::string const& path, Problem const& problem,
                  parallel::Blocks const& zones, Fields const& fields) {
  file.write_by_rank(path + "/temperature", zones.sort(fields.temperature), {}, "keV");
  file.write_by_rank(path + "/radiation_energy", zones.sort(fields.radiation_energy), {},
                     "GJ/cm^3");
  std::vector<double> temperatures(fields.radiation_energy.size());
  std::ranges::transform(fields.radiation_energy, temperatures.begin(), radiation_temperature);
  file.write_by_rank(path + "/radiation_temperature", zones.sort(temperatures), {}, "keV");
  if (problem.output.flux)
    file.write_by_rank(path + "/flux", zones.sort(fields.flux, 3), {3}, "GJ/cm^2/ns");
  if (problem.output.heating)
    file.write_by_rank(path + "/heating", zones.sort(fields.heating), {}, "GJ/cm^3/ns");
  if (!problem.output.spectra) return;
  file.write_by_rank(path + "/spectrum", zones.sort(fields.spectrum, problem.groups()),
                     {problem.groups()}, "GJ/cm^3");
}

void write_zones(io::ResultFile& file, Problem const& problem, parallel::Blocks const& zones) {
  std::vector<double> centres;
  std::vector<double> volumes;
  std::vector<std::int64_t> materials;
  std::vector<double> densities;
  for_own_zones(problem, [&](std::size_t z) {
    ZoneGeometry const geometry = geometry_of(problem.mesh, problem.mesh.zones[z]);
    append(centres, geometry.centre);
    volumes.push_back(geometry.volume);
    materials.push_back(problem.zone_material[z]);
    if (problem.has_densities) densities.push_back(problem.state_of(z).density);
  });
  file.write_by_rank("/zones/centre", zones.sort(centres, 3), {3}, "cm");
  file.write_by_rank("/zones/volume", zones.sort(volumes), {}, "cm^3");
  file.write_by_rank("/zones/material", zones.sort(materials), {}, "1");
  if (problem.has_densities)
    file.write_by_rank("/zones/density", zones.sort(densities), {}, "g/cm^3");
}

void write_diagnostics(io::ResultFile& file, Problem const& problem, Results const& results) {
  for (Series const& series : results.series) {
    std::vector<std::size_t> shape = series.row;
    shape.insert(shape.begin(), series.values.size() / series.width());
    file.write_array(series.path, series.values, shape, series.units);
  }
  for (Detector const& detector : problem.detectors) {
    auto const write_edges = [&](char const* name, PixelAxis const& axis) {
      std::vector<double> edges(axis.count + 1);
      for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = axis.start + i * axis.width;
      file.write("/detectors/" + detector.name + name, edges, "cm");
    };
    write_edges("/column_edges", detector.columns);
    write_edges("/row_edges", detector.rows);
  }
}

void write_history(io::ResultFile& file, Problem const& problem, Results const& results) {
  auto const write = [&](std::string const& name, auto member, char const* units) {
    file.write("/history/" + name, column(results.history, member), units);
  };
  char const* const flow_units = problem.time ? "GJ" : "GJ/ns";
  write("time", &StepRecord::time, "ns");
  write("step", &StepRecord::step, "ns");
  write("material_energy", &StepRecord::material_energy, "GJ");
  write("radiation_energy", &StepRecord::radiation_energy, "GJ");
  write("source_energy", &StepRecord::source_energy, flow_units);
  write("inflow_energy", &StepRecord::inflow_energy, flow_units);
  write("outflow_energy", &StepRecord::outflow_energy, flow_units);
  write("floor_energy", &StepRecord::floor_energy, flow_units);
  write("energy_error", &StepRecord::energy_error, "1");
  write("iterations", &StepRecord::iterations, "1");
  write("seconds", &StepRecord::seconds, "s");
  file.write("/initial/material_energy", results.initial_material_energy, "GJ");
  file.write("/initial/radiation_energy", results.initial_radiation_energy, "GJ");
}

void write_ranks(io::ResultFile& file, Results const& results) {
  auto const write = [&](std::string const& name, auto member, char const* units) {
    file.write("/ranks/" + name, column(results.ranks, member), units);
  };
  write("zones", &RankRecord::zones, "1");
  write("streamed", &RankRecord::streamed, "1");
  write("streamed_passes", &RankRecord::streamed_passes, "1");
  write("batch_angles", &RankRecord::batch_angles, "1");
  write("batch_groups", &RankRecord::batch_groups, "1");
  write("angular_flux_bytes", &RankRecord::angular_flux_bytes, "B");
  write("resident_flux_bytes", &RankRecord::resident_flux_bytes, "B");
  write("pinned_flux_bytes", &RankRecord::pinned_flux_bytes, "B");
  write("spilled_flux_bytes", &RankRecord::spilled_flux_bytes, "B");
  write("gpu_least_bytes", &RankRecord::gpu_least_bytes, "B");
  write("gpu_predicted_bytes", &RankRecord::gpu_predicted_bytes, "B");
  write("gpu_peak_bytes", &RankRecord::gpu_peak_bytes, "B");
  write("host_predicted_bytes", &RankRecord::host_predicted_bytes, "B");
  write("host_peak_bytes", &RankRecord::host_peak_bytes, "B");
}

void write_counters(io::ResultFile& file, Problem const& problem, Results const& results) {
  auto const write = [&](std::string const& name, std::uint64_t count) {
    file.write("/counters/" + name, count, "1");
  };
  write("zones", problem.share.whole.zones);
  write("corners", problem.share.whole.corners);
  write("angles", problem.angles());
  write("groups", problem.groups());
  write("unknowns", results.unknowns);
  write("sweeps", results.sweeps);
  write("diffusion_iterations", results.diffusion_iterations);
  write("retries", results.retries);
  write("steps", results.steps);
  write("rejections", results.rejections);
}

/// A zone, with its nodes as the whole mesh numbers them.
struct NumberedZone {
  Shape shape = Shape::hexahedron;
  std::array<std::uint32_t, most_corners> nodes{};
};

std::vector<NumberedZone> numbered_zones(Problem const& problem) {
  std::vector<NumberedZone> numbered;
  for_own_zones(problem, [&](std::size_t z) {
    Zone const& zone = problem.mesh.zones[z];
    numbered.push_back({zone.shape});
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      numbered.back().nodes[c] = problem.share.node_numbers[zone.nodes[c]];
    }
  });
  return numbered;
}

void write_topology(io::ResultFile& file, Problem const& problem, parallel::Blocks const& zones) {
  std::vector<NumberedZone> const block = zones.sort(numbered_zones(problem));
  std::vector<std::int64_t> topology;
  topology.reserve(block.size() * (1 + most_corners));
  for (NumberedZone const& zone : block) {
    XdmfCell const cell = xdmf_cell(zone.shape);
    topology.push_back(cell.type);
    if (zone.shape == Shape::segment) topology.push_back(cell.nodes);
    for (int i = 0; i < cell.nodes; ++i) topology.push_back(zone.nodes[cell.order[i]]);
  }
  file.write_by_rank("/mesh/topology", topology, {}, "1");
}

/// Each rank supplies the nodes of its own zones.
void write_nodes(io::ResultFile& file, Problem const& problem) {
  std::vector<bool> is_used(problem.mesh.nodes.size());
  for_own_zones(problem, [&](std::size_t z) {
    Zone const& zone = problem.mesh.zones[z];
    for (int c = 0; c < corner_count(zone.shape); ++c) is_used[zone.nodes[c]] = true;
  });
  std::vector<std::uint32_t> numbers;
  std::vector<double> points;
  for (std::size_t node = 0; node < is_used.size(); ++node) {
    if (!is_used[node]) continue;
    numbers.push_back(problem.share.node_numbers[node]);
    append(points, problem.mesh.nodes[node]);
  }
  parallel::Blocks const nodes(file.ranks(), numbers, problem.share.whole.nodes);
  file.write_by_rank("/mesh/nodes", nodes.sort(points, 3), {3}, "cm");
}

}  // namespace

void write_results(io::ResultFile& file, Problem const& problem, Results const& results) {
  parallel::Blocks const zones = zone_blocks(file.ranks(), problem);
  write_zones(file, problem, zones);
  write_fields(file, "/zones", problem, zones, results.last);
  if (!problem.bounds.empty()) file.write("/groups/bounds", problem.bounds, "keV");
  if (!results.snapshots.empty()) {
    file.write("/snapshots/time", column(results.snapshots, &Fields::time), "ns");
  }
  for (std::size_t i = 0; i < results.snapshots.size(); ++i) {
    write_fields(file, snapshot_path(i), problem, zones, results.snapshots[i]);
  }
  write_history(file, problem, results);
  write_diagnostics(file, problem, results);
  write_ranks(file, results);
  write_counters(file, problem, results);
  if (problem.mesh.geometry != Geometry::xyz)
    file.write("/mesh/geometry", name_of(problem.mesh.geometry));
  if (!problem.output.xdmf) return;
  write_nodes(file, problem);
  write_topology(file, problem, zones);
}

}  // namespace fluence::radiation
