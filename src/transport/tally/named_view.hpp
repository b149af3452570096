#pragma once

#include "transport/geometry/hierarchy.hpp"
#include "transport/tally/event_bins.hpp"
#include "transport/tally/layout.hpp"
#include "transport/tally/mesh.hpp"
#include "transport/tally/time_window.hpp"

/// The named tallies, as kernels see them.
namespace fluence::transport {

/// The scores of a block. That of a spectrum or a fluence has one for each Species instead.
enum Score : std::uint32_t { deposit_score = 0, visible_score = 1 };

/// What a volume is to a tally.
struct Role {
  bool chosen = false;
  bool sensitive = false;
  bool enclosed = false;  ///< whether every copy is of a chosen volume, or lies within one
};

/// Cells are numbered in the order of a walk through the hierarchy. So a cell's number is a sum
/// over the placements on its path, of these.
struct CellOffset {
  std::uint32_t first = 0;     ///< the cells of the mother that come before the placement
  std::uint32_t per_copy = 0;  ///< in a row
};

struct CellTally {
  Block block;
  std::uint32_t first_role = 0;
  std::uint32_t first_offset = 0;
  std::uint32_t per_event = EventBins::no_tally;
  TimeWindow window;
};

/// Its bins are the events.
///
/// The tracks in flight belong to a few hundred consecutive events, whose sums in `block` share a
/// few cache lines, and atomic additions to one line wait for each other. So kernels add to
/// `scattered`, in which consecutive events are on different lines.
/// NamedTallies::gather moves that into `block`.
struct EventTally {
  static constexpr std::uint32_t per_line = 8;
  static constexpr std::uint32_t lines = 1024;
  static constexpr std::uint32_t group = per_line * lines;  ///< of events that trade places

  Block block;
  std::uint32_t first_role = 0;
  TimeWindow window;
  Block scattered = {};

  FLUENCE_FUNCTION static std::uint32_t scattered_bin(std::uint32_t bin) {
    return bin / group * group + bin % lines * per_line + bin % group / lines;
  }
};

struct MeshTally {
  Block block;
  Mesh mesh;
  std::uint32_t per_event = EventBins::no_tally;
  TimeWindow window;
};

struct SpectrumTally {
  Block block;
  bool leaving = false;  ///< the world; or else entering its chosen volumes
  std::uint32_t first_role = 0;
  std::uint32_t first_edge = 0;
  TimeWindow window;
};

/// It sums track lengths. Its bins are the energies of one voxel or volume after another.
struct FluenceTally {
  static constexpr std::uint32_t none = Mesh::outside;  ///< as a row or a mesh

  Block block;
  std::uint32_t mesh = none;    ///< an index in NamedView::meshes
  std::uint32_t first_row = 0;  ///< without a mesh
  std::uint32_t first_edge = 0;
  std::uint32_t energy_bins = 1;
  TimeWindow window;
};

/// Its bins are times.
struct TimeTally {
  Block block;
  std::uint32_t first_role = 0;
  std::uint32_t first_edge = 0;
};

/// It lists the particles that go from one of its sensitive volumes across some surface.
struct PhaseSpaceTally {
  /// Into a chosen volume from any other; into a copy of one from outside it; or out of the world.
  enum class Surface : std::uint32_t { to, entering, leaving };

  Surface surface = Surface::to;
  std::uint32_t first_role = 0;
};

/// Kernels add only to each event's deposits, and the host fills the block as events end. That has
/// one batch, and its bins are the heights of one cell after another.
struct PulseHeightTally {
  /// What is summed over the events in a bin.
  enum Scores : std::uint32_t { weight_score, squared_weight_score, score_count };

  Block block;
  std::uint32_t first_role = 0;
  std::uint32_t first_offset = 0;
  std::uint32_t per_event = 0;
  std::uint32_t cells = 1;  ///< with 1, all the chosen volumes add up
  bool visible = false;
  TimeWindow window;
};

/// Its bins are the cells whose sensors detect photons.
struct SensorTally {
  /// Its block has the bins of one cell after another, or of all together.
  struct Spectrum {
    Block block;
    std::uint32_t first_edge = 0;
    std::uint32_t bins = 0;  ///< none turns it off
  };

  Block block;
  std::uint32_t first_role = 0;
  std::uint32_t first_offset = 0;
  std::uint32_t per_event = EventBins::no_tally;
  TimeWindow window;
  bool per_cell = false;  ///< whether each cell has spectra of its own
  Spectrum times;
  Spectrum wavelengths;
};

/// The tallies of optical photons, which kernels of their own add to. Their sums lie together.
struct LightTallies {
  /// As in PhotonCounts. The last counts those generated, without their weights.
  enum Fate : std::uint32_t {
    generated,
    absorbed,
    detected,
    escaped,
    lost,
    unweighted,
    fate_count
  };

  Block fates;
  Block volumes;                ///< the photons that each logical volume detects
  std::uint32_t first_row = 0;  ///< of those volumes
  Span<SensorTally const> sensors = {};
  std::uint32_t listed_sensors = 0;  ///< how many of those have `per_event`
  std::uint32_t sums = 0;            ///< of all these; none without light
};

struct NamedView {
  Span<CellTally const> cells;
  Span<EventTally const> events;
  Span<MeshTally const> meshes;
  Span<SpectrumTally const> spectra;
  Span<FluenceTally const> fluences;
  Span<TimeTally const> times;
  Span<PulseHeightTally const> pulse_heights;
  Span<std::uint32_t const> rows;  ///< by tally and volume: its row, or FluenceTally::none
  Span<Role const> roles;          ///< by tally and volume
  Span<CellOffset const> offsets;  ///< by tally and placement
  EdgeTable edges;
  Span<double const> birks;  ///< the constant of each volume; none without Birks' law
  std::uint64_t first_event = 0;
  std::uint32_t end = 0;  ///< of all the sums on the device, scattered ones included
  bool needs_time = false;
  Span<PhaseSpaceTally const> phase_spaces = {};
  LightTallies light = {};
};

/// A step, as the tallies see it. An interaction is a step of no length.
struct ScoredStep {
  Path from_path = 0;
  Path to_path = 0;
  Vec3 from;
  Vec3 to;
  Vec3 direction;  ///< at the start
  double deposit = 0;
  double length = 0;  ///< the true path of a charged track; 0 for a photon, which flies straight
  double energy = 0;  ///< at the end
  double start_time = 0;  ///< these two are 0 unless NamedView::needs_time
  double end_time = 0;
  double weight = 1;  ///< of the track, beyond that of its event
  std::uint64_t primary = 0;
  std::uint32_t from_volume = 0;
  std::uint32_t to_volume = 0;
  Species species = Species::photon;
  bool is_photon_flight = false;
  Vec3 end_direction = {};
  bool is_interaction = false;
};

}  // namespace fluence::transport
