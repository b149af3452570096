#pragma once

#include <cstdint>

#include "transport/physics/particle.hpp"
#include "transport/tally/mesh_axis.hpp"

namespace fluence::transport {

/// A sum in fixed point, so that the order of its terms cannot change it. It counts in units of
/// 2^-48 MeV, cm or particles, and reaches 2^56 of them. It is in two's complement, since an
/// event's weight may be negative.
struct FixedSum {
  static constexpr double unit = 0x1p-48;
  static constexpr std::uint64_t high_limit = std::uint64_t{1} << 40;  ///< leaves room to add ranks

  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

/// Bins from zero to `end`, and one more for all beyond. The first also takes all below zero.
struct Axis {
  std::uint32_t bins = 0;  ///< none turns the tally off
  double end = 1;

  /// A tally that is off has one bin here, which is wider than any world.
  MeshAxis spacing = bins > 0 ? MeshAxis{0, end / bins, bins} : MeshAxis{0, 1e30, 1};

  FLUENCE_FUNCTION std::uint32_t size() const { return bins > 0 ? bins + 1 : 0; }

  /// Equal bins need no `table`.
  FLUENCE_FUNCTION std::uint32_t bin(double value, EdgeTable table = {}) const {
    return static_cast<std::uint32_t>(max(spacing.bin(value, table), 0));
  }
};

/// The optional tallies, all measured from each primary's own start and direction.
struct Scoring {
  Axis depth;
  Axis radius;
  Axis exit_angle;  ///< of the primary itself, as it leaves the world; its bins are equal

  FLUENCE_FUNCTION bool has_profile() const { return depth.bins + radius.bins > 0; }
};

/// The sums of one named tally, which has batches of its own so that a large one can have few.
struct Block {
  std::uint32_t first = 0;
  std::uint32_t batches = 1;  ///< a power of two
  std::uint32_t bins = 0;
  std::uint32_t scores = 1;  ///< the quantities summed in each bin

  FLUENCE_FUNCTION std::uint32_t index(std::uint32_t batch, std::uint32_t bin,
                                       std::uint32_t score) const {
    return first + (batch * bins + bin) * scores + score;
  }

  std::size_t size() const { return std::size_t{batches} * bins * scores; }
};

/// Where each sum lies. Trials (see SourceView) are dealt in turn to batches, each with all the
/// sums; the spread between batches gives the statistical errors. Blocks follow the last batch.
struct TallyLayout {
  /// The sums that every run has; the rest follow them.
  enum Fixed : std::uint32_t {
    source_energy,
    escaped_energy,
    looping_tracks,  ///< each count is followed by the energy of what it counts
    looping_energy,
    stuck_tracks,
    stuck_energy,
    lost_tracks,
    lost_energy,
    overflows,
    transmitted,
    transmitted_energy,
    backscattered,
    backscattered_energy,
    exit_angle_sum,
    first_skipped,
    fixed_count = first_skipped + 2 * 2 * shower_species_count,
  };

  std::uint32_t batches = 1;  ///< a power of two
  std::uint32_t volumes = 0;
  Scoring scoring;
  bool quenched = false;      ///< whether volumes have a visible energy
  bool has_roulette = false;  ///< whether they have importances
  bool has_muons = false;     ///< whether the sources may give any

  /// The species that spectra and fluences tell apart.
  std::uint32_t species() const { return has_muons ? species_count : shower_species_count; }

  /// Counts a beam's primaries that start outside the world, or else the range of energies.
  FLUENCE_FUNCTION std::uint32_t skipped(Species species, bool outside_world) const {
    auto const index = static_cast<std::uint32_t>(species);
    std::uint32_t const first =
        is_muon(species) ? first_of_muons() + untracked_count + 4 * (index - shower_species_count)
                         : first_skipped + 4 * index;
    return first + (outside_world ? 0 : 2);
  }

  FLUENCE_FUNCTION static std::uint32_t deposit(std::uint32_t volume) {
    return fixed_count + 2 * volume;
  }
  FLUENCE_FUNCTION static std::uint32_t length(std::uint32_t volume) { return deposit(volume) + 1; }
  FLUENCE_FUNCTION std::uint32_t first_depth() const { return deposit(volumes); }
  FLUENCE_FUNCTION std::uint32_t first_radius() const {
    return first_depth() + scoring.depth.size();
  }
  FLUENCE_FUNCTION std::uint32_t first_angle() const {
    return first_radius() + scoring.radius.size();
  }
  FLUENCE_FUNCTION std::uint32_t visible(std::uint32_t volume) const {
    return first_angle() + scoring.exit_angle.size() + volume;
  }

  /// What Russian roulette and splitting took out of the tracks, less what they put in.
  FLUENCE_FUNCTION std::uint32_t roulette_energy() const { return visible(quenched ? volumes : 0); }
  /// With muons there follow the energy of each Untracked, and the skipped primaries of each
  /// charge.
  static constexpr std::uint32_t untracked_count = 2;

  FLUENCE_FUNCTION std::uint32_t first_of_muons() const {
    return roulette_energy() + (has_roulette ? 1 : 0);
  }

  FLUENCE_FUNCTION std::uint32_t untracked(Untracked kind) const {
    return first_of_muons() + static_cast<std::uint32_t>(kind);
  }

  FLUENCE_FUNCTION std::uint32_t per_batch() const { return sums_per_batch; }

  /// What `sums_per_batch` must be. Every step needs it, so it is found once.
  std::uint32_t count_sums() const {
    return first_of_muons() + (has_muons ? untracked_count + 2 * 4 : 0);
  }

  std::uint32_t sums_per_batch = count_sums();

  std::size_t size() const { return std::size_t{batches} * per_batch(); }
};

}  // namespace fluence::transport
