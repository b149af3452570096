#include "radiation/output/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <type_traits>

#include "io/xml.hpp"
#include "parallel/blocks.hpp"
#include "radiation/mesh/corners.hpp"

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

std::string snapshot_path(std::size_t index) { return fmt::format("/snapshots/{}", index); }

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
  if (!problem.output.spectra) return;
  file.write_by_rank(path + "/spectrum", zones.sort(fields.spectrum, problem.groups()),
                     {problem.groups()}, "GJ/cm^3");
}

void write_zones(io::ResultFile& file, Problem const& problem, parallel::Blocks const& zones) {
  std::vector<double> centres;
  std::vector<double> volumes;
  std::vector<std::int64_t> materials;
  for_own_zones(problem, [&](std::size_t z) {
    ZoneGeometry const geometry = geometry_of(problem.mesh, problem.mesh.zones[z]);
    append(centres, geometry.centre);
    volumes.push_back(geometry.volume);
    materials.push_back(problem.zone_material[z]);
  });
  file.write_by_rank("/zones/centre", zones.sort(centres, 3), {3}, "cm");
  file.write_by_rank("/zones/volume", zones.sort(volumes), {}, "cm^3");
  file.write_by_rank("/zones/material", zones.sort(materials), {}, "1");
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
  write("angles", problem.quadrature.size());
  write("groups", problem.groups());
  write("unknowns", results.unknowns);
  write("sweeps", results.sweeps);
  write("diffusion_iterations", results.diffusion_iterations);
  write("retries", results.retries);
}

/// A shape as XDMF knows it.
struct XdmfCell {
  std::int64_t type = 0;
  int nodes = 0;
  std::array<int, most_corners> order{};  ///< which of the zone's nodes comes in each place
};

/// A prism is a hexahedron with two edges collapsed. VTK 9.2 and 9.7 order a wedge's nodes in
/// opposite senses, so a true wedge has a negative volume in one or the other.
XdmfCell xdmf_cell(Shape shape) {
  constexpr std::array<XdmfCell, 4> cells{{{6, 4, {0, 1, 2, 3}},
                                           {7, 5, {0, 1, 2, 3, 4}},
                                           {9, 8, {0, 1, 2, 2, 3, 4, 5, 5}},
                                           {9, 8, {0, 1, 2, 3, 4, 5, 6, 7}}}};
  return cells.at(static_cast<std::size_t>(shape));
}

/// Each zone has its type and its corners, and a prism has two of those twice.
std::size_t xdmf_topology_size(Problem const& problem, Results const& results) {
  return problem.share.whole.zones + problem.share.whole.corners + 2 * results.prisms;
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

/// Describes the mesh and its fields at one time.
class XdmfGrids {
 public:
  XdmfGrids(std::filesystem::path const& results_file, Problem const& problem,
            Results const& results)
      : file_("./" + io::escape_xml(results_file.filename().string())),
        zones_(problem.share.whole.zones),
        groups_(problem.output.spectra ? problem.groups() : 0) {
    mesh_ = fmt::format(
        "    <Topology TopologyType=\"Mixed\" NumberOfElements=\"{}\">{}</Topology>\n"
        "    <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
        zones_, item("/mesh/topology", "Int", {xdmf_topology_size(problem, results)}),
        item("/mesh/nodes", "Float", {problem.share.whole.nodes, 3}));
    mesh_ += attribute("material", item("/zones/material", "Int", {zones_}));
    mesh_ += attribute("volume", item("/zones/volume", "Float", {zones_}));
  }

  std::string grid(std::string const& path, Fields const& fields) const {
    std::string text =
        fmt::format("   <Grid Name=\"zones\" GridType=\"Uniform\">\n    <Time Value=\"{}\"/>\n{}",
                    fields.time, mesh_);
    for (std::string const name : {"temperature", "radiation_energy"}) {
      text += attribute(name, item(fmt::format("{}/{}", path, name), "Float", {zones_}));
    }
    if (groups_ > 0) {
      // Older readers count components by the last dimension, and newer ones by the last two.
      text +=
          attribute("spectrum", item(path + "/spectrum", "Float", {zones_, 1, groups_}), "Matrix");
    }
    return text + "   </Grid>\n";
  }

 private:
  std::string item(std::string const& path, char const* type,
                   std::vector<std::size_t> const& shape) const {
    return fmt::format(
        R"(<DataItem Format="HDF" NumberType="{}" Precision="8" Dimensions="{}">{}:{}</DataItem>)",
        type, fmt::join(shape, " "), file_, path);
  }

  static std::string attribute(std::string const& name, std::string const& data,
                               char const* type = "Scalar") {
    return fmt::format(
        "    <Attribute Name=\"{}\" AttributeType=\"{}\" Center=\"Cell\">{}</Attribute>\n", name,
        type, data);
  }

  std::string file_;
  std::size_t zones_;
  std::size_t groups_;  ///< 0 without spectra
  std::string mesh_;
};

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
  write_ranks(file, results);
  write_counters(file, problem, results);
  if (!problem.output.xdmf) return;
  write_nodes(file, problem);
  write_topology(file, problem, zones);
}

bool xdmf_can_name(std::filesystem::path const& results_file) {
  return results_file.filename().string().find(':') == std::string::npos;
}

std::string xdmf_text(std::filesystem::path const& results_file, Problem const& problem,
                      Results const& results) {
  XdmfGrids const grids(results_file, problem, results);
  std::string text =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"3.0\">\n <Domain>\n"
      "  <Grid Name=\"fluence\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
  // Readers draw all the grids of one time on top of each other, so each time comes once.
  for (std::size_t i = 0; i < results.snapshots.size(); ++i) {
    Fields const& next = i + 1 < results.snapshots.size() ? results.snapshots[i + 1] : results.last;
    if (results.snapshots[i].time < next.time)
      text += grids.grid(snapshot_path(i), results.snapshots[i]);
  }
  return text + grids.grid("/zones", results.last) + "  </Grid>\n </Domain>\n</Xdmf>\n";
}

}  // namespace fluence::radiation
