#include "transport/field/field.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "transport/geometry/selection.hpp"

namespace fluence::transport {
namespace {

using io::Dimension;
using io::Section;

LocalField read_uniform(Section const& input) {
  for (char const* key : {"length_unit", "field_unit", "scale", "origin", "tolerance"}) {
    if (input.has(key)) input.refuse(key, "applies only to a map", "remove it, or give a map");
  }
  if (input.has("volumes") && !input.has("uniform")) {
    input.refuse("volumes", "has no field", "give uniform or map beside it");
  }
  input.set_default("uniform", "0 0 0 T");
  UniformField const field = UniformField::of(input.vector("uniform", Dimension::magnetic_field));
  if (field.strength > strongest_field) {
    input.refuse("uniform", "is over a million tesla", "check its unit");
  }
  return {field};
}

std::optional<double> read_map_unit(Section const& input, char const* key, Dimension dimension) {
  if (!input.has(key)) return {};
  return input.unit(key, dimension);
}

LocalField read_map(Section const& input, Field& field) {
  if (input.has("uniform")) input.refuse("uniform", "is given beside a map", "keep one of the two");
  std::filesystem::path const file = input.file("map");
  field.files.push_back(file);
  MapUnits const given{read_map_unit(input, "length_unit", Dimension::length),
                       read_map_unit(input, "field_unit", Dimension::magnetic_field)};
  double const scale = input.number("scale", -1e12, 1e12, 1);
  double const tolerance = input.number("tolerance", 1e-9, 1e-2, default_map_tolerance);
  input.set_default("origin", "0 0 0 cm");
  Vec3 const origin = input.vector("origin", Dimension::length);
  if (norm(origin) > widest_map) input.refuse("origin", "is too far away", "check its unit");

  MapGrid grid = field.maps.add(read_map_file(file, given), scale, origin);
  grid.tolerance = tolerance;
  return grid.peak > 0 ? LocalField{{}, grid} : LocalField{};
}

/// Assigns the last local field to the volumes that its entry names, or else to the world.
void assign_to_volumes(Section const& input, Detector const& detector, Field& field) {
  std::uint32_t const world = detector.volumes.size() - 1;
  bool const named = input.has("volumes");
  for (std::uint32_t const volume :
       named ? select_volumes(input, "volumes", detector) : std::vector{world}) {
    if (field.volumes[volume].own != VolumeField::none) {
      input.refuse(named              ? "volumes"
                   : input.has("map") ? "map"
                                      : "uniform",
                   fmt::format("gives volume '{}' a second field", detector.volumes[volume].name),
                   "fields do not add up, so give each one volumes of its own");
    }
    field.volumes[volume].own = field.local_fields.size() - 1;
  }
}

/// Passes each volume's field down to the daughters that have none of their own.
void inherit_fields(Detector const& detector, std::vector<VolumeField>& volumes) {
  std::vector<bool> reached(volumes.size());
  for (std::size_t mother = volumes.size(); mother-- > 0;) {
    if (volumes[mother].own != VolumeField::none) volumes[mother].effective = volumes[mother].own;
    std::uint32_t const index = volumes[mother].effective;
    for (Daughter const& daughter : detector.volumes[mother].daughters) {
      std::uint32_t& effective = volumes[daughter.volume].effective;
      effective = reached[daughter.volume] && effective != index ? VolumeField::by_path : index;
      reached[daughter.volume] = true;
    }
  }
}

Field read_entries(std::vector<Section> const& entries, Detector const& detector) {
  Field field;
  field.volumes.resize(detector.volumes.size());
  for (Section const& entry : entries) {
    entry.allow(
        {"uniform", "map", "volumes", "length_unit", "field_unit", "scale", "origin", "tolerance"});
    field.local_fields.push_back(entry.has("map") ? read_map(entry, field) : read_uniform(entry));
    assign_to_volumes(entry, detector, field);
  }
  bool const everywhere = entries.size() == 1 && !entries[0].has("volumes");
  if (everywhere && !entries[0].has("map")) return {field.local_fields[0].uniform};
  inherit_fields(detector, field.volumes);
  return field;
}

}  // namespace

FieldKind Field::kind() const {
  if (std::any_of(local_fields.begin(), local_fields.end(),
                  [](LocalField const& f) { return f.is_map(); })) {
    return FieldKind::map;
  }
  bool const acts = std::any_of(local_fields.begin(), local_fields.end(),
                                [](LocalField const& f) { return f.uniform.strength > 0; });
  return acts || uniform.strength > 0 ? FieldKind::uniform : FieldKind::none;
}

Field read_fields(Section const& input, Detector const& detector) {
  return read_entries(
      input.has("field") ? input.sections("field") : std::vector{input.section("field")}, detector);
}

}  // namespace fluence::transport
