#include "exec/launcher_kokkos.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include "core/cpus.hpp"
#include "core/error.hpp"
#include "exec/device.hpp"
#include "exec/runtime.hpp"
#include "exec/shut_down.hpp"

namespace fluence::exec {
namespace {

std::unique_ptr<launcher::Space> instance;
bool owns_kokkos = false;

/// With OMP_PROC_BIND, the main thread is bound before `main`, so its affinity mask lacks the
/// rank's other CPUs. OpenMP's places still list them.
int cpus_for_threads() {
  int in_places = 0;
#ifdef KOKKOS_ENABLE_OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    in_places += omp_get_place_num_procs(place);
  }
#endif
  return in_places > 0 ? cpu_share(in_places) : cpu_share();
}

int count_threads() {
  if (!launcher::has_threads) return 1;
  char const* const setting = std::getenv("OMP_NUM_THREADS");
  long const asked = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  if (asked > most_cpus) {
    throw InputError({"OMP_NUM_THREADS"},
                     "a rank can have at most " + std::to_string(most_cpus) + " threads",
                     "set it to the number of cores for each rank, or unset it");
  }
  return asked > 0 ? static_cast<int>(asked) : cpus_for_threads();
}

void start_kokkos(int device) {
#if KOKKOS_VERSION >= 30700
  // Its warnings are advice on binding threads, which every rank would print.
  Kokkos::initialize(Kokkos::InitializationSettings()
                         .set_device_id(device)
                         .set_num_threads(threads())
                         .set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.device_id = device;
  arguments.num_threads = threads();
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
  owns_kokkos = true;
  std::atexit(shut_down);
}

}  // namespace

launcher::Space const& launcher::space() { return *instance; }

Device::Device(int local_rank) {
  int const device = runtime::start(local_rank);
  if (!Kokkos::is_initialized()) start_kokkos(device);
#ifdef FLUENCE_GPU_COMPILER
  instance = std::make_unique<launcher::Space>(gpu::stream());
#else
  instance = std::make_unique<launcher::Space>();
#endif
}

Device::~Device() {
  instance.reset();
  runtime::stop();
}

void shut_down() {
  instance.reset();
  if (owns_kokkos && Kokkos::is_initialized()) Kokkos::finalize();
}

int threads() {
  static int const count = count_threads();
  return count;
}

std::string backend_name() {
  std::string name = std::string("kokkos-") + launcher::Space::name();
  std::transform(name.begin(), name.end(), name.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

}  // namespace fluence::exec
