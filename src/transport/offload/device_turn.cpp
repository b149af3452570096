#include "transport/offload/device_turn.hpp"

#include <atomic>
#include <cstdint>

namespace fluence::transport::offload {
namespace {

std::atomic<std::uint32_t> turns_asked = 0;
std::atomic<std::uint32_t> turns_ended = 0;

}  // namespace

DeviceTurn::DeviceTurn() {
  std::uint32_t const own = turns_asked++;
  for (std::uint32_t now = turns_ended; now != own; now = turns_ended) turns_ended.wait(now);
}

DeviceTurn::~DeviceTurn() {
  ++turns_ended;
  turns_ended.notify_all();
}

}  // namespace fluence::transport::offload
