#include "parallel/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <thread>

#include "core/error.hpp"

namespace fluence::parallel {

namespace {

bool emulates_collectives = false;

}  // namespace

Network parse_network(std::string const& text, char const* source) {
  std::istringstream words(text);
  Network network;
  char comma = 0;
  words >> network.latency >> comma >> network.bandwidth;
  if (words.fail() || !words.eof() || comma != ',' || network.latency < 0 || network.latency > 1 ||
      network.bandwidth < 1e3) {
    throw InputError({source},
                     fmt::format("'{}' is not a latency of 0 to 1 s and a bandwidth of at least "
                                 "1000 bytes a second",
                                 text),
                     "write them as in 40e-6,25e9");
  }
  return network;
}

std::optional<Network> const& emulated_network() {
  static char const* const setting = std::getenv("FLUENCE_NETWORK");
  static std::optional<Network> const network =
      setting != nullptr && *setting != 0 ? std::optional(parse_network(setting, "FLUENCE_NETWORK"))
                                          : std::nullopt;
  return network;
}

double node_time() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double emulated_arrival(std::size_t bytes) {
  static double link_free = 0;
  link_free = std::max(link_free, node_time()) + bytes / emulated_network()->bandwidth;
  return link_free + emulated_network()->latency;
}

void sleep_until(double time) {
  constexpr double oversleep = 2e-4;  // the rest is spent awake
  std::this_thread::sleep_for(std::chrono::duration<double>(time - oversleep - node_time()));
  while (node_time() < time) std::this_thread::yield();
}

void start_emulating_collectives() { emulates_collectives = emulated_network().has_value(); }

void emulate_collective(int ranks, std::size_t bytes) {
  if (!emulates_collectives) return;
  sleep_until(node_time() + emulated_network()->collective_seconds(ranks, bytes));
}

}  // namespace fluence::parallel
