#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_set>

#include "exec/device.hpp"
#include "geant4/light_import.hpp"
#include "transport/offload/light_service.hpp"
#include "transport/offload/service.hpp"

class G4UImessenger;

namespace fluence::geant4 {

/// The offload service, which shares ownership of the device because that must outlive it.
struct DeviceService {
  DeviceService(std::shared_ptr<exec::Device> shared_device, transport::Problem problem,
                transport::offload::Settings const& settings)
      : device(std::move(shared_device)), service(std::move(problem), settings) {}

  std::shared_ptr<exec::Device> device;
  transport::offload::Service service;
};

/// Likewise for light.
struct DeviceLight {
  DeviceLight(std::shared_ptr<exec::Device> shared_device, ImportedLight const& light, int threads)
      : device(std::move(shared_device)),
        service(light.geometry.problem.detector, light.optics, threads) {}

  std::shared_ptr<exec::Device> device;
  transport::offload::LightService service;
};

/// Which tracks the threads offload in one run, and to what. It is fixed for the run.
struct RunPlan {
  Hits hits = Hits::steps;
  Observers observers;
  G4VPhysicalVolume* world = nullptr;
  std::vector<Geant4Volume> volumes;
  std::unordered_set<G4LogicalVolume const*> offloaded;  ///< empty if Fluence takes no part
  bool everywhere = false;
  std::shared_ptr<DeviceService> offload;           ///< null in the mode speed-of-light
  std::unique_ptr<ImportedLight const> light = {};  ///< null if Geant4 keeps the light
  std::shared_ptr<DeviceLight> light_service = {};  ///< null then too, or in that mode

  bool has_muons = false;  ///< whether they are offloaded too

  /// Those that Geant4 itself has given to the offloaded species.
  std::unique_ptr<std::atomic<std::uint64_t>> host_steps =
      std::make_unique<std::atomic<std::uint64_t>>();
};

/// What all of Geant4's threads share: the user's settings, the current run's plan, and the device.
class SharedOffload {
 public:
  SharedOffload();
  ~SharedOffload();
  SharedOffload(SharedOffload const&) = delete;
  SharedOffload& operator=(SharedOffload const&) = delete;

  void set(std::string const& name, std::string const& value);
  std::string get(std::string const& name) const;

  /// The current run's plan. The first thread to ask builds it, from that thread's geometry and
  /// physics.
  std::shared_ptr<RunPlan const> plan();
  void end_run();

 private:
  RunPlan make_plan();
  std::shared_ptr<DeviceService> service_for(ImportedDetector& imported,
                                             transport::offload::Settings const& settings);
  std::shared_ptr<DeviceLight> service_for(ImportedLight const& light);
  std::shared_ptr<exec::Device> device();

  mutable std::mutex mutex_;
  UserSettings settings_;
  std::unique_ptr<G4UImessenger> messenger_;
  std::shared_ptr<exec::Device> device_;
  std::shared_ptr<DeviceService> offload_;  ///< reused until `hash_` changes
  ContentHash hash_;
  transport::offload::Statistics earlier_;  ///< of that service, before this run
  std::shared_ptr<DeviceLight> light_;      ///< reused until `light_hash_` changes
  ContentHash light_hash_;
  std::shared_ptr<RunPlan const> plan_;
};

}  // namespace fluence::geant4
