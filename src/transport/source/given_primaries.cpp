#include "transport/source/given_primaries.hpp"

#include <fmt/format.h>

#include "transport/solid/host_solid.hpp"

namespace fluence::transport {
namespace {

Primary checked_primary(GivenPrimary const& given, std::size_t index, HostSolid const& world) {
  auto const require = [&](bool holds, char const* cause, char const* remedy) {
    if (!holds) throw InputError({fmt::format("primary {}", index)}, cause, remedy);
  };
  std::optional const species = species_of(given.code);
  require(species.has_value(), "its particle is not one that Fluence transports",
          "give the PDG code 11, -11, 22, 13 or -13");
  require(is_transportable(given.energy, *species),
          "its energy is outside the range of the physics", "use 1 keV to 100 TeV, in MeV");
  require(std::isfinite(norm(given.position)) && world.height(given.position) <= 0,
          "its position is outside the world", "give one within it, in cm");
  std::optional<Vec3> direction;
  if (std::isfinite(norm(given.direction))) direction = direction_along(given.direction);
  require(direction.has_value(), "it has no direction", "give three finite numbers, not all 0");
  require(std::isfinite(given.time), "its time is not finite", "give one in ns");
  return {{*direction, given.energy, *species}, given.position, given.time};
}

}  // namespace

Sources sources_of(std::span<GivenPrimary const> primaries, Solid const& world) {
  if (primaries.empty() || primaries.size() > static_cast<std::size_t>(most_listed)) {
    throw InputError({"primaries"}, fmt::format("there are {}", primaries.size()),
                     "give from 1 to 2^28 at a time");
  }
  HostSolid const solid(world);
  Sources sources;
  sources.primaries_per_event = 0;
  EventList& events = sources.events;
  for (GivenPrimary const& given : primaries) {
    events.primaries.push_back(checked_primary(given, events.primaries.size(), solid));
    if (!given.joins_event || events.empty()) events.numbers.push_back(events.count++);
    events.primary_events.push_back(events.count - 1);
  }
  events.weights.assign(events.count, 1);
  return sources;
}

}  // namespace fluence::transport
