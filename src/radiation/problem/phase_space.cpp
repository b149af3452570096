#include "radiation/problem/phase_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "radiation/mesh/generate.hpp"
#include "radiation/mesh/gmsh.hpp"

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

std::unique_ptr<WholeMesh> read_block_box(Section const& box) {
  for (char const* key : {"zones", "size", "grading"}) {
    if (box.has(key)) box.refuse(key, "comes with blocks", "give x, y and z, or zones and size");
  }
  std::array<BoxAxis, 3> axes;
  double zones = 1;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    std::string const key(1, "xyz"[i]);
    if (!box.has(key)) box.refuse(key, "", R"(write { edges = "0 1 cm", zones = [1] })");
    axes[i] = read_box_axis(box.section(key));
    zones *= axes[i].zones();
    if (zones > most_generated) {
      box.refuse(key, "makes too many zones", fmt::format("use at most {} in all", most_generated));
    }
  }
  try {
    return define_block_box(axes);
  } catch (std::invalid_argument const& fault) {
    throw InputError(box.where("x"), fault.what(), "bring the gradings closer to 1");
  }
}

std::unique_ptr<WholeMesh> read_box(Section const& box) {
  box.allow({"zones", "size", "grading", "x", "y", "z"});
  if (box.has("x") || box.has("y") || box.has("z")) return read_block_box(box);
  constexpr char const* three_counts = "give three whole numbers from 1, as in [200, 1, 1]";
  std::vector<double> const zones = box.numbers("zones", three_counts);
  if (zones.size() != 3 || !std::all_of(zones.begin(), zones.end(), is_count)) {
    box.refuse("zones", "is not a count along each axis", three_counts);
  }
  if (zones[0] * zones[1] * zones[2] > most_generated) {
    box.refuse("zones", "makes too many zones",
               fmt::format("use at most {} in all", most_generated));
  }

  Vec3 const size = box.vector("size", Dimension::length, "cm");
  for (double const length : {size.x, size.y, size.z}) check_length(length, box, "size");

  constexpr char const* three_ratios =
      "give the last width over the first along each axis, from 1e-9 to 1e9, as in [10, 1, 1]";
  box.set_default("grading", std::vector<double>{1, 1, 1});
  std::vector<double> const grading = box.numbers("grading", three_ratios);
  if (grading.size() != 3 || !std::all_of(grading.begin(), grading.end(), is_ratio)) {
    box.refuse("grading", "is not three ratios in range", three_ratios);
  }

  auto const count = [&](int axis) { return static_cast<std::uint32_t>(zones[axis]); };
  try {
    return define_box({count(0), count(1), count(2)}, size, {grading[0], grading[1], grading[2]});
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

std::pair<Mesh, Share> read_mesh(Section const& input, parallel::World const& world,
                                 PartitionCosts const& costs,
                                 std::vector<std::filesystem::path>& files) {
  input.allow({"file", "unit", "box", "sphere"});
  constexpr char const* remedy = "give exactly one of mesh.file, mesh.box and mesh.sphere";
  std::vector<std::string> given = input.keys();
  std::erase(given, "unit");
  if (given.empty()) throw InputError(input.where("file"), "there is no mesh", remedy);
  if (given.size() > 1) input.refuse(given[1], fmt::format("comes with mesh.{}", given[0]), remedy);

  if (input.has("file")) {
    input.set_default("unit", "cm");
    double const unit = input.unit("unit", Dimension::length, "cm");
    return read_gmsh(files.emplace_back(input.file("file")), unit, world, costs);
  }
  if (input.has("unit")) input.refuse("unit", "applies only to a mesh file", "remove it");
  std::unique_ptr const whole =
      input.has("box") ? read_box(input.section("box")) : read_sphere(input.section("sphere"));
  return take_share(*whole, world, costs);
}

Quadrature read_angles(Section const& input) {
  input.allow({"order", "polar", "azimuthal"});
  if (!input.has("polar") && !input.has("azimuthal")) {
    std::int64_t const order = input.integer("order", 2, 16, 8);
    if (order % 2 != 0) input.refuse("order", "is odd", "use an even number from 2 to 16");
    return level_symmetric(order);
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
