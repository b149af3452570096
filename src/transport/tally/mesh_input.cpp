#include "transport/tally/mesh_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "transport/geometry/across.hpp"
#include "transport/tally/bin_edges.hpp"

namespace fluence::transport {
namespace {

using io::Dimension;
using io::Section;
using Keys = std::vector<std::string>;

constexpr double thinnest = 1 * units::nm;

Keys operator+(Keys first, Keys const& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Whether the voxels are given by the keys in `by_edges`, and then by none of `by_size`.
bool has_edges(Section const& input, Keys const& by_edges, Keys const& by_size) {
  auto const given = std::ranges::find_if(by_edges, [&](auto& key) { return input.has(key); });
  if (given == by_edges.end()) return false;
  for (std::string const& key : by_size) {
    if (!input.has(key)) continue;
    input.refuse(key, "is given beside " + *given,
                 fmt::format("give each axis by its edges; equal ones are written as {} = "
                             "{{ min = ..., max = ..., bins = ... }}",
                             by_edges.back()));
  }
  return true;
}

/// `low` and `high` are the corners, in the mesh's coordinates.
void read_equal_axes(Section const& input, Vec3 low, Vec3 high, Mesh& mesh) {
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

MeshAxis read_lengths(Section const& input, char const* key, std::vector<double>& table) {
  MeshAxis const axis = read_mesh_axis(input, key, Dimension::length, table);
  for (int i = 0; i < axis.count(); ++i) {
    if (axis.width_of(i, InPlace()(table)) < thinnest) {
      input.refuse(key, "makes voxels under 1 nm", "check the edges and their unit");
    }
  }
  return axis;
}

MeshAxis read_sectors(Section const& input, std::vector<double>& table) {
  constexpr double narrowest = 1e-3 * units::degree;
  if (!input.has("phi_edges")) return {0, 2 * pi, 1};
  MeshAxis const axis = read_mesh_axis(input, "phi_edges", Dimension::angle, table);
  EdgeTable const edges = InPlace()(table);
  if (axis.start != 0 || std::fabs(axis.edge(axis.count(), edges) - 2 * pi) > 1e-6) {
    input.refuse("phi_edges", "is not a whole turn",
                 "go from 0 to 360 deg, and turn the mesh with `across`");
  }
  bool const halves = axis.bins == 2 && std::fabs(axis.edge(1, edges) - pi) < 1e-6;
  if (axis.bins == 1 || halves) return {0, 2 * pi / axis.bins, axis.bins};
  for (int i = 0; i < axis.count(); ++i) {
    double const width = axis.width_of(i, edges);
    if (width < narrowest || width > pi - narrowest) {
      input.refuse("phi_edges", "has a sector that is too narrow or too wide",
                   "keep uneven sectors over 0.001 deg and under 180 deg");
    }
  }
  return axis;
}

Mesh read_box(Section const& input, Keys const& others, std::vector<double>& table) {
  Keys const by_size{"min", "max", "bins"};
  Keys const by_edges{"x_edges", "y_edges", "z_edges"};
  input.allow(others + by_size + by_edges);
  Mesh mesh;
  if (has_edges(input, by_edges, by_size)) {
    for (int i = 0; i < 3; ++i) mesh.axes[i] = read_lengths(input, by_edges[i].c_str(), table);
    return mesh;
  }
  Vec3 const low = input.vector("min", Dimension::length);
  Vec3 const high = input.vector("max", Dimension::length);
  if (high.x <= low.x || high.y <= low.y || high.z <= low.z) {
    input.refuse("max", "is not above min", "make it greater along x, y and z");
  }
  read_equal_axes(input, low, high, mesh);
  return mesh;
}

Mesh read_cylinder(Section const& input, Keys const& others, std::vector<double>& table) {
  Keys const by_size{"inner_radius", "radius", "length", "bins"};
  Keys const by_edges{"r_edges", "phi_edges", "z_edges"};
  input.allow(others + Keys{"origin", "axis", "across"} + by_size + by_edges);
  input.set_default("axis", {0, 0, 1});
  Vec3 const axis = input.direction("axis", "leave it out for z");
  Vec3 const across = read_across(input, axis);
  Mesh mesh;
  mesh.frame = {input.vector("origin", Dimension::length), across, cross(axis, across), axis};
  mesh.cylindrical = true;
  if (has_edges(input, by_edges, by_size)) {
    mesh.axes[0] = read_lengths(input, "r_edges", table);
    if (mesh.axes[0].start < 0) input.refuse("r_edges", "is negative", "use zero or more");
    mesh.axes[1] = read_sectors(input, table);
    mesh.axes[2] = read_lengths(input, "z_edges", table);
  } else {
    input.set_default("inner_radius", "0 cm");
    double const inner = input.quantity("inner_radius", Dimension::length);
    double const outer = input.positive_quantity("radius", Dimension::length);
    if (inner < 0 || inner >= outer) {
      input.refuse("inner_radius", "is out of range", "use from zero to below the radius");
    }
    read_equal_axes(input, {inner, 0, 0},
                    {outer, 2 * pi, input.positive_quantity("length", Dimension::length)}, mesh);
  }
  add_sectors(mesh, table);
  return mesh;
}

}  // namespace

Mesh read_mesh(Section const& input, Keys const& others, std::vector<double>& table) {
  Keys const shared = others + Keys{"shape"};
  input.allow(shared + Keys{"bins", "min", "max", "origin", "axis", "across", "inner_radius",
                            "radius", "length", "x_edges", "y_edges", "z_edges", "r_edges",
                            "phi_edges"});
  input.set_default("shape", "box");
  return input.choice<bool>("shape", {{"box", false}, {"cylinder", true}})
             ? read_cylinder(input, shared, table)
             : read_box(input, shared, table);
}

}  // namespace fluence::transport
