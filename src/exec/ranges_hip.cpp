#include <dlfcn.h>

#include <stdexcept>

#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

/// Loaded when a range is first asked for, since it belongs to the profiler: rocprofv3 and rocprof
/// each have a library of their own, and many installations have neither.
struct Roctx {
  Roctx() {
    void* library = dlopen("librocprofiler-sdk-roctx.so", RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) library = dlopen("libroctx64.so", RTLD_NOW | RTLD_GLOBAL);
    if (library != nullptr) {
      push = reinterpret_cast<decltype(push)>(dlsym(library, "roctxRangePushA"));
      pop = reinterpret_cast<decltype(pop)>(dlsym(library, "roctxRangePop"));
    }
    if (push == nullptr || pop == nullptr) {
      throw std::runtime_error(
          "FLUENCE_PROFILE=1 needs roctx; add ROCm's lib directory to LD_LIBRARY_PATH");
    }
  }

  int (*push)(char const*) = nullptr;
  int (*pop)() = nullptr;
};

Roctx const& roctx() {
  static Roctx const loaded;
  return loaded;
}

}  // namespace

void runtime::push_range(char const* name) { roctx().push(name); }

void runtime::pop_range() noexcept { roctx().pop(); }

}  // namespace fluence::exec
