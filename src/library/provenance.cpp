#include "library/provenance.hpp"

#include <unistd.h>

#include <array>

#include "exec/device.hpp"
#include "fluence/version.hpp"
#include "library/build.hpp"
#include "parallel/async_allgather.hpp"

namespace fluence {
namespace {

/// Each text ends in a zero.
struct Machine {
  std::array<char, 256> host{};
  std::array<char, 256> device{};
};

void write_machines(io::ResultFile& file, parallel::World const& world) {
  Machine own;
  gethostname(own.host.data(), own.host.size() - 1);
  exec::device_name().copy(own.device.data(), own.device.size() - 1);
  parallel::AsyncAllgather<Machine> allgather(world);
  allgather.start(own);
  allgather.wait();

  std::vector<std::string> hosts;
  std::vector<std::string> devices;
  for (auto const& [host, device] : allgather.values()) {
    hosts.emplace_back(host.data());
    devices.emplace_back(device.data());
  }
  file.write("/provenance/hosts", hosts);
  file.write("/provenance/devices", devices);
}

}  // namespace

void write_provenance(io::ResultFile& file, parallel::World const& world, Origin const& origin,
                      std::uint64_t restarts) {
  file.describe("format_version", io::format_version);
  file.describe("solver", origin.identity.setting("solver"));
  file.describe("version", version());
  file.describe("commit", commit());
  file.describe("compiler", compiler());
  file.describe("backend", exec::backend_name());
  file.describe("device", exec::device_name());
  file.describe("ranks", world.size());
  file.describe("threads", exec::threads());
  write_machines(file, world);

  auto [input, names, hashes] = origin.identity;
  names.insert(names.begin(), origin.source.name);
  hashes.insert(hashes.begin(), origin.source.sha256);
  file.write("/input", input);
  file.write("/provenance/overrides", origin.source.overrides);
  file.write("/provenance/restarts", restarts, "1");
  file.write("/provenance/files/name", names);
  file.write("/provenance/files/sha256", hashes);
}

}  // namespace fluence
