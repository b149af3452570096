#pragma once

#include "transport/geometry/navigator.hpp"
#include "transport/physics/processes.hpp"
#include "transport/physics/random.hpp"
#include "transport/physics/urban_step.hpp"

namespace fluence::transport {

/// A particle in flight, as a kernel holds it in registers.
struct Track {
  Particle particle;
  Vec3 position;
  NavigationState nav;
  std::uint64_t primary = 0;
  std::uint64_t id = 0;           ///< see RandomKey
  std::uint32_t actions = 0;      ///< how many have drawn random numbers for it
  std::uint8_t stalls = 0;        ///< steps in a row that went nowhere
  Process cause = Process::none;  ///< the interaction that made it, or last changed it

  /// `history` is RandomKey::primary.
  FLUENCE_FUNCTION Rng next_rng(std::uint64_t seed, std::uint64_t history) {
    return Rng({seed, history, id, actions++});
  }

  /// A new track that starts where this one is.
  FLUENCE_FUNCTION Track spawn(Particle const& product, Rng& rng) const {
    return {product, position, nav, primary, rng.identifier(), 0, 0, cause};
  }
};

/// What a charged track remembers from one step to the next. It must have no padding, or nvcc
/// stores it one byte at a time.
struct alignas(8) ChargedState {
  UrbanLimits limits;
  float free_paths = 0;      ///< left before its next interaction; zero until they are sampled
  float idle_turn = 0;       ///< radians that it has circled in a field with no loss of energy
  std::int8_t heading = 0;   ///< 1 if it last drifted along the field, and -1 if against it
  std::uint8_t bounces = 0;  ///< how often that has changed while it was idle
  bool on_boundary = false;
  std::uint8_t unused = 0;
  /// The transport mean free paths of a primary's flights so far. Secondaries are no narrow beam,
  /// and have infinity.
  float scattering = 0;

  FLUENCE_FUNCTION static ChargedState at_birth(Track const& track) {
    ChargedState state;
    if (track.cause != Process::none) state.scattering = infinity;
    return state;
  }
};

static_assert(sizeof(ChargedState) == 24);

/// A track in memory.
struct alignas(32) StoredTrack {
  Vec3 direction;
  double energy = 0;
  Vec3 position;
  std::uint32_t volume = 0;
  std::uint32_t actions = 0;
  Path path = 0;
  std::uint64_t id = 0;
  std::uint64_t packed = 0;  ///< the primary, the stalls, the cause and the species, from the top

  FLUENCE_FUNCTION Track load() const {
    StoredTrack const all = *this;  // in a few wide loads
    return {{all.direction, all.energy, static_cast<Species>(all.packed & 0xf)},
            all.position,
            {all.path, all.volume},
            all.packed >> 16,
            all.id,
            all.actions,
            static_cast<std::uint8_t>(all.packed >> 8),
            static_cast<Process>(all.packed >> 4 & 0xf)};
  }

  FLUENCE_FUNCTION void store(Track const& track) {
    *this = {track.particle.direction,
             track.particle.energy,
             track.position,
             track.nav.volume,
             track.actions,
             track.nav.path,
             track.id,
             track.primary << 16 | std::uint64_t{track.stalls} << 8 |
                 static_cast<std::uint64_t>(track.cause) << 4 |
                 static_cast<std::uint64_t>(track.particle.species)};
  }
};

/// Queues visit slots in no particular order, so all of a slot lies in one cache line.
struct alignas(128) Slot : StoredTrack {
  ChargedState charged;  ///< left over from an earlier track, until this one has taken a step
  float safety = 0;  ///< around a photon that is due to interact, if short electrons are stopped
};

static_assert(sizeof(Slot) == 128);

}  // namespace fluence::transport
