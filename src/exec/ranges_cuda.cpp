#include <nvtx3/nvToolsExt.h>

#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

nvtxDomainHandle_t domain() {
  static nvtxDomainHandle_t const handle = nvtxDomainCreateA("fluence");
  return handle;
}

}  // namespace

void runtime::push_range(char const* name) {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &attributes);
}

void runtime::pop_range() noexcept { nvtxDomainRangePop(domain()); }

}  // namespace fluence::exec
