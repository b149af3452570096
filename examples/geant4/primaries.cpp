#include "primaries.hpp"

#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/ReaderAscii.h>

#include <G4IonTable.hh>
#include <G4ParticleTable.hh>
#include <G4PhysicalConstants.hh>
#include <G4SystemOfUnits.hh>
#include <fstream>
#include <stdexcept>

namespace {

Shot checked(Shot shot, G4VSolid const& world, std::string const& source) {
  auto const require = [&](bool holds, char const* fault) {
    if (!holds) throw std::invalid_argument(source + ": " + fault);
  };
  require(shot.particle && !shot.particle->IsShortLived(), "Geant4 tracks no such particle");
  require(shot.energy > 0 && shot.energy <= 100 * TeV, "the energy must be above 0, up to 100 TeV");
  require(std::isnormal(shot.direction.mag2()), "the direction must have a length");
  require(std::isfinite(shot.position.mag2()) && world.Inside(shot.position) == kInside,
          "the position must be inside the world");
  shot.direction = shot.direction.unit();
  return shot;
}

std::vector<Primaries> fire_gun(Options const& options, G4VSolid const& world) {
  Shot shot = checked({G4ParticleTable::GetParticleTable()->FindParticle(options.particle),
                       options.energy, options.direction, options.position},
                      world, "the gun of " + options.particle);
  std::vector<Primaries> events;
  for (int const count : options.primaries) {
    shot.count = count;
    events.push_back({shot});
  }
  return events;
}

/// The event must be in Geant4's units.
Shot shot_of(HepMC3::GenParticle const& given, HepMC3::GenEvent const& event) {
  constexpr int first_nucleus = 1'000'000'000;
  G4ParticleDefinition const* const particle =
      given.pid() > first_nucleus ? G4IonTable::GetIonTable()->GetIon(given.pid())
                                  : G4ParticleTable::GetParticleTable()->FindParticle(given.pid());
  double const mass = particle ? particle->GetPDGMass() : 0;
  G4ThreeVector const p(given.momentum().x(), given.momentum().y(), given.momentum().z());
  auto const vertex = given.production_vertex();
  HepMC3::FourVector const at = vertex ? vertex->position() : event.event_pos();
  return {particle, p.mag2() / (std::hypot(p.mag(), mass) + mass), p,
          G4ThreeVector(at.x(), at.y(), at.z()), at.t() / c_light};
}

std::vector<Primaries> read_hepmc(std::string const& file, G4VSolid const& world) {
  std::ifstream stream(file);
  HepMC3::ReaderAscii reader(stream);
  std::vector<Primaries> events;
  while (true) {
    std::string const where = file + ", event " + std::to_string(events.size() + 1);
    HepMC3::GenEvent event;
    if (!reader.read_event(event)) throw std::invalid_argument(where + ": not valid HepMC3 text");
    if (reader.failed() && event.particles().empty()) break;
    event.set_units(HepMC3::Units::MEV, HepMC3::Units::MM);
    Primaries& primaries = events.emplace_back();
    for (auto const& given : event.particles()) {
      if (given->status() != 1) continue;  // it decayed in the generator
      primaries.push_back(checked(shot_of(*given, event), world,
                                  where + ", PDG code " + std::to_string(given->pid())));
    }
  }
  if (events.empty()) throw std::invalid_argument(file + " has no HepMC3 events");
  return events;
}

}  // namespace

std::vector<Primaries> read_primaries(Options const& options, G4VSolid const& world) {
  if (options.hepmc.empty()) return fire_gun(options, world);
  std::vector<Primaries> events = read_hepmc(options.hepmc, world);
  if (options.events > std::ssize(events)) {
    throw std::invalid_argument(options.hepmc + " has only " + std::to_string(events.size()) +
                                " events; lower --events");
  }
  return events;
}
