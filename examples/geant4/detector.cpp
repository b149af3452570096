#include "detector.hpp"

#include <G4AutoDelete.hh>
#include <G4GDMLParser.hh>
#include <G4GlobalMagFieldMessenger.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4ParticleTable.hh>
#include <G4SDManager.hh>
#include <G4VSensitiveDetector.hh>
#include <regex>
#include <stdexcept>
#include <xercesc/parsers/SAXParser.hpp>
#include <xercesc/sax/HandlerBase.hpp>
#include <xercesc/util/TransService.hpp>

#include "sensors.hpp"

namespace {

class Calorimeter : public G4VSensitiveDetector {
 public:
  Calorimeter() : G4VSensitiveDetector("calorimeter") { collectionName.insert("hits"); }

  void Initialize(G4HCofThisEvent* /*collections*/) override {
    sums_.assign(G4LogicalVolumeStore::GetInstance()->size(), VolumeHit{});
  }

  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    if (step->GetTrack()->GetDefinition() == photon_) return false;
    G4VPhysicalVolume const* const placement = step->GetPreStepPoint()->GetTouchable()->GetVolume();
    int const volume = placement->GetLogicalVolume()->GetInstanceID();
    VolumeHit& sum = sums_.at(volume);
    sum.volume = volume;
    sum.energy_deposit += step->GetTotalEnergyDeposit();
    if (step->GetTrack()->GetDefinition()->GetPDGCharge() != 0) {
      sum.track_length += step->GetStepLength();
    }
    return true;
  }

  void EndOfEvent(G4HCofThisEvent* collections) override {
    auto* const collection = new CalorimeterHits(GetName(), collectionName[0]);
    for (VolumeHit const& sum : sums_) {
      if (sum.energy_deposit != 0 || sum.track_length != 0) collection->hits.push_back(sum);
    }
    collections->AddHitsCollection(GetCollectionID(0), collection);
  }

 private:
  G4ParticleDefinition const* photon_ =
      G4ParticleTable::GetParticleTable()->FindParticle("opticalphoton");
  std::vector<VolumeHit> sums_;
};

/// Without validation, Geant4 reads broken XML as far as it can, and says nothing.
void check_well_formed(std::string const& file) try {
  xercesc::HandlerBase thrower;
  xercesc::SAXParser parser;
  parser.setErrorHandler(&thrower);
  parser.parse(file.c_str());
} catch (xercesc::SAXParseException const& fault) {
  xercesc::TranscodeToStr const cause(fault.getMessage(), "UTF-8");
  throw std::invalid_argument(file + ":" + std::to_string(fault.getLineNumber()) + ": " +
                              reinterpret_cast<char const*>(cause.str()));
}

G4VPhysicalVolume* read_world(std::string const& file) {
  G4GDMLParser parser;  // which starts Xerces
  check_well_formed(file);
  parser.Read(file, /*Validate=*/false);  // which would fetch the schema from the web
  G4VPhysicalVolume* const world = parser.GetWorldVolume();
  if (!world) throw std::invalid_argument(file + " has no <setup> that names a world");
  return world;
}

std::vector<G4LogicalVolume*> volumes_matching(std::string const& pattern) try {
  if (pattern.empty()) return {};
  std::regex const expression(pattern);
  std::vector<G4LogicalVolume*> volumes;
  for (G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
    if (std::regex_search(volume->GetName().c_str(), expression)) volumes.push_back(volume);
  }
  if (volumes.empty()) throw std::invalid_argument("--sensitive matches no volume's name");
  return volumes;
} catch (std::regex_error const& error) {
  throw std::invalid_argument(std::string("--sensitive is no regular expression: ") + error.what());
}

/// GDML has no place for it.
void set_birks_constant(double constant) {
  for (G4Material const* const material : *G4Material::GetMaterialTable()) {
    G4MaterialPropertiesTable const* const table = material->GetMaterialPropertiesTable();
    if (table && table->ConstPropertyExists(kSCINTILLATIONYIELD)) {
      material->GetIonisation()->SetBirksConstant(constant);
    }
  }
}

}  // namespace

Detector::Detector(Options const& options)
    : world_(read_world(options.geometry)),
      sensitive_(volumes_matching(options.sensitive)),
      field_(options.field) {
  if (options.optical) sensors_ = Sensors::volumes();
  if (options.birks > 0) set_birks_constant(options.birks);
}

void Detector::ConstructSDandField() {
  auto* const calorimeter = new Calorimeter;
  G4SDManager::GetSDMpointer()->AddNewDetector(calorimeter);
  for (G4LogicalVolume* volume : sensitive_) SetSensitiveDetector(volume, calorimeter);
  auto* const sensors = new Sensors;
  G4SDManager::GetSDMpointer()->AddNewDetector(sensors);
  for (G4LogicalVolume* volume : sensors_) SetSensitiveDetector(volume, sensors);
  if (field_.mag2() > 0) G4AutoDelete::Register(new G4GlobalMagFieldMessenger(field_));
}
