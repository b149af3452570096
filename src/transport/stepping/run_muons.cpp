#include "transport/stepping/muon_kernel.hpp"
#include "transport/stepping/run_client.hpp"

namespace fluence::transport {

void advance_muons(char const* name, exec::DeviceCount count, RunView const& run) {
  launch_muons(name, count, RunClient<true>{run});
}

}  // namespace fluence::transport
