#pragma once

#include <G4VPhysicsConstructor.hh>
#include <cstdint>
#include <memory>
#include <string>

/// Transports the electrons, positrons, photons and muons of a Geant4 application. See
/// docs/geant4.md.
namespace fluence::geant4 {

class SharedOffload;

/// Register it with the application's physics list, beside the electromagnetic constructor:
///
///     physics_list->RegisterPhysics(new fluence::geant4::OffloadPhysics);
///
/// Fluence reads the detector in the first event of each run, and builds its tables then if
/// anything has changed. So a benchmark should begin with a short run that it does not time.
class OffloadPhysics : public G4VPhysicsConstructor {
 public:
  /// Reads the environment, and defines the commands in /fluence/.
  OffloadPhysics();
  ~OffloadPhysics() override;

  /// Does what the command `/fluence/NAME VALUE` does, from the next run on. The environment
  /// variable FLUENCE_NAME overrules both. Throws std::invalid_argument, with the cause.
  ///
  ///     mode   offload, off or speed-of-light
  ///     hits   steps, deposits or sums: a sensitive detector gets every step, those that deposit,
  ///            or one for each cell
  void set(std::string const& name, std::string const& value);

  /// The value in effect, whether from the environment, a command, `set` or the default.
  std::string get(std::string const& name) const;

  void ConstructParticle() override;
  void ConstructProcess() override;

 private:
  std::shared_ptr<SharedOffload> shared_;
};

/// Where the energy went that an event gave to Fluence, in Geant4's units. A positron counts as its
/// kinetic energy and two rest masses, a muon with its mass (see docs/muons.md), and weights do not
/// count. `offloaded` is the sum of the next four. A stepping action sees the same deposits, so do
/// not add the two.
struct Balance {
  double offloaded = 0;
  double deposited = 0;  ///< in any volume, sensitive or not
  double escaped = 0;    ///< from the world
  double killed = 0;  ///< by a time cut or a roulette, or looping or stuck; in speed-of-light, all
  /// To Geant4: in tracks that left the offloaded volumes, had a nuclear reaction, were muons that
  /// decayed or stopped, or were killed, changed or postponed by the application.
  double returned = 0;
  std::uint64_t tracks = 0;           ///< that Geant4 handed over
  std::uint64_t optical_photons = 0;  ///< that Fluence made, with those of wavelength shifters
};

/// The balance of this thread's current event. It is complete when EndOfEventAction is called.
Balance event_balance();

/// What Geant4 has kept in the last run, and what the settings have given up, a line for each
/// cause.
std::string differences();

/// The model of the GPU or CPU that transports the tracks; empty before any has been used.
std::string device_name();

}  // namespace fluence::geant4
