#include "radiation/problem/zone_field.hpp"

#include <fmt/format.h>

#include <array>

#include "io/hdf5_file.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/msh_data.hpp"
#include "radiation/problem/formula_text.hpp"
#include "radiation/problem/properties.hpp"

namespace fluence::radiation {
namespace {

constexpr char const* field_forms =
    "write a value with its unit, a formula in x, y, z and r (cm), or { file = \"start.h5\" }";

/// Whether these zones lie where a result's `centres` say.
bool lie_at(std::vector<double> const& centres, std::vector<std::uint32_t> const& zones,
            Problem const& problem) {
  return std::ranges::all_of(zones, [&](std::uint32_t z) {
    Zone const& zone = problem.mesh.zones[z];
    Vec3 const centre = geometry_of(problem.mesh, zone).centre;
    double const* const stored = &centres[std::size_t{3} * problem.share.zone_numbers[z]];
    return norm(centre - Vec3{stored[0], stored[1], stored[2]}) <=
           1e-3 * norm(problem.mesh.nodes[zone.nodes[0]] - centre) + 1e-6 * norm(centre);
  });
}

}  // namespace

ZoneField::ZoneField(io::Section input, std::string key, io::Dimension dimension, double limit,
                     Problem& problem)
    : input_(std::move(input)), key_(std::move(key)), dimension_(dimension), limit_(limit) {
  if (input_.kind(key_) != io::Kind::table) {
    read_text();
    return;
  }
  io::Section const table = input_.section(key_);
  table.allow({"file", "field", "unit"});
  file_ = problem.files.emplace_back(table.file("file"));
}

void ZoneField::read_text() {
  bool const is_text = input_.kind(key_) == io::Kind::string;
  if (dimension_ == io::Dimension::temperature &&
      (!is_text || is_plain_temperature(input_.string(key_, {})))) {
    constant_ = read_temperature(input_, key_);
    return;
  }
  if (input_.kind(key_) == io::Kind::list) input_.refuse(key_, "is a list", field_forms);
  try {
    formula_.emplace(input_.texts(key_, field_forms)[0], "x", dimension_,
                     std::vector<std::string>{"y", "z", "r"});
  } catch (std::invalid_argument const& fault) {
    input_.refuse(key_, fault.what(), field_forms);
  }
  if (formula_->uses_energy()) input_.refuse(key_, "depends on E", field_forms);
  if (formula_->uses_variable() || formula_->uses_parameters()) return;
  constant_ = (*formula_)(0);
  if (*constant_ >= 0 && *constant_ <= limit_) return;
  input_.refuse(key_, *constant_ < 0 ? "is negative" : "is out of range",
                fmt::format("keep it from 0 to {:g}", limit_));
}

std::vector<double> ZoneField::evaluate(std::vector<std::uint32_t> const& zones,
                                        Mesh const& mesh) const {
  std::vector<double> values;
  values.reserve(zones.size());
  for (std::uint32_t const z : zones) {
    Vec3 const centre = geometry_of(mesh, mesh.zones[z]).centre;
    std::array const others = mesh.geometry == Geometry::rz
                                  ? std::array{centre.y, centre.y, centre.x}
                                  : std::array{centre.y, centre.z, norm(centre)};
    values.push_back((*formula_)(centre.x, others));
  }
  return values;
}

/// The input's unit goes before that which the file has `stored`.
double ZoneField::unit_of(std::string const& stored) const {
  io::Section const table = input_.section(key_);
  if (table.has("unit")) return table.unit("unit", dimension_, solver_unit(dimension_));
  if (stored.empty()) return 1;
  if (auto const size = io::find_unit(stored, dimension_, solver_unit(dimension_))) return *size;
  table.refuse(
      "file", fmt::format("has its field in '{}'", stored),
      fmt::format("name another `field`, or give a `unit`: one of {}", io::unit_names(dimension_)));
}

std::vector<double> ZoneField::read_hdf5(std::vector<std::uint32_t> const& zones,
                                         Problem const& problem,
                                         parallel::World const& world) const {
  io::Section const table = input_.section(key_);
  io::Hdf5File const file(file_);
  std::string name = file.has("zones/" + key_) ? "zones/" + key_ : key_;
  if (table.has("field")) name = table.string("field", "name a dataset, in quotes");
  if (!file.has(name)) {
    table.refuse("file", fmt::format("has no dataset '{}'", name), "give its path as `field`");
  }
  io::Hdf5Array const array = file.read(name);
  if (array.values.size() != problem.share.whole.zones) {
    table.refuse("file",
                 fmt::format("has {} values in '{}', and the mesh has {} zones",
                             array.values.size(), name, problem.share.whole.zones),
                 "give one for each zone, in the mesh's order");
  }
  if (file.has("zones/centre")) {
    std::vector<double> const centres = file.read("zones/centre").values;
    if (!world.all(centres.size() == 3 * array.values.size() && lie_at(centres, zones, problem))) {
      table.refuse("file", "is of another mesh, as its zones' centres differ",
                   "use the mesh of that run");
    }
  }
  double const unit = unit_of(array.units);
  std::vector<double> values;
  values.reserve(zones.size());
  for (std::uint32_t const z : zones) {
    values.push_back(unit * array.values[problem.share.zone_numbers[z]]);
  }
  return values;
}

std::vector<double> ZoneField::read_view(std::vector<std::uint32_t> const& zones, Mesh const& mesh,
                                         parallel::World const& world) const {
  io::Section const table = input_.section(key_);
  if (world.all(mesh.tags.empty())) {
    table.refuse("file", "is not HDF5, and Gmsh's element data is only for a mesh from a file",
                 "give an HDF5 file, or a formula");
  }
  std::optional<std::string> name;
  if (table.has("field")) name = table.string("field", "name a view, in quotes");
  std::vector<std::uint64_t> tags(zones.size());
  std::ranges::transform(zones, tags.begin(), [&](std::uint32_t z) { return mesh.tags[z]; });
  double const unit = unit_of("");
  std::vector<double> values = read_element_data(file_, name, tags, world);
  for (double& value : values) value *= unit;
  return values;
}

std::vector<double> ZoneField::values_in(std::vector<std::uint32_t> const& zones,
                                         Problem const& problem,
                                         parallel::World const& world) const {
  std::vector<double> values = constant_            ? std::vector(zones.size(), *constant_)
                               : formula_           ? evaluate(zones, problem.mesh)
                               : io::is_hdf5(file_) ? read_hdf5(zones, problem, world)
                                                    : read_view(zones, problem.mesh, world);

  // The first rank with a bad value tells the others of it.
  std::size_t const bad = std::ranges::find_if_not(
                              values, [&](double value) { return value >= 0 && value <= limit_; }) -
                          values.begin();
  std::vector<double> const faults = world.gather(bad < values.size() ? 1 : 0);
  auto const first = std::ranges::find(faults, 1);
  if (first == faults.end()) return values;
  std::array<double, 4> facts{};
  if (first - faults.begin() == world.rank()) {
    Vec3 const centre = geometry_of(problem.mesh, problem.mesh.zones[zones[bad]]).centre;
    facts = {values[bad], centre.x, centre.y, centre.z};
  }
  world.sum(facts);
  input_.refuse(key_,
                fmt::format("is {:g} in the zone at {:g} {:g} {:g} cm", facts[0], facts[1],
                            facts[2], facts[3]),
                fmt::format("keep it from 0 to {:g} throughout the entry's region", limit_));
}

}  // namespace fluence::radiation
