#pragma once

#include "radiation/acceleration/diffusion.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {

/// A corner's part in the correction of short errors. See PoseShortGrey.
struct ShortError {
  double wavenumber_squared = 0;
  double amplitude = 0;  ///< of ErrorView::short_share; until the solve, for a unit solution
};

/// Grey acceleration: estimates by diffusion the error that a sweep leaves, and takes it away.
class Accelerator {
 public:
  /// `extent` is the size of the whole mesh.
  Accelerator(State& state, Domain const& domain, Span<Cut const> cuts, double extent);

  /// What the constructor allocates on the device.
  static std::size_t bytes(parallel::World const& world, Domain const& domain,
                           std::uint32_t groups);

  /// Takes the largest share that scattering has in each group's opacity, anywhere in the mesh.
  void begin_step(std::vector<double> const& scattering_shares);

  /// Adds to `change`. `work` must hold the change in each corner's lagged inflow, and is used up.
  /// `is_far` says that the temperatures may still change much.
  void correct(bool is_far);

  /// In the last correction: how many times more freely radiation diffused in the clearest region
  /// than it left that region, by absorption or through the most opaque one. Waits for the device
  /// and the other ranks.
  double contrast() const;

  /// After the state has taken up a domain whose nodes have moved.
  void follow_nodes(Domain const& domain) { diffusion_.follow_nodes(domain); }

  std::uint64_t iterations() const { return diffusion_.iterations(); }

 private:
  State& state_;
  Span<Cut const> cuts_;
  double extent_;
  DiffusionSolver diffusion_;
  std::vector<std::uint8_t> scatters_;
  exec::Array<std::uint8_t> device_scatters_;
  exec::Array<double> stiffness_;         ///< of each group's problem, then of the two grey ones
  exec::Array<ShortError> short_errors_;  ///< by corner, if there are several groups
  exec::Array<double> all_shares_;        ///< likewise
  bool corrects_short_errors_ = false;    ///< in this step
};

}  // namespace fluence::radiation
