#include "support/device.hpp"

#include <optional>

#include "support/main.hpp"

namespace fluence::test {

void use_device() {
  static std::optional<exec::Device> device;
  if (device) return;
  device.emplace(0);
  // Kokkos and CUDA must end before the program's static objects do.
  after_tests = [] { device.reset(); };
}

}  // namespace fluence::test
