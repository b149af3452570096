#include "geant4/fields.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <G4FieldManager.hh>
#include <G4LogicalVolume.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <map>

#include "geant4/convert.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;

constexpr double most_nodes = 3e7;

G4FieldManager const* field_manager_of(G4LogicalVolume const& volume) {
  G4FieldManager const* manager = volume.GetFieldManager();
  if (!manager && volume.GetRegion()) manager = volume.GetRegion()->GetFieldManager();
  return manager ? manager : G4TransportationManager::GetTransportationManager()->GetFieldManager();
}

Vec3 tesla_at(G4Field const& field, Vec3 position) {
  G4ThreeVector const at = from_cm(position);
  std::array const point{at.x(), at.y(), at.z(), 0.0};
  std::array<double, G4Field::MAX_NUMBER_OF_COMPONENTS> value{};
  field.GetFieldValue(point.data(), value.data());
  return (1 / CLHEP::tesla) * Vec3{value[0], value[1], value[2]};
}

/// A box, in the world's frame, around every copy of the volumes that have `field`.
Extent extent_of_field(G4Field const* field, std::vector<G4Field const*> const& fields,
                       Detector const& detector) {
  std::vector<std::optional<Extent>> within;
  for (Volume const& volume : detector.volumes) {
    Extent box = fields[within.size()] == field ? volume.solid.extent() : Extent::none();
    for (Daughter const& daughter : volume.daughters) {
      if (!within[daughter.volume]) continue;
      Extent own = *within[daughter.volume];
      if (daughter.solid) own.include(daughter.solid->extent());
      box.include(volume.row ? volume.solid.extent() : own.placed(daughter.transform));
    }
    within.push_back(box.thickness() >= 0 ? std::optional(box) : std::nullopt);
  }
  return within.back().value_or(detector.volumes.back().solid.extent()).padded();
}

MapFile sample(G4Field const& field, Extent const& box, double spacing, ContentHash& hash) {
  auto const cells = [&](double length) { return max(std::ceil(length / spacing), 1.0); };
  Vec3 const size = box.size();
  double const nodes = (cells(size.x) + 1) * (cells(size.y) + 1) * (cells(size.z) + 1);
  if (nodes > most_nodes) {
    throw std::invalid_argument(fmt::format(
        "a map of {} at {:g} cm has {:.3g} nodes, and the limit is {:g}; widen /fluence/field_map",
        class_of(field), spacing, nodes, most_nodes));
  }
  auto const axis = [&](char const* name, double low, double length) {
    auto const count = static_cast<std::size_t>(cells(length));
    MapColumn column{name, {}, {count + 1}};
    for (std::size_t i = 0; i <= count; ++i) column.values.push_back(low + length * i / count);
    return column;
  };
  MapColumn const xs = axis("x", box.low.x, size.x);
  MapColumn const ys = axis("y", box.low.y, size.y);
  MapColumn const zs = axis("z", box.low.z, size.z);
  std::vector const shape{xs.values.size(), ys.values.size(), zs.values.size()};
  MapFile map{
      class_of(field), {xs, ys, zs}, {{"Bx", {}, shape}, {"By", {}, shape}, {"Bz", {}, shape}}, {}};
  for (double const x : xs.values) {
    for (double const y : ys.values) {
      for (double const z : zs.values) {
        Vec3 const value = tesla_at(field, {x, y, z});
        hash.add(value);
        map.components[0].values.push_back(value.x);
        map.components[1].values.push_back(value.y);
        map.components[2].values.push_back(value.z);
      }
    }
  }
  return map;
}

UniformField uniform_of(G4Field const& field, ContentHash& hash) {
  Vec3 const value = tesla_at(field, {});
  if (!(norm(value) <= strongest_field)) {
    throw std::invalid_argument("a uniform field is over a million tesla; check its unit");
  }
  hash.add(value);
  return UniformField::of(value);
}

}  // namespace

bool has_custom_field_manager(G4LogicalVolume const& volume) {
  G4FieldManager const* const manager = field_manager_of(volume);
  return manager && typeid(*manager) != typeid(G4FieldManager);
}

G4Field const* field_in(G4LogicalVolume const& volume) {
  G4FieldManager const* const manager = field_manager_of(volume);
  return manager ? manager->GetDetectorField() : nullptr;
}

std::string class_of(G4Field const& field) {
  char const* const mangled = typeid(field).name();
  std::unique_ptr<char, void (*)(void*)> const name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

bool is_uniform(G4Field const& field) { return typeid(field) == typeid(G4UniformMagField); }

bool can_be_mapped(G4Field const& field) {
  return !field.DoesFieldChangeEnergy() && !field.IsGravityActive();
}

Field convert_fields(std::vector<G4Field const*> const& fields, Detector const& detector,
                     std::optional<double> spacing, ContentHash& hash) {
  Field whole;
  std::map<G4Field const*, std::uint32_t> indices{{nullptr, VolumeField::none}};
  for (G4Field const* const field : fields) {
    auto const [entry, is_new] = indices.try_emplace(field, whole.local_fields.size());
    if (is_new && is_uniform(*field)) {
      whole.local_fields.push_back({uniform_of(*field, hash)});
    } else if (is_new) {
      Extent const box = extent_of_field(field, fields, detector);
      MapGrid grid = whole.maps.add(sample(*field, box, spacing.value(), hash), 1, {});
      grid.tolerance = default_map_tolerance;
      whole.local_fields.push_back(grid.peak > 0 ? LocalField{{}, grid} : LocalField{});
    }
    whole.volumes.push_back({entry->second, entry->second});
    hash.add(entry->second);
  }
  if (whole.local_fields.empty()) return {};
  bool const everywhere =
      whole.local_fields.size() == 1 && std::ranges::count(fields, nullptr) == 0;
  return everywhere && !whole.local_fields[0].is_map() ? Field{whole.local_fields[0].uniform}
                                                       : whole;
}

}  // namespace fluence::geant4
