#include "exec/device.hpp"
#include "exec/gpu.hpp"
#include "exec/runtime.hpp"
#include "exec/shut_down.hpp"

namespace fluence::exec {

Device::Device(int local_rank) { runtime::start(local_rank); }

Device::~Device() { runtime::stop(); }

void shut_down() {}

std::string backend_name() { return gpu::platform; }

int threads() { return 1; }

}  // namespace fluence::exec
