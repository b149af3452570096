#include "radiation/output/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <type_traits>

#include "io/xml.hpp"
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

void write_fields(io::ResultFile& file, std::string const& path, Fields const& fields,
                  std::uint32_t groups) {
  file.write(path + "/temperature", fields.temperature, "keV");
  file.write(path + "/radiation_energy", fields.radiation_energy, "GJ/cm^3");
  if (!fields.spectrum.empty()) {
    file.write_rows(path + "/spectrum", fields.spectrum, groups, "GJ/cm^3");
  }
}

void write_zones(io::ResultFile& file, Problem const& problem) {
  std::vector<double> centres;
  std::vector<double> volumes;
  for (Zone const& zone : problem.mesh.zones) {
    ZoneGeometry const geometry = geometry_of(problem.mesh, zone);
    append(centres, geometry.centre);
    volumes.push_back(geometry.volume);
  }
  file.write_rows("/zones/centre", centres, 3, "cm");
  file.write("/zones/volume", volumes, "cm^3");
  file.write("/zones/material",
             std::vector<std::int64_t>(problem.zone_material.begin(), problem.zone_material.end()),
             "1");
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
  write("zones", problem.mesh.zones.size());
  write("corners", corners_in(problem.mesh));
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

std::size_t xdmf_topology_size(Mesh const& mesh) {
  std::size_t size = 0;
  for (Zone const& zone : mesh.zones) size += 1 + xdmf_cell(zone.shape).nodes;
  return size;
}

std::vector<std::int64_t> xdmf_topology(Mesh const& mesh) {
  std::vector<std::int64_t> topology;
  topology.reserve(xdmf_topology_size(mesh));
  for (Zone const& zone : mesh.zones) {
    XdmfCell const cell = xdmf_cell(zone.shape);
    topology.push_back(cell.type);
    for (int i = 0; i < cell.nodes; ++i) topology.push_back(zone.nodes[cell.order[i]]);
  }
  return topology;
}

void write_mesh(io::ResultFile& file, Mesh const& mesh) {
  std::vector<double> nodes;
  for (Vec3 const node : mesh.nodes) append(nodes, node);
  file.write_rows("/mesh/nodes", nodes, 3, "cm");
  file.write("/mesh/topology", xdmf_topology(mesh), "1");
}

/// Describes the mesh and its fields at one time.
class XdmfGrids {
 public:
  XdmfGrids(std::filesystem::path const& results_file, Problem const& problem)
      : file_("./" + io::escape_xml(results_file.filename().string())),
        zones_(problem.mesh.zones.size()),
        groups_(problem.groups()) {
    mesh_ = fmt::format(
        "    <Topology TopologyType=\"Mixed\" NumberOfElements=\"{}\">{}</Topology>\n"
        "    <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
        zones_, item("/mesh/topology", "Int", {xdmf_topology_size(problem.mesh)}),
        item("/mesh/nodes", "Float", {problem.mesh.nodes.size(), 3}));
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
    if (!fields.spectrum.empty()) {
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
  std::size_t groups_;
  std::string mesh_;
};

}  // namespace

void write_results(io::ResultFile& file, Problem const& problem, Results const& results) {
  write_zones(file, problem);
  write_fields(file, "/zones", results.last, problem.groups());
  if (!problem.bounds.empty()) file.write("/groups/bounds", problem.bounds, "keV");
  if (!results.snapshots.empty()) {
    file.write("/snapshots/time", column(results.snapshots, &Fields::time), "ns");
  }
  for (std::size_t i = 0; i < results.snapshots.size(); ++i) {
    write_fields(file, snapshot_path(i), results.snapshots[i], problem.groups());
  }
  write_history(file, problem, results);
  write_ranks(file, results);
  write_counters(file, problem, results);
  if (problem.output.xdmf) write_mesh(file, problem.mesh);
}

bool xdmf_can_name(std::filesystem::path const& results_file) {
  return results_file.filename().string().find(':') == std::string::npos;
}

std::string xdmf_text(std::filesystem::path const& results_file, Problem const& problem,
                      Results const& results) {
  XdmfGrids const grids(results_file, problem);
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
