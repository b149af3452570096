#pragma once

#include "exec/memory.hpp"
#include "radiation/domain/domain.hpp"
#include "radiation/state/view.hpp"

namespace fluence::radiation {

/// Finds what black-body walls and mirrors send into the mesh, between sweeps.
class BoundaryFlux {
 public:
  BoundaryFlux(Domain const& domain, std::uint32_t groups);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Domain const& domain, std::uint32_t groups);

  /// The isotropic angular flux that comes in, by open border and group.
  double const* wall_inflow() const { return tables_.wall_inflow.data; }

  /// Sets that from the walls' temperatures and the scalar flux. If `leakage` has a place for each
  /// open border, the power that comes back in besides a c T^4 / 4 is taken from it.
  void emit(StateView const& state, Span<double> leakage = {}) const;

  /// Turns the outflow at mirrors, in the state's `change`, into inflow.
  void reflect(StateView const& state) const;

  struct Tables {
    Span<double const> half_range_ratios;
    Span<double> wall_inflow;
    Span<std::uint32_t const> first_terms;
    Span<Interpolation::Term const> terms;
    Span<double> outflow;  ///< a copy of that at mirrors, if any of them interpolates
  };

 private:
  exec::Uploader memory_;
  Tables tables_;
};

}  // namespace fluence::radiation
