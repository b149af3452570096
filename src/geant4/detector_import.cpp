#include "geant4/detector_import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <G4Material.hh>
#include <G4MaterialCutsCouple.hh>
#include <G4RegionStore.hh>
#include <G4VSolid.hh>

#include "geant4/convert.hpp"
#include "geant4/fields.hpp"
#include "geant4/navigation.hpp"
#include "geant4/solid_converter.hpp"
#include "geant4/volume_choice.hpp"
#include "transport/gdml/slices.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;

/// The limit for one replica or parameterisation. Replicas that form a Row are exempt, as only one
/// is stored.
constexpr int most_copies = 1'000'000;

Material convert_material(G4Material const& source, ContentHash& hash) {
  MaterialRecipe recipe{source.GetName(), source.GetDensity() / (CLHEP::g / CLHEP::cm3), {}};
  for (int i = 0; i < static_cast<int>(source.GetNumberOfElements()); ++i) {
    G4Element const& element = *source.GetElement(i);
    Constituent const part{element.GetZasInt(), element.GetA() / (CLHEP::g / CLHEP::mole),
                           source.GetFractionVector()[i]};
    recipe.constituents.push_back(part);
    hash.add(part.z, part.molar_mass, part.mass_fraction);
  }
  Material material = make_material(recipe);
  G4IonisParamMat const& ions = *source.GetIonisation();
  material.mean_excitation = ions.GetMeanExcitationEnergy();
  material.density_effect = {ions.GetCdensity(), ions.GetX0density(), ions.GetX1density(),
                             ions.GetAdensity(), ions.GetMdensity(),  ions.GetD0density()};
  hash.add(material.density, material.mean_excitation, ions.GetCdensity(), ions.GetAdensity());
  return material;
}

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

/// Converts the tree of volumes, from the world down. Daughters are stored before their mothers, as
/// a Detector requires.
class GeometryImporter {
 public:
  GeometryImporter(Options const& options, VolumeChoice& choice, Differences& differences,
                   ImportedDetector& imported)
      : options_(options), choice_(choice), differences_(differences), imported_(imported) {}

  void import_world() {
    G4LogicalVolume& world = *imported_.world->GetLogicalVolume();
    try {
      volume_for(world, shape_of(world));
    } catch (std::invalid_argument const& error) {
      differences_.add(fmt::format("Geant4 keeps the world, as {}", error.what()), world.GetName());
    }
  }

  std::vector<G4Field const*> const& fields() const { return fields_; }

 private:
  struct Draft {
    Volume volume;
    Geant4Volume g4;
  };

  bool is_in_regions(G4LogicalVolume const& logical) const {
    return regions_.contains(logical.GetRegion());
  }

  bool reaches_regions(G4LogicalVolume const& logical) {
    auto const known = reaches_regions_.find(&logical);
    if (known != reaches_regions_.end()) return known->second;
    bool reaches = is_in_regions(logical);
    for (std::size_t i = 0; !reaches && i < logical.GetNoDaughters(); ++i) {
      reaches = reaches_regions(*logical.GetDaughter(i)->GetLogicalVolume());
    }
    return reaches_regions_[&logical] = reaches;
  }

  Shape shape_of(G4LogicalVolume const& logical, bool varies = false) {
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
  std::uint32_t volume_for(G4LogicalVolume& logical, Shape const& shape) {
    bool const sliced = logical.GetNoDaughters() > 0 && logical.GetDaughter(0)->IsReplicated();
    std::tuple const key{&logical, logical.GetMaterial(), sliced ? &shape.solid.body() : nullptr};
    if (auto const known = volumes_.find(key); known != volumes_.end()) return known->second;

    Draft draft{{},
                is_in_regions(logical) ? choice_.describe(logical)
                                       : Geant4Volume{&logical, logical.GetMaterial()}};
    draft.volume.name = logical.GetName();
    draft.volume.where = {"Geant4's geometry"};
    draft.volume.solid = shape.solid;
    for (std::size_t i = 0; i < logical.GetNoDaughters(); ++i) {
      G4VPhysicalVolume& placed = *logical.GetDaughter(i);
      if (!draft.g4.offloaded && !reaches_regions(*placed.GetLogicalVolume())) continue;
      try {
        place(placed, shape, draft);
      } catch (std::invalid_argument const& error) {
        // Tracks in the mother could not tell where the daughter begins.
        draft.g4.offloaded = draft.g4.sensitive = false;
        differences_.add(
            fmt::format("Geant4 keeps these volumes and their mothers, as {}", error.what()),
            placed.GetName());
      }
    }
    return volumes_[key] = finish(std::move(draft.volume), std::move(draft.g4));
  }

  void place(G4VPhysicalVolume& placed, Shape const& mother, Draft& draft) {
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

  void place_parameterised(G4VPhysicalVolume& placed, Draft& draft) {
    require(!placed.GetParameterisation()->IsNested(), "Fluence has no nested parameterisations");
    require(placed.GetMultiplicity() <= most_copies, "they have over a million copies");
    for (int copy = 0; copy < placed.GetMultiplicity(); ++copy) {
      select_copy(placed, copy);
      add_daughter(placed, copy, transform_of(placed), shape_of(*placed.GetLogicalVolume(), true),
                   draft);
    }
  }

  void place_replicas(G4VPhysicalVolume& placed, Shape const& mother, Draft& draft) {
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

  void add_daughter(G4VPhysicalVolume& placed, int copy, Transform const& transform,
                    Shape const& shape, Draft& mother) {
    Daughter daughter{volume_for(*placed.GetLogicalVolume(), shape), transform, copy};
    if (&shape.solid.body() != &imported_.problem.detector.volumes[daughter.volume].solid.body()) {
      daughter.solid = shape.solid;
    }
    imported_.hash.add(daughter.volume, transform, shape.solid.extent());
    mother.volume.daughters.push_back(std::move(daughter));
    mother.g4.daughters.push_back({&placed, copy});
  }

  std::uint32_t finish(Volume volume, Geant4Volume g4) {
    // No track steps in the other volumes, so they all share the first material.
    volume.material = g4.offloaded ? material_for(*g4.material) : 0;
    if (g4.offloaded) {
      G4ProductionCuts const& cuts = *g4.couple->GetProductionCuts();
      volume.cuts = {to_cm(cuts.GetProductionCut(idxG4GammaCut)),
                     to_cm(cuts.GetProductionCut(idxG4ElectronCut)),
                     to_cm(cuts.GetProductionCut(idxG4PositronCut))};
    }
    RegionPhysics const physics{g4.offloaded ? g4.list : PhysicsList::fast,
                                choice_.step_limit_in(g4)};
    imported_.problem.physics.regions.push_back(physics);
    imported_.hash.add(*physics.list, physics.step_limit);
    imported_.hash.add(g4.logical, g4.offloaded, g4.sensitive, g4.is_watched, volume.material,
                       volume.cuts.photon, volume.cuts.electron, volume.daughters.size());
    fields_.push_back(g4.offloaded ? field_in(*g4.logical) : nullptr);
    imported_.volumes.push_back(std::move(g4));
    imported_.problem.detector.volumes.push_back(std::move(volume));
    return imported_.volumes.size() - 1;
  }

  std::uint32_t material_for(G4Material const& material) {
    std::vector<Material>& all = imported_.problem.detector.materials;
    auto const [entry, is_new] = materials_.try_emplace(&material, all.size());
    if (is_new) all.push_back(convert_material(material, imported_.hash));
    return entry->second;
  }

  Options const& options_;
  VolumeChoice& choice_;
  Differences& differences_;
  ImportedDetector& imported_;
  std::set<G4Region const*> regions_ = find_regions("regions", options_.regions);
  SolidConverter solids_{imported_.hash};
  std::unordered_map<G4LogicalVolume const*, bool> reaches_regions_;
  std::map<std::tuple<G4LogicalVolume*, G4Material*, Solid::Body const*>, std::uint32_t> volumes_;
  std::unordered_map<G4Material const*, std::uint32_t> materials_;
  std::vector<G4Field const*> fields_;
};

}  // namespace

std::set<G4Region const*> find_regions(std::string const& setting,
                                       std::vector<std::string> const& names) {
  G4RegionStore const& store = *G4RegionStore::GetInstance();
  std::vector<std::string> known;
  std::set<G4Region const*> chosen;
  for (G4Region const* region : store) {
    known.push_back(region->GetName());
    if (names.empty() || std::ranges::count(names, known.back()) > 0) chosen.insert(region);
  }
  for (std::string const& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw std::invalid_argument(
        fmt::format("/fluence/{}: there is no region '{}'; {}", setting, name,
                    suggest(name, known, fmt::format("use {}", fmt::join(known, ", ")))));
  }
  return chosen;
}

ImportedDetector import_detector(Options const& options, ListedProcesses const& processes,
                                 Observers const& observers, Differences& differences) {
  PhysicsMatch physics(processes);
  ImportedDetector imported;
  imported.world = tracking_navigator().GetWorldVolume();
  VolumeChoice choice(options, processes, observers, physics, differences);
  GeometryImporter importer(options, choice, differences, imported);
  importer.import_world();
  if (std::ranges::none_of(imported.volumes, &Geant4Volume::offloaded)) return {};

  Problem& problem = imported.problem;
  problem.msc = physics.has_scattering();
  problem.physics.rayleigh = physics.has_rayleigh();
  problem.field =
      convert_fields(importer.fields(), problem.detector, options.field_map, imported.hash);
  imported.hash.add(problem.msc, physics.has_rayleigh());
  return imported;
}

}  // namespace fluence::geant4
