#include "geant4/light_import.hpp"

#include <fmt/format.h>

#include <G4Cerenkov.hh>
#include <G4LogicalBorderSurface.hh>
#include <G4LogicalSkinSurface.hh>
#include <G4Material.hh>
#include <G4OpRayleigh.hh>
#include <G4OpticalParameters.hh>
#include <G4OpticalSurface.hh>
#include <G4Region.hh>
#include <G4Scintillation.hh>

#include "geant4/geometry_importer.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;

Location const in_geant4{"Geant4's detector"};

/// A spline becomes many straight pieces.
PropertyTable::Curve convert_curve(G4PhysicsVector const& source) {
  int const pieces = source.GetSpline() ? 16 : 1;
  PropertyTable::Curve curve{{}, {}, in_geant4};
  for (std::size_t i = 0; i < source.GetVectorLength(); ++i) {
    for (int piece = 1; i > 0 && piece < pieces; ++piece) {
      curve.energies.push_back(
          std::lerp(source.Energy(i - 1), source.Energy(i), 1.0 * piece / pieces));
      curve.values.push_back(max(source.Value(curve.energies.back()), 0.0));
    }
    curve.energies.push_back(source.Energy(i));
    curve.values.push_back(source[i]);
  }
  return curve;
}

/// Leaves out what Geant4's processes would not read: the keys that the application has made up,
/// and the yields by particle type.
PropertyTable convert_properties(G4MaterialPropertiesTable const* source) {
  PropertyTable table;
  if (!source) return table;
  auto const is_read = [](G4String const& name) { return !name.starts_with("ELECTRON"); };
  for (int i = 0; i < kNumberOfPropertyIndex; ++i) {
    G4String const& name = source->GetMaterialPropertyNames()[i];
    G4PhysicsVector const* const curve = source->GetProperty(i);
    if (curve && is_read(name)) table.curves[name] = convert_curve(*curve);
  }
  for (int i = 0; i < kNumberOfConstPropertyIndex; ++i) {
    G4String const& name = source->GetMaterialConstPropertyNames()[i];
    if (!source->ConstPropertyExists(i) || !is_read(name)) continue;
    table.constants[name] = {source->GetConstProperty(i), in_geant4};
  }
  return table;
}

void add_to_hash(PropertyTable const& table, ContentHash& hash) {
  for (auto const& [name, constant] : table.constants) hash.add(name, constant.value);
  for (auto const& [name, curve] : table.curves) {
    hash.add(name);
    for (std::size_t i = 0; i < curve.values.size(); ++i)
      hash.add(curve.energies[i], curve.values[i]);
  }
}

/// `names` are those of the first enumerators.
std::string name_of_enumerator(std::size_t value, std::vector<char const*> const& names) {
  return value < names.size() ? names[value] : fmt::format("number {}", value);
}

/// One that is not optical acts as bare, but hides any other.
OpticalSurface convert_surface(G4SurfaceProperty const* property) {
  auto const* const source = dynamic_cast<G4OpticalSurface const*>(property);
  if (!source) return {};
  return {
      source->GetName(),
      in_geant4,
      name_of_enumerator(source->GetModel(), {"glisur", "unified", "LUT", "DAVIS", "dichroic"}),
      name_of_enumerator(source->GetFinish(),
                         {"polished", "polishedfrontpainted", "polishedbackpainted", "ground",
                          "groundfrontpainted", "groundbackpainted"}),
      name_of_enumerator(source->GetType(), {"dielectric_metal", "dielectric_dielectric",
                                             "dielectric_LUT", "dielectric_LUTDAVIS",
                                             "dielectric_dichroic", "firsov", "x_ray", "coated"}),
      source->GetPolish(),
      source->GetSigmaAlpha(),
      convert_properties(source->GetMaterialPropertiesTable())};
}

class LightGeometry : public GeometryImporter {
 public:
  LightGeometry(LightProcesses const& processes, ImportedDetector& imported)
      : GeometryImporter(imported), processes_(processes) {}

  /// A placement that is replicated or parameterised, or whose mother has several forms, is several
  /// in the Detector.
  void import_borders() {
    constexpr std::size_t most_borders = 4'000'000;
    std::unordered_map<G4VPhysicalVolume const*, std::vector<BorderSurface::Placement>> places;
    places[imported().world].emplace_back();
    for (std::uint32_t mother = 0; mother < imported().volumes.size(); ++mother) {
      std::vector<Geant4Volume::Copy> const& daughters = imported().volumes[mother].daughters;
      for (std::uint32_t i = 0; i < daughters.size(); ++i) {
        places[daughters[i].placed].push_back({mother, i});
      }
    }
    for (auto const& [pair, border] : *G4LogicalBorderSurface::GetSurfaceTable()) {
      auto const& origins = places[pair.first];
      auto const& destinations = places[pair.second];
      if (detector_.borders.size() + origins.size() * destinations.size() > most_borders) {
        throw InputError(
            in_geant4,
            fmt::format("the border '{}' joins too many copies", border->GetName().c_str()),
            "use a skin surface");
      }
      for (BorderSurface::Placement const from : origins) {
        for (BorderSurface::Placement const to : destinations) {
          detector_.borders.push_back({from, to, surface_for(*border)});
          imported().hash.add(from.mother, from.daughter, to.mother, to.daughter,
                              detector_.borders.back().surface);
        }
      }
    }
  }

 private:
  Geant4Volume describe(G4LogicalVolume& logical) override {
    G4Material* const material = logical.GetMaterial();
    return {&logical, material, logical.GetRegion()->FindCouple(material)};
  }

  bool needs(Geant4Volume const& /*mother*/, G4LogicalVolume const& /*daughter*/) override {
    return true;
  }

  void leave_out(G4VPhysicalVolume const& placed, char const* cause,
                 Geant4Volume& /*mother*/) override {
    throw InputError(in_geant4, fmt::format("in '{}', {}", placed.GetName().c_str(), cause),
                     "see the manual");
  }

  void finish(Volume& volume, Geant4Volume const& g4) override {
    volume.material = material_for(g4.material);
    if (auto const* const skin = G4LogicalSkinSurface::GetSurface(g4.logical)) {
      volume.skin = surface_for(*skin);
    }
    imported().hash.add(volume.skin);
  }

  std::uint32_t material_for(G4Material const* source) {
    auto const [entry, is_new] = materials_.try_emplace(source, detector_.materials.size());
    if (!is_new) return entry->second;
    Material& material = detector_.materials.emplace_back();
    if (!source) return entry->second;
    material.name = source->GetName();
    material.properties = convert_properties(source->GetMaterialPropertiesTable());
    // The process derives the lengths of some materials that give none.
    G4PhysicsTable const* const lengths =
        processes_.rayleigh ? processes_.rayleigh->GetPhysicsTable() : nullptr;
    if (lengths && source->GetIndex() < lengths->size() && (*lengths)[source->GetIndex()]) {
      material.properties.curves.try_emplace("RAYLEIGH",
                                             convert_curve(*(*lengths)[source->GetIndex()]));
    }
    add_to_hash(material.properties, imported().hash);
    return entry->second;
  }

  std::uint32_t surface_for(G4LogicalSurface const& placed) {
    G4SurfaceProperty const* const source = placed.GetSurfaceProperty();
    auto const [entry, is_new] = surfaces_.try_emplace(source, detector_.surfaces.size());
    if (!is_new) return entry->second;
    OpticalSurface const& surface = detector_.surfaces.emplace_back(convert_surface(source));
    imported().hash.add(surface.model, surface.finish, surface.type, surface.polish,
                        surface.sigma_alpha);
    add_to_hash(surface.properties, imported().hash);
    return entry->second;
  }

  LightProcesses const& processes_;
  Detector& detector_ = imported().problem.detector;
  std::unordered_map<G4Material const*, std::uint32_t> materials_;
  std::unordered_map<G4SurfaceProperty const*, std::uint32_t> surfaces_;
};

OpticalOptions optical_options(LightProcesses const& processes, ContentHash& hash) {
  OpticalOptions options;
  options.cherenkov = processes.any.cherenkov != nullptr;
  options.scintillation = processes.any.scintillation != nullptr;
  options.rise_times = options.scintillation && processes.any.scintillation->GetFiniteRiseTime();
  options.fixed_shifter_delay = G4OpticalParameters::Instance()->GetWLSTimeProfile() == "delta";
  options.derives_rayleigh = false;
  options.deposits_scintillate = processes.photon_scintillation != nullptr;
  hash.add(options.cherenkov, options.scintillation, options.rise_times,
           options.fixed_shifter_delay, options.deposits_scintillate);
  auto const needs = [&](char const* property, G4VProcess const* process) {
    if (!process) hash.add(options.ignored.emplace_back(property));
  };
  needs("ABSLENGTH", processes.absorption);
  needs("RAYLEIGH", processes.rayleigh);
  needs("MIEHG", processes.mie);
  needs("WLSABSLENGTH", processes.shifter);
  needs("WLSABSLENGTH2", processes.second_shifter);
  return options;
}

}  // namespace

ImportedLight::ImportedLight(LightProcesses const& processes) {
  LightGeometry importer(processes, geometry);
  try {
    importer.import_world();
  } catch (std::invalid_argument const& error) {
    throw InputError(in_geant4, error.what(), "see the manual");
  }
  importer.import_borders();
  optics = Optics(geometry.problem.detector, optical_options(processes, geometry.hash));

  // Optics::step_limit is for Geant4's default number.
  constexpr double usual_photons = 100;
  G4Cerenkov const* const cherenkov = processes.any.cherenkov;
  int const photons = cherenkov ? cherenkov->GetMaxNumPhotonsPerStep() : 0;
  for (std::uint32_t i = 0; i < geometry.volumes.size(); ++i) {
    std::vector<Geant4Volume::Copy> const& daughters = geometry.volumes[i].daughters;
    for (std::uint32_t j = 0; j < daughters.size(); ++j) {
      auto const [placed, number] = daughters[j];
      daughters_[{i, placed, placed->IsReplicated() ? number : 0}] = j;
    }
    if (!optics.emits(i)) continue;
    step_limits[geometry.volumes[i].material] =
        photons > 0 ? optics.step_limit(i) * photons / usual_photons : infinity;
  }
}

offload::Level ImportedLight::level_of(std::uint32_t mother, G4VPhysicalVolume const& placed,
                                       int number) const {
  Volume const& volume = geometry.problem.detector.volumes[mother];
  if (volume.row) return {volume.daughters[0].volume, 0, static_cast<std::uint32_t>(number)};
  std::uint32_t const daughter =
      daughters_.at({mother, &placed, placed.IsReplicated() ? number : 0});
  return {volume.daughters[daughter].volume, daughter};
}

bool has_optical_properties(G4Material const& material) {
  G4MaterialPropertiesTable const* const table = material.GetMaterialPropertiesTable();
  return table && (table->GetProperty(kRINDEX) || table->GetProperty(kSCINTILLATIONCOMPONENT1));
}

}  // namespace fluence::geant4
