#pragma once

#include "parallel/world.hpp"
#include "radiation/domain/domain.hpp"
#include "radiation/domain/halo.hpp"
#include "radiation/state/reuploader.hpp"
#include "radiation/state/view.hpp"

namespace fluence::radiation {

/// The bounds between groups.
std::vector<double> group_cuts(Problem const& problem);

/// The length of StateView::flux.
std::size_t flux_size(Problem const& problem, Domain const& domain, std::size_t cuts);

/// The device memory that all phases of a time step share.
class State {
 public:
  State(parallel::World const& world, Problem const& problem, Domain const& domain,
        std::size_t cuts);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Problem const& problem, Domain const& domain, std::size_t cuts);

  parallel::World const& world() const { return world_; }
  StateView const& view() const { return view_; }

  void set_step(double step);
  void set_zone_source(Span<double> source) { view_.zone_source = source; }

  /// Between steps: take up a change to the domain's shape, or to the heat capacities.
  void upload_domain(Domain const& domain);
  void upload_heat(Problem const& problem, Domain const& domain);

  /// Fills the ghosts of an array that has `width` numbers for each corner.
  void update_ghosts(double* values, std::uint32_t width);

 private:
  parallel::World const& world_;
  exec::Uploader memory_;
  Reuploader domain_memory_;
  Reuploader heat_memory_;
  StateView view_;
  Span<std::uint32_t const> shared_corners_;
  Halo halo_;
};

}  // namespace fluence::radiation
