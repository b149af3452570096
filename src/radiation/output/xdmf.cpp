#include "radiation/output/xdmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/xml.hpp"

namespace fluence::radiation {
namespace {

/// Each zone has its type and its corners, and a prism has two of those twice. A segment has
/// their count too.
std::size_t xdmf_topology_size(Problem const& problem, Results const& results) {
  std::size_t const leading = problem.mesh.geometry == Geometry::spherical ? 2 : 1;
  return leading * problem.share.whole.zones + problem.share.whole.corners + 2 * results.prisms;
}

/// Describes the mesh and its fields at one time.
class XdmfGrids {
 public:
  XdmfGrids(std::filesystem::path const& results_file, Problem const& problem,
            Results const& results)
      : file_("./" + io::escape_xml(results_file.filename().string())),
        zones_(problem.share.whole.zones),
        groups_(problem.output.spectra ? problem.groups() : 0),
        has_flux_(problem.output.flux) {
    mesh_ = fmt::format(
        "    <Topology TopologyType=\"Mixed\" NumberOfElements=\"{}\">{}</Topology>\n"
        "    <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
        zones_, item("/mesh/topology", "Int", {xdmf_topology_size(problem, results)}),
        item("/mesh/nodes", "Float", {problem.share.whole.nodes, 3}));
    mesh_ += attribute("material", item("/zones/material", "Int", {zones_}));
    mesh_ += attribute("volume", item("/zones/volume", "Float", {zones_}));
    if (problem.has_densities)
      mesh_ += attribute("density", item("/zones/density", "Float", {zones_}));
    if (problem.output.heating) scalars_.emplace_back("heating");
  }

  std::string grid(std::string const& path, Fields const& fields) const {
    std::string text =
        fmt::format("   <Grid Name=\"zones\" GridType=\"Uniform\">\n    <Time Value=\"{}\"/>\n{}",
                    fields.time, mesh_);
    for (std::string const& name : scalars_) {
      text += attribute(name, item(fmt::format("{}/{}", path, name), "Float", {zones_}));
    }
    if (has_flux_) text += attribute("flux", item(path + "/flux", "Float", {zones_, 3}), "Vector");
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
  bool has_flux_;
  std::vector<std::string> scalars_{"temperature", "radiation_energy", "radiation_temperature"};
  std::string mesh_;
};

}  // namespace

XdmfCell xdmf_cell(Shape shape) {
  constexpr std::array<XdmfCell, 7> cells{{{6, 4, {0, 1, 2, 3}},
                                           {7, 5, {0, 1, 2, 3, 4}},
                                           {9, 8, {0, 1, 2, 2, 3, 4, 5, 5}},
                                           {9, 8, {0, 1, 2, 3, 4, 5, 6, 7}},
                                           {4, 3, {0, 1, 2}},
                                           {5, 4, {0, 1, 2, 3}},
                                           {2, 2, {0, 1}}}};
  return cells.at(static_cast<std::size_t>(shape));
}

std::string snapshot_path(std::size_t index) { return fmt::format("/snapshots/{}", index); }

bool xdmf_can_name(std::filesystem::path const& results_file) {
  std::string const name = results_file.filename();
  bool const is_kept =
      std::ranges::count(io::escape_xml(name), '?') == std::ranges::count(name, '?');
  return is_kept && name.find(':') == std::string::npos;
}

std::filesystem::path xdmf_beside(std::filesystem::path results_file) {
  for (char const* const usual : {".h5", ".hdf", ".hdf5"}) {
    if (results_file.extension() == usual) return results_file.replace_extension(".xdmf");
  }
  return results_file += ".xdmf";  // run.1 and run.2 must not share one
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
