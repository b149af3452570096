#include "physics.hpp"

#include <G4BuilderType.hh>
#include <G4ComptonScattering.hh>
#include <G4DecayPhysics.hh>
#include <G4Electron.hh>
#include <G4EmBuilder.hh>
#include <G4EmExtraPhysics.hh>
#include <G4EmParameters.hh>
#include <G4Gamma.hh>
#include <G4GammaConversion.hh>
#include <G4GenericIon.hh>
#include <G4HadronElasticPhysics.hh>
#include <G4HadronPhysicsFTFP_BERT.hh>
#include <G4IonPhysics.hh>
#include <G4LivermorePhotoElectricModel.hh>
#include <G4NeutronTrackingCut.hh>
#include <G4PhotoElectricEffect.hh>
#include <G4Positron.hh>
#include <G4StoppingPhysics.hh>
#include <G4SystemOfUnits.hh>
#include <G4eBremsstrahlung.hh>
#include <G4eIonisation.hh>
#include <G4eMultipleScattering.hh>
#include <G4eplusAnnihilation.hh>
#include <G4hMultipleScattering.hh>
#include <G4ionIonisation.hh>

namespace {

/// Beside G4EmStandardPhysics it lacks Rayleigh and single Coulomb scattering, and has Urban's
/// multiple scattering at all energies and the universal model of fluctuations.
class MatchedEmPhysics : public G4VPhysicsConstructor {
 public:
  MatchedEmPhysics() : G4VPhysicsConstructor("MatchedEm", bElectromagnetic) {
    G4EmParameters::Instance()->SetFluctuationType(fUniversalFluctuation);
  }

  void ConstructParticle() override { G4EmBuilder::ConstructMinimalEmSet(); }

  void ConstructProcess() override {
    G4EmBuilder::PrepareEMPhysics();
    auto* const photoelectric = new G4PhotoElectricEffect;
    photoelectric->SetEmModel(new G4LivermorePhotoElectricModel);
    RegisterProcess(photoelectric, G4Gamma::Definition());
    RegisterProcess(new G4ComptonScattering, G4Gamma::Definition());
    RegisterProcess(new G4GammaConversion, G4Gamma::Definition());

    add_charged_processes(G4Electron::Definition());
    add_charged_processes(G4Positron::Definition());
    RegisterProcess(new G4eplusAnnihilation, G4Positron::Definition());

    auto* const ion_scattering = new G4hMultipleScattering("ionmsc");
    RegisterProcess(ion_scattering, G4GenericIon::Definition());
    RegisterProcess(new G4ionIonisation, G4GenericIon::Definition());
    G4EmBuilder::ConstructCharged(ion_scattering, nullptr);  // muons, hadrons and light ions
  }

 private:
  void add_charged_processes(G4ParticleDefinition* particle) {
    RegisterProcess(new G4eMultipleScattering, particle);
    RegisterProcess(new G4eIonisation, particle);
    RegisterProcess(new G4eBremsstrahlung, particle);
  }
};

}  // namespace

MatchedPhysicsList::MatchedPhysicsList() {
  defaultCutValue = 0.7 * mm;
  RegisterPhysics(new MatchedEmPhysics);
  auto* const nuclear = new G4EmExtraPhysics(0);  // of which the muons' reactions remain
  nuclear->GammaNuclear(false);
  nuclear->ElectroNuclear(false);
  RegisterPhysics(nuclear);
  RegisterPhysics(new G4DecayPhysics(0));
  RegisterPhysics(new G4HadronElasticPhysics(0));
  RegisterPhysics(new G4HadronPhysicsFTFP_BERT(0));
  RegisterPhysics(new G4StoppingPhysics(0));
  RegisterPhysics(new G4IonPhysics(0));
  RegisterPhysics(new G4NeutronTrackingCut(0));
}
