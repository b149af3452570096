#include "geant4/geometry_importer.hpp"

#include <fmt/format.h>

#include <G4VSolid.hh>

#include "geant4/convert.hpp"
#include "geant4/navigation.hpp"
#include "transport/gdml/slices.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;

/// The limit for one replica or parameterisation. Replicas that form a Row are exempt, as only one
/// is stored.
constexpr int most_copies = 1'000'000;

Transform transform_of(G4VPhysicalVolume& placed) {
  return to_transform(G4AffineTransform(placed.GetRotation(), placed.GetTranslation()));
}

gdml::Slicing slicing_of(G4VPhysicalVolume const& replica) {
  EAxis axis = kUndefined;
  int count = 0;
  double width = 0;
  double offset = 0;
  bool consuming = false;
  replica.GetReplicationData(axis, count, width, offset, consuming);
  constexpr std::array axes{kXAxis, kYAxis, kZAxis, kRho, kPhi};  // as SliceAxis
  auto const found = std::ranges::find(axes, axis);
  require(found != axes.end(), "Fluence has no replicas along its axis");
  double const unit = axis == kPhi ? 1 : CLHEP::cm;
  return {static_cast<gdml::SliceAxis>(found - axes.begin()), static_cast<std::uint32_t>(count),
          width / unit, offset / unit};
}

}  // namespace

void GeometryImporter::import_world() {
  imported_.world = tracking_navigator().GetWorldVolume();
  G4LogicalVolume& world = *imported_.world->GetLogicalVolume();
  volume_for(world, shape_of(world));
}

Shape GeometryImporter::shape_of(G4LogicalVolume const& logical, bool varies) {
  G4VSolid const& solid = *logical.GetSolid();
  try {
    return varies ? solids_.of_current_dimensions(solid) : solids_.of(solid);
  } catch (std::invalid_argument const& error) {
    throw std::invalid_argument(fmt::format(
        "{} ({} '{}')", error.what(), solid.GetEntityType().c_str(), solid.GetName().c_str()));
  }
}

/// The index of the Volume for `logical`, which is converted on first use. A logical volume gives
/// one Volume for each of its materials and, if it holds replicas, for each of its shapes.
std::uint32_t GeometryImporter::volume_for(G4LogicalVolume& logical, Shape const& shape) {
  bool const sliced = logical.GetNoDaughters() > 0 && logical.GetDaughter(0)->IsReplicated();
  std::tuple const key{&logical, logical.GetMaterial(), sliced ? &shape.solid.body() : nullptr};
  if (auto const known = volumes_.find(key); known != volumes_.end()) return known->second;

  Draft draft;
  draft.g4 = describe(logical);
  draft.volume.name = logical.GetName();
  draft.volume.where = {"Geant4's geometry"};
  draft.volume.solid = shape.solid;
  for (std::size_t i = 0; i < logical.GetNoDaughters(); ++i) {
    G4VPhysicalVolume& placed = *logical.GetDaughter(i);
    if (!needs(draft.g4, *placed.GetLogicalVolume())) continue;
    try {
      place(placed, shape, draft);
    } catch (std::invalid_argument const& error) {
      leave_out(placed, error.what(), draft.g4);
    }
  }
  finish(draft.volume, draft.g4);
  imported_.hash.add(&logical, draft.volume.material, draft.volume.daughters.size());
  imported_.volumes.push_back(std::move(draft.g4));
  imported_.problem.detector.volumes.push_back(std::move(draft.volume));
  return volumes_[key] = imported_.volumes.size() - 1;
}

void GeometryImporter::place(G4VPhysicalVolume& placed, Shape const& mother, Draft& draft) {
  require(placed.VolumeType() != kExternal, "Fluence has no external navigation");
  if (placed.IsParameterised()) {
    place_parameterised(placed, draft);
  } else if (placed.IsReplicated()) {
    place_replicas(placed, mother, draft);
  } else {
    add_daughter(placed, placed.GetCopyNo(), transform_of(placed),
                 shape_of(*placed.GetLogicalVolume()), draft);
  }
}

void GeometryImporter::place_parameterised(G4VPhysicalVolume& placed, Draft& draft) {
  require(!placed.GetParameterisation()->IsNested(), "Fluence has no nested parameterisations");
  require(placed.GetMultiplicity() <= most_copies, "they have over a million copies");
  for (int copy = 0; copy < placed.GetMultiplicity(); ++copy) {
    select_copy(placed, copy);
    add_daughter(placed, copy, transform_of(placed), shape_of(*placed.GetLogicalVolume(), true),
                 draft);
  }
}

void GeometryImporter::place_replicas(G4VPhysicalVolume& placed, Shape const& mother,
                                      Draft& draft) {
  gdml::Slicing const slicing = slicing_of(placed);
  imported_.hash.add(slicing.axis, slicing.count, slicing.width, slicing.offset);
  gdml::Slices const slices = gdml::replicate(slicing, mother);
  int const copies = slices.row ? 1 : static_cast<int>(slicing.count);
  require(copies <= most_copies, "they have over a million copies");
  for (int copy = 0; copy < copies; ++copy) {
    if (std::optional const slice = slices.make(copy)) {
      add_daughter(placed, copy, slice->transform, slice->shape, draft);
    }
  }
  draft.volume.row = slices.row;
}

void GeometryImporter::add_daughter(G4VPhysicalVolume& placed, int copy, Transform const& transform,
                                    Shape const& shape, Draft& mother) {
  Daughter daughter{volume_for(*placed.GetLogicalVolume(), shape), transform, copy};
  if (&shape.solid.body() != &imported_.problem.detector.volumes[daughter.volume].solid.body()) {
    daughter.solid = shape.solid;
  }
  imported_.hash.add(daughter.volume, transform, shape.solid.extent());
  mother.volume.daughters.push_back(std::move(daughter));
  mother.g4.daughters.push_back({&placed, copy});
}

}  // namespace fluence::geant4
