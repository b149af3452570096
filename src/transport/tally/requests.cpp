#include "transport/tally/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "transport/geometry/across.hpp"
#include "transport/geometry/selection.hpp"

namespace fluence::transport {
namespace {

using io::Dimension;
using io::Section;

constexpr std::int64_t most_axis_bins = 100000;
constexpr std::size_t most_spectrum_edges = 10'000'000;  // in all

Axis read_axis(Section const& tallies, std::string_view key, Dimension dimension) {
  if (!tallies.has(key)) return {};
  Section const axis = tallies.section(key);
  axis.allow({"max", "bins"});
  return {static_cast<std::uint32_t>(axis.integer("bins", 1, most_axis_bins, 50)),
          axis.positive_quantity("max", dimension)};
}

/// Reads each entry of [[tallies.key]] with `read(entry, name)`.
template <class Read>
auto read_named(Section const& tallies, std::string_view key, Read read) {
  std::vector<decltype(read(tallies, TallyName{}))> requests;
  std::set<std::string> names;
  for (Section const& entry : tallies.sections(key)) {
    entry.set_default("name", std::to_string(requests.size()));
    std::string const name = entry.string("name", "write it in quotes");
    auto const is_unfit = [](unsigned char letter) { return letter < ' ' || letter == '/'; };
    if (name.empty() || name == "." || std::any_of(name.begin(), name.end(), is_unfit)) {
      entry.refuse("name", "cannot name a group in the results", "use a word with no slash");
    }
    if (!names.insert(name).second) entry.refuse("name", "is used twice", "choose another");
    requests.push_back(read(entry, TallyName{name, entry.where("name")}));
  }
  return requests;
}

/// A sensitive volume that no chosen one holds would score nothing, in silence.
void check_enclosed(Section const& input, DepositRequest const& request, Detector const& detector) {
  std::vector<bool> enclosed(detector.volumes.size());
  for (std::uint32_t const volume : request.volumes) enclosed[volume] = true;
  for (std::size_t i = enclosed.size(); i-- > 0;) {
    if (!enclosed[i]) continue;
    for (Daughter const& daughter : detector.volumes[i].daughters) enclosed[daughter.volume] = true;
  }
  if (std::none_of(request.sensitive.begin(), request.sensitive.end(),
                   [&](std::uint32_t volume) { return enclosed[volume]; })) {
    input.refuse("sensitive", "names nothing within the tally's volumes",
                 "name those volumes, or what they hold");
  }
}

DepositRequest read_deposits(Section const& input, TallyName name, Detector const& detector) {
  input.set_default("sensitive", "*");
  DepositRequest request{std::move(name), select_volumes(input, "volumes", detector),
                         select_volumes(input, "sensitive", detector)};
  check_enclosed(input, request, detector);
  return request;
}

/// `low` and `high` are the corners, in the mesh's coordinates.
void read_mesh_axes(Section const& input, Vec3 low, Vec3 high, Mesh& mesh) {
  constexpr double thinnest = 1 * units::nm;
  std::string const remedy =
      fmt::format("give three whole numbers from 1 to {}, for {}", most_axis_bins,
                  mesh.cylindrical ? "r, phi and z" : "x, y and z");
  std::vector<double> const bins = input.numbers("bins", remedy);
  if (bins.size() != 3) input.refuse("bins", "has the wrong number of values", remedy);
  auto const axis = [&](double start, double end, double count) {
    if (count < 1 || count > most_axis_bins || count != std::floor(count)) {
      input.refuse("bins", "is out of range", remedy);
    }
    double const width = (end - start) / count;
    if (width < thinnest) input.refuse("bins", "makes voxels under 1 nm", "check the mesh's size");
    return MeshAxis{start, width, static_cast<std::uint32_t>(count)};
  };
  mesh.axes[0] = axis(low.x, high.x, bins[0]);
  mesh.axes[1] = axis(low.y, high.y, bins[1]);
  mesh.axes[2] = axis(low.z, high.z, bins[2]);
}

Mesh read_box_mesh(Section const& input) {
  input.allow({"name", "shape", "min", "max", "bins", "per_event"});
  Vec3 const low = input.vector("min", Dimension::length);
  Vec3 const high = input.vector("max", Dimension::length);
  if (high.x <= low.x || high.y <= low.y || high.z <= low.z) {
    input.refuse("max", "is not above min", "make it greater along x, y and z");
  }
  Mesh mesh;
  read_mesh_axes(input, low, high, mesh);
  return mesh;
}

Mesh read_cylinder_mesh(Section const& input) {
  input.allow({"name", "shape", "origin", "axis", "across", "inner_radius", "radius", "length",
               "bins", "per_event"});
  input.set_default("axis", {0, 0, 1});
  input.set_default("inner_radius", "0 cm");
  Vec3 const axis = input.direction("axis", "leave it out for z");
  Vec3 const across = read_across(input, axis);
  double const inner = input.quantity("inner_radius", Dimension::length);
  double const outer = input.positive_quantity("radius", Dimension::length);
  if (inner < 0 || inner >= outer) {
    input.refuse("inner_radius", "is out of range", "use from zero to below the radius");
  }
  Mesh mesh;
  mesh.frame = {input.vector("origin", Dimension::length), across, cross(axis, across), axis};
  mesh.cylindrical = true;
  read_mesh_axes(input, {inner, 0, 0},
                 {outer, 2 * pi, input.positive_quantity("length", Dimension::length)}, mesh);
  return mesh;
}

MeshRequest read_mesh(Section const& input, TallyName name) {
  input.allow({"name", "shape", "bins", "min", "max", "origin", "axis", "across", "inner_radius",
               "radius", "length", "per_event"});
  input.set_default("shape", "box");
  bool const cylinder = input.choice<bool>("shape", {{"box", false}, {"cylinder", true}});
  return {std::move(name), cylinder ? read_cylinder_mesh(input) : read_box_mesh(input),
          input.flag("per_event", false)};
}

std::vector<double> read_energy_edges(Section const& input) {
  input.set_default("scale", "linear");
  bool const logarithmic = input.choice<bool>("scale", {{"linear", false}, {"log", true}});
  input.set_default("min", logarithmic ? "1 keV" : "0 MeV");
  double const low = input.quantity("min", Dimension::energy);
  double const high = input.positive_quantity("max", Dimension::energy);
  if (low < 0 || low >= high || (logarithmic && !(high / low < infinity))) {
    input.refuse("min", "is out of range", "use less than max; on a log scale, more than zero");
  }
  std::int64_t const bins = input.integer("bins", 1, most_axis_bins, 50);
  std::vector<double> edges{0, low};
  for (std::int64_t i = 1; i < bins; ++i) {
    edges.push_back(logarithmic ? low * std::pow(10, std::log10(high / low) * i / bins)
                                : low + (high - low) * i / bins);
  }
  edges.insert(edges.end(), {high, infinity});
  return edges;
}

SpectrumRequest read_crossings(Section const& input, TallyName name, Detector const& detector) {
  input.allow({"name", "entering", "leaving", "min", "max", "bins", "scale"});
  constexpr char const* remedy = R"(give either entering = "VOLUME" or leaving = "world")";
  if (input.has("entering") == input.has("leaving")) {
    input.refuse("entering", "is given beside leaving", remedy);
  }
  SpectrumRequest request{std::move(name), {}, read_energy_edges(input)};
  if (input.has("leaving")) {
    if (!input.is("leaving", "world")) input.refuse("leaving", "is not \"world\"", remedy);
    return request;
  }
  request.entering = select_volumes(input, "entering", detector);
  if (request.entering.front() + 1 == detector.volumes.size()) {
    input.refuse("entering", "is the world, which nothing enters", remedy);
  }
  return request;
}

/// Later entries override earlier ones.
std::vector<double> read_birks(Section const& tallies, Detector const& detector) {
  std::vector<double> constants;
  for (Section const& entry : tallies.sections("birks")) {
    entry.allow({"materials", "volumes", "constant"});
    if (entry.has("materials") == entry.has("volumes")) {
      entry.refuse("materials", "is given beside volumes", "give either materials or volumes");
    }
    double const constant = entry.quantity("constant", Dimension::length_per_energy);
    if (constant < 0) entry.refuse("constant", "is negative", "use zero or more");
    constants.resize(detector.volumes.size());
    for (std::uint32_t const volume :
         entry.has("volumes") ? select_volumes(entry, "volumes", detector)
                              : select_volumes_by_material(entry, "materials", detector)) {
      constants[volume] = constant;
    }
  }
  return constants;
}

}  // namespace

std::pair<Scoring, TallyRequests> read_tallies(Section const& input, Detector const& detector) {
  input.allow({"depth", "radius", "exit_angle", "cells", "events", "meshes", "spectra", "birks"});
  TallyRequests requests;
  requests.cells = read_named(input, "cells", [&](Section const& entry, TallyName name) {
    entry.allow({"name", "volumes", "sensitive", "omit_empty", "per_event"});
    DepositRequest request = read_deposits(entry, std::move(name), detector);
    request.omit_empty = entry.flag("omit_empty", false);
    request.per_event = entry.flag("per_event", false);
    return request;
  });
  requests.events = read_named(input, "events", [&](Section const& entry, TallyName name) {
    entry.allow({"name", "volumes", "sensitive"});
    return read_deposits(entry, std::move(name), detector);
  });
  requests.meshes = read_named(input, "meshes", read_mesh);
  std::size_t edges = 0;
  requests.spectra = read_named(input, "spectra", [&](Section const& entry, TallyName name) {
    SpectrumRequest request = read_crossings(entry, std::move(name), detector);
    edges += request.edges.size();
    if (edges > most_spectrum_edges) {
      entry.refuse("bins", "brings the spectra to over ten million bins", "use fewer");
    }
    return request;
  });
  requests.birks = read_birks(input, detector);
  return {Scoring{read_axis(input, "depth", Dimension::length),
                  read_axis(input, "radius", Dimension::length),
                  read_axis(input, "exit_angle", Dimension::angle)},
          std::move(requests)};
}

}  // namespace fluence::transport
