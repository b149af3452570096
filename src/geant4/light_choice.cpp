#include "geant4/light_choice.hpp"

#include <G4Material.hh>
#include <G4OpticalParameters.hh>
#include <G4Scintillation.hh>
#include <algorithm>

namespace fluence::geant4 {
namespace {

template <class Holder>
bool any_has_curve(std::vector<Holder> const& holders, char const* name) {
  return std::ranges::any_of(
      holders, [&](Holder const& holder) { return holder.properties.curves.contains(name); });
}

/// The processes and parameters that the device lacks.
std::vector<std::string> lacking_physics(LightProcesses const& processes) {
  std::vector<std::string> lacking = processes.lacking;
  G4OpticalParameters const& parameters = *G4OpticalParameters::Instance();
  G4Scintillation const* const scintillation = processes.any.scintillation;
  if (scintillation && scintillation->GetScintillationByParticleType()) {
    lacking.emplace_back("scintillation by particle type");
  }
  if ((scintillation && !parameters.GetScintStackPhotons()) ||
      (processes.any.cherenkov && !parameters.GetCerenkovStackPhotons())) {
    lacking.emplace_back("photons that are counted and not stacked");
  }
  bool const has_second_dye =
      std::ranges::any_of(*G4Material::GetMaterialTable(), [](G4Material const* material) {
        G4MaterialPropertiesTable const* const table = material->GetMaterialPropertiesTable();
        return table && table->GetProperty(kWLSABSLENGTH2);
      });
  if (has_second_dye && parameters.GetWLSTimeProfile() != parameters.GetWLS2TimeProfile()) {
    lacking.emplace_back("different time profiles in OpWLS and OpWLS2");
  }
  return lacking;
}

/// What would notice that photons are no longer Geant4's tracks.
std::vector<std::string> observers_of(ImportedLight const& light, LightProcesses const& processes) {
  transport::Detector const& detector = light.geometry.problem.detector;
  // A surface that transmits lets light into any material.
  bool const enters_all = any_has_curve(detector.surfaces, "TRANSMITTANCE");
  std::vector<G4LogicalVolume const*> lit;
  for (std::uint32_t i = 0; i < detector.volumes.size(); ++i) {
    if (enters_all || light.optics.is_transparent(i) || light.optics.emits(i)) {
      lit.push_back(light.geometry.volumes[i].logical);
    }
  }
  std::vector<std::string> found = find_photon_observers(lit);
  for (G4VProcess const* const process : processes.parallel_worlds) {
    found.push_back("the parallel world " + process->GetProcessName());
  }
  if (any_has_curve(detector.materials, "SCINTILLATIONCOMPONENT1") &&
      G4OpticalParameters::Instance()->GetScintTrackInfo()) {
    found.emplace_back("G4ScintillationTrackInformation");
  }
  return found;
}

/// Without the place and the remedy, which are for an input file.
std::string cause_of(InputError const& error) {
  std::string const text = error.what();
  std::size_t const start = text.find(": ") + 2;
  return text.substr(start, text.find("; ", start) - start);
}

}  // namespace

std::unique_ptr<ImportedLight const> choose_light(Options const& options,
                                                  Differences& differences) {
  if (options.light == Light::geant4 ||
      std::ranges::none_of(*G4Material::GetMaterialTable(),
                           [](G4Material const* one) { return has_optical_properties(*one); })) {
    return nullptr;
  }
  LightProcesses const processes;
  if (processes.emissions.empty()) return nullptr;

  std::vector<std::string> lacking = lacking_physics(processes);
  std::unique_ptr<ImportedLight const> light;
  try {
    if (lacking.empty()) light = std::make_unique<ImportedLight>(processes);
  } catch (InputError const& error) {
    lacking.push_back(cause_of(error));
  }
  for (std::string const& what : lacking) differences.add("Geant4 keeps the light", what);
  if (!light) return nullptr;

  bool const is_forced = options.light == Light::device;
  std::vector<std::string> const observers = observers_of(*light, processes);
  for (std::string const& who : observers) {
    differences.add(is_forced ? "With /fluence/light device, optical photons in flight miss"
                              : "Geant4 keeps the light, unless /fluence/light is device, as its "
                                "photons would miss",
                    who);
  }
  if (!is_forced && !observers.empty()) return nullptr;
  if (processes.photon_scintillation &&
      any_has_curve(light->geometry.problem.detector.materials, "SCINTILLATIONCOMPONENT1")) {
    differences.add(
        "A sensor that touches a scintillator misses the steps of photons that are made on its "
        "surface, and that Geant4 lets in",
        "/process/inactivate Scintillation opticalphoton ends them in both");
  }
  return light;
}

}  // namespace fluence::geant4
