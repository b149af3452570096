#include "radiation/problem/phase_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "radiation/mesh/generate.hpp"
#include "radiation/mesh/gmsh.hpp"
#include "radiation/quadrature/folding.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;

constexpr std::int64_t most_generated = 1 << 27;  // zones

void check_length(double length, Section const& input, std::string_view key) {
  if (length < 1e-12 || length > 1e25) {
    input.refuse(key, length > 0 ? "is out of range" : "is not positive",
                 "use lengths from 1e-12 to 1e25 cm");
  }
}

bool is_count(double count) { return count >= 1 && count == std::floor(count); }
bool is_ratio(double ratio) { return ratio >= 1e-9 && ratio <= 1e9; }

/// As in "x, y and z".
std::string list_of(std::vector<std::string> const& keys) {
  if (keys.size() == 1) return keys[0];
  return fmt::format("{} and {}", fmt::join(keys.begin(), keys.end() - 1, ", "), keys.back());
}

BoxAxis read_box_axis(Section const& input) {
  input.allow({"edges", "zones", "grading"});
  std::vector<double> const edges = input.quantities("edges", Dimension::length, "cm");
  if (edges.size() < 2 || std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end()) {
    input.refuse("edges", "does not ascend", "list two or more, as in \"0 0.9 1 cm\"");
  }
  auto const by_block = [&](char const* key, auto const& is_valid, char const* what) {
    std::string const remedy =
        fmt::format("list {} for each of the {} blocks", what, edges.size() - 1);
    std::vector<double> values = input.numbers(key, remedy);
    if (values.size() != edges.size() - 1 || !std::ranges::all_of(values, is_valid)) {
      input.refuse(key, "does not fit the edges", remedy);
    }
    return values;
  };
  input.set_default("grading", std::vector<double>(edges.size() - 1, 1));
  std::vector<double> const zones = by_block("zones", is_count, "a whole number from 1");
  std::vector<double> const grading = by_block("grading", is_ratio, "a ratio from 1e-9 to 1e9");
  BoxAxis axis{edges[0], {}};
  for (std::size_t i = 0; i < zones.size(); ++i) {
    check_length(edges[i + 1] - edges[i], input, "edges");
    axis.blocks.push_back({static_cast<std::uint32_t>(min(zones[i], 2.0 * most_generated)),
                           edges[i + 1], grading[i]});
  }
  return axis;
}

std::unique_ptr<WholeMesh> read_block_box(Section const& box, std::vector<std::string> const& keys,
                                          Geometry geometry) {
  for (char const* key : {"zones", "size", "grading"}) {
    if (!box.has(key)) continue;
    box.refuse(key, "comes with blocks", fmt::format("give {}, or zones and size", list_of(keys)));
  }
  std::array<BoxAxis, 3> axes;
  double zones = 1;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::string const& key = keys[i];
    if (!box.has(key)) box.refuse(key, "", R"(write { edges = "0 1 cm", zones = [1] })");
    axes[i] = read_box_axis(box.section(key));
    if (key == "r" && axes[i].start < 0) {
      box.section(key).refuse("edges", "has a negative radius", "start at 0 or above");
    }
    zones *= axes[i].zones();
    if (zones > most_generated) {
      box.refuse(key, "makes too many zones", fmt::format("use at most {} in all", most_generated));
    }
  }
  try {
    return define_block_box(axes, geometry);
  } catch (std::invalid_argument const& fault) {
    throw InputError(box.where(keys[0]), fault.what(), "bring the gradings closer to 1");
  }
}

/// A box of which the input describes two axes, and names no geometry, is xy.
Geometry implied_geometry(Section const& box) {
  bool const has_two =
      box.has("zones")
          ? box.numbers("zones", "give a whole number for each axis, as in [200, 1, 1]").size() ==
                    2 &&
                box.quantities("size", Dimension::length, "cm").size() == 2
          : box.has("x") && box.has("y") && !box.has("z");
  return has_two ? Geometry::xy : Geometry::xyz;
}

std::unique_ptr<WholeMesh> read_box(Section const& box, Geometry geometry) {
  std::vector<std::string> keys;
  for (char const letter : std::string_view(axis_letters(geometry))) keys.emplace_back(1, letter);
  std::vector<std::string> allowed{"zones", "size", "grading"};
  allowed.insert(allowed.end(), keys.begin(), keys.end());
  box.allow(allowed);
  if (std::ranges::any_of(keys, [&](std::string const& key) { return box.has(key); })) {
    return read_block_box(box, keys, geometry);
  }
  std::size_t const count = keys.size();
  char const* const others = std::array{"", ", 1", ", 1, 1"}[count - 1];
  std::string const counts = fmt::format(
      "give {} from 1, as in [200{}]",
      std::array{"one whole number", "two whole numbers", "three whole numbers"}[count - 1],
      others);
  std::vector<double> const zones = box.numbers("zones", counts);
  if (zones.size() != count || !std::all_of(zones.begin(), zones.end(), is_count)) {
    box.refuse("zones", "is not a count along each axis", counts);
  }
  if (std::reduce(zones.begin(), zones.end(), 1.0, std::multiplies()) > most_generated) {
    box.refuse("zones", "makes too many zones",
               fmt::format("use at most {} in all", most_generated));
  }

  auto const [x, y, z] = read_point(box, "size", geometry);
  std::array const size{x, y, z};
  if (box.quantities("size", Dimension::length, "cm").size() != count) {
    box.refuse("size", "is not a length along each axis",
               fmt::format("give only {}", list_of(keys)));
  }
  for (std::size_t i = 0; i < count; ++i) check_length(size[i], box, "size");

  std::string const ratios = fmt::format(
      "give the last width over the first along each axis, from 1e-9 to 1e9, as in [10{}]", others);
  box.set_default("grading", std::vector<double>(count, 1));
  std::vector<double> const grading = box.numbers("grading", ratios);
  if (grading.size() != count || !std::all_of(grading.begin(), grading.end(), is_ratio)) {
    box.refuse("grading", "is not a ratio in range for each axis", ratios);
  }

  std::array<BoxAxis, 3> axes;
  for (std::size_t i = 0; i < count; ++i) {
    axes[i].blocks = {{static_cast<std::uint32_t>(zones[i]), size[i], grading[i]}};
  }
  try {
    return define_block_box(axes, geometry);
  } catch (std::invalid_argument const& fault) {
    box.refuse("grading", fmt::format("is too steep: {}", fault.what()), "bring it closer to 1");
  }
}

std::unique_ptr<WholeMesh> read_sphere(Section const& sphere) {
  sphere.allow({"zones", "radius"});
  std::int64_t const zones = sphere.integer("zones", 1, most_generated);
  double const radius = sphere.quantity("radius", Dimension::length, "cm");
  check_length(radius, sphere, "radius");
  return define_sphere(zones, radius);
}

std::vector<double> read_spaced_bounds(Section const& groups) {
  std::int64_t const count = groups.integer("count", 1, most_groups);
  double const low = groups.quantity("min", Dimension::energy, "keV");
  double const high = groups.quantity("max", Dimension::energy, "keV");
  if (!(low >= 1e-100)) {
    groups.refuse("min", "is not above 0", "raise it: the groups are evenly spaced in its log");
  }
  if (high < low * (1 + 1e-9)) groups.refuse("max", "is not above min", "raise it");
  std::vector<double> bounds(count + 1, high);
  for (std::int64_t i = 0; i < count; ++i) bounds[i] = low * std::pow(high / low, 1.0 * i / count);
  return bounds;
}

std::vector<double> read_listed_bounds(Section const& input) {
  if (input.has("count") || input.has("min") || input.has("max")) {
    input.refuse("bounds", "comes with an even spacing",
                 "give either bounds, or count, min and max");
  }
  constexpr char const* remedy =
      "list two or more rising energies, as in \"0.1 1 10 keV\", or leave it out for grey";
  std::vector<double> bounds = input.quantities("bounds", Dimension::energy, "keV");
  if (bounds.size() < 2) input.refuse("bounds", "makes no group", remedy);
  if (std::ssize(bounds) > most_groups + 1) {
    input.refuse("bounds", fmt::format("makes {} groups", bounds.size() - 1),
                 fmt::format("use at most {}", most_groups));
  }
  if (bounds.front() < 0) input.refuse("bounds", "has a negative energy", remedy);
  if (std::adjacent_find(bounds.begin(), bounds.end(), std::greater_equal()) != bounds.end()) {
    input.refuse("bounds", "does not ascend", remedy);
  }
  return bounds;
}

}  // namespace

std::optional<Geometry> read_geometry(Section const& input) {
  if (!input.has("geometry")) return {};
  return input.enumerator<Geometry>("geometry", geometry_names);
}

std::pair<Mesh, Share> read_mesh(Section const& input, parallel::World const& world,
                                 PartitionCosts const& costs,
                                 std::vector<std::filesystem::path>& files) {
  input.allow({"geometry", "file", "unit", "box", "sphere", "boundaries"});
  constexpr char const* remedy = "give exactly one of mesh.file, mesh.box and mesh.sphere";
  std::vector<std::string> given = input.keys();
  for (char const* key : {"unit", "geometry", "boundaries"}) std::erase(given, key);
  if (given.empty()) throw InputError(input.where("file"), "there is no mesh", remedy);
  if (given.size() > 1) input.refuse(given[1], fmt::format("comes with mesh.{}", given[0]), remedy);
  std::optional const geometry = read_geometry(input);
  if (geometry == Geometry::spherical && !input.has("box")) {
    input.refuse(given[0], "is not for spherical geometry",
                 R"(write box = { zones = [100], size = "1 cm" })");
  }

  if (input.has("file")) {
    input.set_default("unit", "cm");
    double const unit = input.unit("unit", Dimension::length, "cm");
    return read_gmsh(files.emplace_back(input.file("file")), unit, world, costs, geometry);
  }
  if (input.has("unit")) input.refuse("unit", "applies only to a mesh file", "remove it");
  if (input.has("box")) {
    Section const box = input.section("box");
    return take_share(*read_box(box, geometry ? *geometry : implied_geometry(box)), world, costs);
  }
  if (geometry.value_or(Geometry::xyz) != Geometry::xyz) {
    input.refuse("sphere", "is a 3D mesh", "remove mesh.geometry, or give a box or a file");
  }
  return take_share(*read_sphere(input.section("sphere")), world, costs);
}

Vec3 read_point(Section const& input, std::string_view key, Geometry geometry) {
  if (geometry == Geometry::xyz) return input.vector(key, Dimension::length, "cm");
  std::vector<double> point = input.quantities(key, Dimension::length, "cm");
  if (point.size() != 3 && std::ssize(point) != dimensions_of(geometry)) {
    input.refuse(
        key, fmt::format("does not fit {} geometry", name_of(geometry)),
        fmt::format("write \"{} cm\"", fmt::join(std::string_view(axis_letters(geometry)), " ")));
  }
  point.resize(3);
  return {point[0], point[1], point[2]};
}

void fold_angles(Section const& input, Problem& problem) {
  Geometry const geometry = problem.mesh.geometry;
  if (geometry == Geometry::xyz) return;
  auto const fold = geometry == Geometry::xy   ? fold_for_xy
                    : geometry == Geometry::rz ? fold_for_rz
                                               : fold_for_sphere;
  FoldedQuadrature folded = fold(problem.quadrature);
  problem.quadrature = std::move(folded.ordinates);
  problem.angular_terms = std::move(folded.terms);
  if (geometry == Geometry::rz) problem.polar_axis = {0, 1, 0};
  constexpr std::size_t most_at_once = 2040;  // a batch's, less room for beams
  if (is_curvilinear(geometry) && problem.quadrature.size() > most_at_once) {
    input.refuse("polar", fmt::format("makes {} directions to sweep", problem.quadrature.size()),
                 fmt::format("keep them within {} in this geometry", most_at_once));
  }
}

Quadrature read_angles(Section const& input, std::optional<Geometry> geometry) {
  input.allow({"order", "polar", "azimuthal"});
  bool const is_spherical = geometry == Geometry::spherical;
  if (is_spherical && input.has("polar")) input.set_default("azimuthal", 1);
  if (!input.has("polar") && !input.has("azimuthal")) {
    int const highest = is_spherical ? 1024 : 16;
    std::int64_t const order = input.integer("order", 2, highest, is_spherical ? 32 : 8);
    if (order % 2 != 0)
      input.refuse("order", "is odd", fmt::format("use an even number from 2 to {}", highest));
    return is_spherical ? product_quadrature(order / 2, 1) : level_symmetric(order);
  }
  if (input.has("order")) {
    input.refuse("order", "comes with a product quadrature's counts",
                 "give either order, or polar and azimuthal");
  }
  constexpr std::int64_t most_per_octant = 4096;
  std::int64_t const polar = input.integer("polar", 1, most_per_octant);
  std::int64_t const azimuthal = input.integer("azimuthal", 1, most_per_octant);
  if (polar * azimuthal > most_per_octant) {
    input.refuse("azimuthal", fmt::format("makes {} angles per octant", polar * azimuthal),
                 fmt::format("keep polar times azimuthal within {}", most_per_octant));
  }
  return product_quadrature(polar, azimuthal);
}

void read_groups(Section const& input, Problem& problem) {
  input.allow({"bounds", "count", "min", "max", "extend"});
  if (input.keys().size() == (input.has("extend") ? 1U : 0U)) return;
  bool const is_listed = input.has("bounds");
  problem.bounds = is_listed ? read_listed_bounds(input) : read_spaced_bounds(input);
  problem.group_settings = {input.flag("extend", true), input.where(is_listed ? "bounds" : "max")};
}

}  // namespace fluence::radiation
