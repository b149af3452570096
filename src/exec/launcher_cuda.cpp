#include "exec/device.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {

Device::Device(int local_rank) { runtime::start(local_rank); }

Device::~Device() { runtime::stop(); }

std::string backend_name() { return "cuda"; }

}  // namespace fluence::exec
