#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "core/vec3.hpp"
#include "transport/geometry/hierarchy.hpp"

/// What goes into the transport of light, and what comes out. Units are cm, ns and MeV.
namespace fluence::transport {

/// A step that may make light; or a deposit on the spot, which has no length; or one optical photon
/// from a source. Photons exist only in a kernel's registers, so this is all that is stored of
/// them.
struct alignas(16) EmittingStep {
  enum class Kind : std::uint8_t { step, photon };

  Path path = 0;  ///< where it began
  Vec3 from = {};
  Vec3 to = {};  ///< or, of a photon, its direction
  double start_time = 0;

  /// With the seed, these three key the random numbers of its light; see RandomKey.
  std::uint64_t history = 0;
  std::uint64_t track = 0;
  std::uint32_t action = 0;

  std::uint32_t volume = 0;
  double weight = 1;
  float duration = 0;
  float length = 0;          ///< of the true path
  float start_energy = 0;    ///< kinetic, over the particle's mass; or, of a photon, its energy
  float end_energy = 0;      ///< likewise
  float visible_energy = 0;  ///< the deposit, after Birks' law
  std::int8_t charge = 0;
  Kind kind = Kind::step;
  float polarisation[3] = {};  ///< of a photon; zero for a random one
};

/// What became of photons. Each of those generated has one of the other four fates.
struct PhotonCounts {
  std::uint32_t generated = 0;  ///< with those that wavelength shifters emit
  std::uint32_t absorbed = 0;   ///< with those that the shifters take
  std::uint32_t detected = 0;
  std::uint32_t escaped = 0;  ///< from the world
  std::uint32_t lost = 0;     ///< given up, since nothing would ever have ended them
};

/// A photon that a surface with an EFFICIENCY has detected.
struct alignas(16) DetectedPhoton {
  enum class Origin : std::uint8_t { source, cherenkov, scintillation, shifter, second_shifter };

  Path path = 0;       ///< of the sensor, which is the volume behind the surface
  Path from_path = 0;  ///< of the volume that it came through
  Vec3 position;
  double time = 0;
  std::uint64_t id = 0;  ///< no other of its history has it, and it is the same in every run
  float direction[3] = {};
  float polarisation[3] = {};
  float energy = 0;
  std::uint32_t volume = 0;  ///< the sensor's
  std::uint32_t from_volume = 0;
  std::uint32_t step = 0;  ///< an index in LightBatch::steps
  Origin origin = Origin::source;
};

/// The outcome of a few million photons, on the device. The light of a bright step is spread over
/// several batches.
struct LightBatch {
  Span<EmittingStep const> steps;
  Span<PhotonCounts const> counts;      ///< for each of those, in this batch
  Span<DetectedPhoton const> detected;  ///< in no order
};

}  // namespace fluence::transport
