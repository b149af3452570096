#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace fluence::transport {

struct SpaceTime {
  Vec3 position;
  double time = 0;
};

/// The time in which light goes so far, which is how event files give times.
inline double light_time(double length) { return length / (29.9792458 * units::cm / units::ns); }

/// A final-state particle, in Fluence's units.
struct GeneratorParticle {
  std::int32_t code = 0;  ///< PDG
  Vec3 momentum;
  double mass = 0;
  Vec3 position;  ///< of its production vertex
  double time = 0;
};

struct GeneratorEvent {
  std::int64_t number = 0;
  double weight = 1;  ///< the nominal one, if it has several; it may be zero or negative
  std::vector<GeneratorParticle> particles;
};

/// Returns whether it wants another.
using EventTaker = std::function<bool(GeneratorEvent const&)>;

/// Gives `take` the events of a file in one of the text formats that HepMC3 reads: its own,
/// version 2's, HEPEVT and LHEF, each perhaps gzipped. Returns warnings, and throws InputError.
///
/// HepMC3's own readers will not do: they take a damaged number for zero and a truncated file for a
/// short one, trust counts and indices, drop a particle gun's vertex, and take the square of an
/// event's size. The tests compare this with what its writers were given.
std::vector<std::string> read_hepmc(std::filesystem::path const& file, EventTaker const& take);

}  // namespace fluence::transport
