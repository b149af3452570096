#pragma once

#include <memory>
#include <mutex>
#include <unordered_set>

#include "exec/device.hpp"
#include "geant4/survey.hpp"
#include "transport/offload/service.hpp"

class G4UImessenger;

namespace fluence::geant4 {

/// A service, and the device that must outlive it.
struct Engine {
  Engine(std::shared_ptr<exec::Device> held, transport::Problem problem,
         transport::offload::Settings const& settings)
      : device(std::move(held)), service(std::move(problem), settings) {}

  std::shared_ptr<exec::Device> device;
  transport::offload::Service service;
};

/// How the threads treat tracks in one run.
struct Plan {
  Hits hits = Hits::steps;
  G4VPhysicalVolume* world = nullptr;
  std::vector<Origin> origins;
  std::unordered_set<G4LogicalVolume const*> offloaded;  ///< none if Fluence takes no part
  bool everywhere = false;
  std::shared_ptr<Engine> engine;  ///< none at the speed of light
};

/// What the threads share: the settings, the plan of the run, and the device.
class Hub {
 public:
  Hub();
  ~Hub();
  Hub(Hub const&) = delete;
  Hub& operator=(Hub const&) = delete;

  void set(std::string const& name, std::string const& value);
  std::string get(std::string const& name) const;

  /// The first thread to ask in a run makes it, from its own view of Geant4.
  std::shared_ptr<Plan const> plan();
  void end_run();

 private:
  Plan make_plan();
  std::shared_ptr<Engine> engine_for(Survey& survey, Options const& options);

  mutable std::mutex mutex_;
  Choices choices_;
  std::unique_ptr<G4UImessenger> commands_;
  std::shared_ptr<exec::Device> device_;
  std::shared_ptr<Engine> engine_;  ///< kept for as long as runs have its digest
  Digest digest_;
  std::shared_ptr<Plan const> plan_;
};

}  // namespace fluence::geant4
