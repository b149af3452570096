#pragma once

#include <optional>

#include "radiation/acceleration/multigrid/hierarchy.hpp"
#include "radiation/acceleration/multigrid/level_view.hpp"
#include "radiation/domain/device_messenger.hpp"

namespace fluence::radiation {

/// Aggregation multigrid for a diffusion problem on the vertices of the mesh. The aggregates are
/// chosen on the host, seldom. The coarse matrices are summed on the device, for each problem.
/// All ranks make the calls together, but for the constructor.
class Multigrid {
 public:
  Multigrid(parallel::World const& world, Domain const& domain);

  /// What the constructor allocates on the device. An odd mesh may have `adapt` allocate more.
  static std::size_t bytes(parallel::World const& world, Vertices const& vertices);

  /// About the most that `adapt` holds on the host.
  static std::size_t host_bytes(Vertices const& vertices);

  /// This rank's vertices, for a kernel to fill in the matrix and the source. Where ranks share a
  /// vertex, each gives its own part of those, and each gets the whole solution.
  MultigridLevel const& finest() const { return levels_.front().view; }

  /// Chooses the aggregates to suit the present conductances. It must precede the calls below, and
  /// changes the kernels that they queue.
  void adapt();

  /// Queues the sums of the coarse matrices.
  void coarsen_matrices();

  /// Queues a V-cycle, which sets the solution from the source. It is linear and symmetric.
  void cycle();

  /// All the levels, if they are small enough for one block of threads and need no messages.
  std::optional<CoarseLevels> whole() const;

 private:
  /// A LevelTransfer, or a halo, with its tables on the device.
  struct Messages {
    std::vector<parallel::Neighbour> to;
    std::vector<parallel::Neighbour> from;
    Span<std::uint32_t const> picks;
    Span<std::uint32_t const> arrivals;
  };

  struct Level {
    MultigridLevel view;
    bool is_smoothed = true;
    Messages halo = {};
    Messages nodes = {};
    Messages edges = {};
  };

  template <class Place>
  void lay_out(Place& place, std::vector<HierarchyLevel> const& hierarchy);

  void fill_ghosts(Level const& level);
  void hand_over(Messages const& messages, Span<std::uint32_t const> places, Span<double> values,
                 Span<double> sums);
  void take_back(Level const& level, MultigridLevel const& next);

  parallel::World const& world_;
  Domain const& domain_;
  exec::Uploader memory_;     ///< of the finest level's problem
  exec::Array<double> pool_;  ///< of all that `adapt` changes
  exec::Array<double> inbox_;
  std::optional<DeviceMessenger> messenger_;
  std::vector<Level> levels_;     ///< and one with no nodes
  std::size_t first_coarse_ = 0;  ///< the first level of `coarse_`
  CoarseLevels coarse_;
};

}  // namespace fluence::radiation
