#include "geant4/detector_import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <G4Material.hh>
#include <G4MaterialCutsCouple.hh>
#include <G4RegionStore.hh>

#include "geant4/convert.hpp"
#include "geant4/fields.hpp"
#include "geant4/geometry_importer.hpp"
#include "geant4/navigation.hpp"
#include "geant4/volume_choice.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;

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

/// Imports the volumes in which tracks are offloaded, and those that bound them.
class ShowerGeometry : public GeometryImporter {
 public:
  ShowerGeometry(Options const& options, VolumeChoice& choice, Differences& differences,
                 ImportedDetector& imported)
      : GeometryImporter(imported), options_(options), choice_(choice), differences_(differences) {}

  std::vector<G4Field const*> const& fields() const { return fields_; }

 private:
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

  Geant4Volume describe(G4LogicalVolume& logical) override {
    return is_in_regions(logical) ? choice_.describe(logical)
                                  : Geant4Volume{&logical, logical.GetMaterial()};
  }

  bool needs(Geant4Volume const& mother, G4LogicalVolume const& daughter) override {
    return mother.offloaded || reaches_regions(daughter);
  }

  void leave_out(G4VPhysicalVolume const& placed, char const* cause,
                 Geant4Volume& mother) override {
    // Tracks in the mother could not tell where the daughter begins.
    mother.offloaded = mother.sensitive = false;
    differences_.add(fmt::format("Geant4 keeps these volumes and their mothers, as {}", cause),
                     placed.GetName());
  }

  void finish(Volume& volume, Geant4Volume const& g4) override {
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
    imported().problem.physics.regions.push_back(physics);
    imported().hash.add(*physics.list, physics.step_limit);
    imported().hash.add(g4.offloaded, g4.sensitive, g4.is_watched, volume.cuts.photon,
                        volume.cuts.electron);
    fields_.push_back(g4.offloaded ? field_in(*g4.logical) : nullptr);
  }

  std::uint32_t material_for(G4Material const& material) {
    std::vector<Material>& all = imported().problem.detector.materials;
    auto const [entry, is_new] = materials_.try_emplace(&material, all.size());
    if (is_new) all.push_back(convert_material(material, imported().hash));
    return entry->second;
  }

  Options const& options_;
  VolumeChoice& choice_;
  Differences& differences_;
  std::set<G4Region const*> regions_ = find_regions("regions", options_.regions);
  std::unordered_map<G4LogicalVolume const*, bool> reaches_regions_;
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
                                 Observers const& observers, ImportedLight const* light,
                                 Differences& differences) {
  PhysicsMatch physics(processes);
  ImportedDetector imported;
  VolumeChoice choice(options, processes, observers, light, physics, differences);
  ShowerGeometry importer(options, choice, differences, imported);
  try {
    importer.import_world();
  } catch (std::invalid_argument const& error) {
    differences.add(fmt::format("Geant4 keeps the world, as {}", error.what()),
                    imported.world->GetLogicalVolume()->GetName());
  }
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
