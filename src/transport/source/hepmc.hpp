#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "core/vec3.hpp"

namespace fluence::transport {

/// A final-state particle, in Fluence's units.
struct GeneratorParticle {
  std::int32_t code = 0;  ///< PDG
  Vec3 momentum;
  double mass = 0;
  Vec3 position;  ///< of its production vertex
};

struct GeneratorEvent {
  std::int64_t number = 0;
  double weight = 1;  ///< the first, if it has several
  std::vector<GeneratorParticle> particles;
};

/// Gives `take` the events of a HepMC text file, of version 3 or 2 and perhaps gzipped, for as long
/// as it returns true. Throws InputError.
///
/// HepMC3's own readers will not do: they take a damaged number for zero and a truncated file for a
/// short one, trust counts and indices, drop a particle gun's vertex, and take the square of an
/// event's size. The tests compare this with what its writers were given.
void read_hepmc(std::filesystem::path const& file,
                std::function<bool(GeneratorEvent const&)> const& take);

}  // namespace fluence::transport
