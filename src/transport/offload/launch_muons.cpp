#include "transport/offload/client.hpp"
#include "transport/stepping/muon_kernel.hpp"

namespace fluence::transport::offload {

void advance_muons(char const* name, exec::DeviceCount count, Client const& client) {
  launch_muons(name, count, client);
}

}  // namespace fluence::transport::offload
