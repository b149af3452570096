#include "geant4/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <G4Material.hh>
#include <G4MaterialCutsCouple.hh>
#include <G4RegionStore.hh>
#include <G4VSolid.hh>

#include "geant4/convert.hpp"
#include "geant4/fields.hpp"
#include "geant4/navigation.hpp"
#include "geant4/shapes.hpp"
#include "transport/gdml/slices.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;

/// Of one replica or parameterisation, unless they make a row.
constexpr int most_copies = 1'000'000;

std::set<G4Region const*> find_regions(std::vector<std::string> const& names) {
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
        fmt::format("/fluence/regions: there is no region '{}'; {}", name,
                    suggest(name, known, fmt::format("use {}", fmt::join(known, ", ")))));
  }
  return chosen;
}

Material convert_material(G4Material const& source, Digest& digest) {
  MaterialRecipe recipe{source.GetName(), source.GetDensity() / (CLHEP::g / CLHEP::cm3), {}};
  for (int i = 0; i < static_cast<int>(source.GetNumberOfElements()); ++i) {
    G4Element const& element = *source.GetElement(i);
    Constituent const part{element.GetZasInt(), element.GetA() / (CLHEP::g / CLHEP::mole),
                           source.GetFractionVector()[i]};
    recipe.constituents.push_back(part);
    digest.add(part.z, part.molar_mass, part.mass_fraction);
  }
  Material material = make_material(recipe);
  G4IonisParamMat const& ions = *source.GetIonisation();
  material.mean_excitation = ions.GetMeanExcitationEnergy();
  material.density_effect = {ions.GetCdensity(), ions.GetX0density(), ions.GetX1density(),
                             ions.GetAdensity(), ions.GetMdensity(),  ions.GetD0density()};
  digest.add(material.density, material.mean_excitation, ions.GetCdensity(), ions.GetAdensity());
  return material;
}

bool has_known_elements(G4Material const& material) {
  return std::ranges::all_of(*material.GetElementVector(), [](G4Element const* element) {
    return element->GetZasInt() <= max_atomic_number;
  });
}

bool can_shine(G4Material const& material) {
  G4MaterialPropertiesTable const* const table = material.GetMaterialPropertiesTable();
  return table && (table->GetProperty(kRINDEX) || table->GetProperty(kSCINTILLATIONCOMPONENT1));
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

/// Walks down from the world. Daughters are finished first, as a Detector needs.
class Surveyor {
 public:
  Surveyor(Options const& options, bool makes_light, Notes& notes, Survey& survey)
      : options_(options), makes_light_(makes_light), notes_(notes), survey_(survey) {}

  void walk() {
    G4LogicalVolume& world = *survey_.world->GetLogicalVolume();
    try {
      volume_for(world, shape_of(world));
    } catch (std::invalid_argument const& error) {
      notes_.add(fmt::format("Geant4 keeps the world, as {}", error.what()), world.GetName());
    }
  }

  std::vector<G4Field const*> const& fields() const { return fields_; }

 private:
  struct Draft {
    Volume volume;
    Origin origin;
  };

  bool is_chosen(G4LogicalVolume const& logical) const {
    return regions_.contains(logical.GetRegion());
  }

  bool holds_chosen(G4LogicalVolume const& logical) {
    auto const known = holds_chosen_.find(&logical);
    if (known != holds_chosen_.end()) return known->second;
    bool holds = is_chosen(logical);
    for (std::size_t i = 0; !holds && i < logical.GetNoDaughters(); ++i) {
      holds = holds_chosen(*logical.GetDaughter(i)->GetLogicalVolume());
    }
    return holds_chosen_[&logical] = holds;
  }

  /// Why Geant4 must keep a volume, or nothing.
  std::string obstacle_in(Origin const& origin) const {
    if (!origin.couple) return "without a material";
    if (!has_known_elements(*origin.material)) return "with elements beyond californium";
    if (makes_light_ && can_shine(*origin.material)) return "that make optical photons";
    if (origin.logical->GetFastSimulationManager()) return "with fast simulation";
    G4Field const* const field = field_in(*origin.logical);
    if (!field || is_uniform(*field)) return {};
    if (!can_be_mapped(*field)) return fmt::format("in the field {}", class_of(*field));
    if (options_.field_map) return {};
    return fmt::format("in the field {}, which /fluence/field_map can sample", class_of(*field));
  }

  Origin origin_of(G4LogicalVolume& logical) {
    Origin origin{&logical, logical.GetMaterial()};
    if (!is_chosen(logical)) return origin;
    G4Region& region = *logical.GetRegion();
    origin.couple = region.FindCouple(origin.material);
    std::string const obstacle = obstacle_in(origin);
    if (!obstacle.empty()) {
      notes_.add("Geant4 keeps the volumes " + obstacle, logical.GetName());
      return origin;
    }
    origin.offloaded = true;
    origin.sensitive = logical.GetSensitiveDetector() != nullptr;
    if (logical.GetUserLimits()) {
      notes_.add("Offloaded tracks ignore the user limits of", logical.GetName());
    }
    if (has_custom_field_manager(logical)) {
      notes_.add("Offloaded tracks skip the field manager's ConfigureForTrack in",
                 logical.GetName());
    }
    if (region.GetRegionalSteppingAction()) {
      notes_.add("Offloaded tracks skip the stepping action of", region.GetName());
    }
    return origin;
  }

  Shape shape_of(G4LogicalVolume const& logical, bool varies = false) {
    G4VSolid const& solid = *logical.GetSolid();
    try {
      return varies ? shapes_.as_it_stands(solid) : shapes_.of(solid);
    } catch (std::invalid_argument const& error) {
      throw std::invalid_argument(fmt::format(
          "{} ({} '{}')", error.what(), solid.GetEntityType().c_str(), solid.GetName().c_str()));
    }
  }

  /// A logical volume has an entry for each of its materials, and if it is sliced, each shape.
  std::uint32_t volume_for(G4LogicalVolume& logical, Shape const& shape) {
    bool const sliced = logical.GetNoDaughters() > 0 && logical.GetDaughter(0)->IsReplicated();
    std::tuple const key{&logical, logical.GetMaterial(), sliced ? &shape.solid.body() : nullptr};
    if (auto const known = volumes_.find(key); known != volumes_.end()) return known->second;

    Draft draft{{}, origin_of(logical)};
    draft.volume.name = logical.GetName();
    draft.volume.where = {"Geant4's geometry"};
    draft.volume.solid = shape.solid;
    for (std::size_t i = 0; i < logical.GetNoDaughters(); ++i) {
      G4VPhysicalVolume& placed = *logical.GetDaughter(i);
      if (!draft.origin.offloaded && !holds_chosen(*placed.GetLogicalVolume())) continue;
      try {
        place(placed, shape, draft);
      } catch (std::invalid_argument const& error) {
        // Tracks in the mother could not tell where the daughter begins.
        draft.origin.offloaded = draft.origin.sensitive = false;
        notes_.add(fmt::format("Geant4 keeps these volumes and their mothers, as {}", error.what()),
                   placed.GetName());
      }
    }
    return volumes_[key] = finish(std::move(draft.volume), std::move(draft.origin));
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
    survey_.digest.add(slicing.axis, slicing.count, slicing.width, slicing.offset);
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
    if (&shape.solid.body() != &survey_.problem.detector.volumes[daughter.volume].solid.body()) {
      daughter.solid = shape.solid;
    }
    survey_.digest.add(daughter.volume, transform, shape.solid.extent());
    mother.volume.daughters.push_back(std::move(daughter));
    mother.origin.daughters.push_back({&placed, copy});
  }

  std::uint32_t finish(Volume volume, Origin origin) {
    // No track steps in the other volumes, so they all share the first material.
    volume.material = origin.offloaded ? material_for(*origin.material) : 0;
    if (origin.offloaded) {
      G4ProductionCuts const& cuts = *origin.couple->GetProductionCuts();
      volume.cuts = {to_cm(cuts.GetProductionCut(idxG4GammaCut)),
                     to_cm(cuts.GetProductionCut(idxG4ElectronCut)),
                     to_cm(cuts.GetProductionCut(idxG4PositronCut))};
    }
    survey_.digest.add(origin.logical, origin.offloaded, origin.sensitive, volume.material,
                       volume.cuts.photon, volume.cuts.electron, volume.daughters.size());
    fields_.push_back(origin.offloaded ? field_in(*origin.logical) : nullptr);
    survey_.origins.push_back(std::move(origin));
    survey_.problem.detector.volumes.push_back(std::move(volume));
    return survey_.origins.size() - 1;
  }

  std::uint32_t material_for(G4Material const& material) {
    std::vector<Material>& all = survey_.problem.detector.materials;
    auto const [entry, is_new] = materials_.try_emplace(&material, all.size());
    if (is_new) all.push_back(convert_material(material, survey_.digest));
    return entry->second;
  }

  Options const& options_;
  bool makes_light_;
  Notes& notes_;
  Survey& survey_;
  std::set<G4Region const*> regions_ = find_regions(options_.regions);
  Shapes shapes_{survey_.digest};
  std::unordered_map<G4LogicalVolume const*, bool> holds_chosen_;
  std::map<std::tuple<G4LogicalVolume*, G4Material*, Solid::Body const*>, std::uint32_t> volumes_;
  std::unordered_map<G4Material const*, std::uint32_t> materials_;
  std::vector<G4Field const*> fields_;
};

}  // namespace

Survey take_survey(Options const& options, Notes& notes) {
  ListedPhysics const physics = audit_physics(notes);
  Survey survey;
  survey.world = tracking_navigator().GetWorldVolume();
  Surveyor surveyor(options, physics.makes_light, notes, survey);
  surveyor.walk();
  if (std::ranges::none_of(survey.origins, &Origin::offloaded)) return {};

  Problem& problem = survey.problem;
  problem.msc = physics.msc;
  problem.rayleigh = physics.rayleigh;
  problem.field =
      convert_fields(surveyor.fields(), problem.detector, options.field_map, survey.digest);
  survey.digest.add(physics.msc, physics.rayleigh);
  return survey;
}

}  // namespace fluence::geant4
