#pragma once

#include <span>

#include "transport/source/sources.hpp"

namespace fluence::transport {

/// A primary that the library's caller supplies.
struct GivenPrimary {
  std::int32_t code = 0;  ///< PDG
  double energy = 0;
  Vec3 position;
  Vec3 direction;
  double time = 0;
  bool joins_event = false;
};

/// Sources that are these primaries alone. Throws InputError for one that cannot be transported.
Sources sources_of(std::span<GivenPrimary const> primaries, Solid const& world);

}  // namespace fluence::transport
