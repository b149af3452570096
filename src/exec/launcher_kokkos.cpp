#include "exec/launcher_kokkos.hpp"

#include <algorithm>
#include <cctype>
#include <memory>

#include "exec/device.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

std::unique_ptr<launcher::Space> instance;

}  // namespace

launcher::Space const& launcher::space() { return *instance; }

Device::Device(int local_rank) {
  int const device = runtime::start(local_rank);
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(Kokkos::InitializationSettings().set_device_id(device));
#else
  Kokkos::InitArguments arguments;
  arguments.device_id = device;
  Kokkos::initialize(arguments);
#endif
#ifdef KOKKOS_ENABLE_CUDA
  instance = std::make_unique<launcher::Space>(cuda::stream());
#else
  instance = std::make_unique<launcher::Space>();
#endif
}

Device::~Device() {
  instance.reset();
  Kokkos::finalize();
  runtime::stop();
}

std::string backend_name() {
  std::string name = std::string("kokkos-") + launcher::Space::name();
  std::transform(name.begin(), name.end(), name.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

}  // namespace fluence::exec
