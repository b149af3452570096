#pragma once

#include "exec/memory.hpp"
#include "radiation/domain/domain.hpp"
#include "radiation/state/view.hpp"

namespace fluence::radiation {

/// Finds what walls and mirrors send into the mesh, between sweeps, and what leaves through walls.
class BoundaryFlux {
 public:
  BoundaryFlux(Problem const& problem, Domain const& domain);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Problem const& problem, Domain const& domain);

  /// As BatchSweep has them.
  double const* wall_inflow() const { return tables_.wall_inflow.data; }
  std::uint32_t last_plain_angle() const { return tables_.last_plain_angle; }

  /// Sets the open walls' inflow from their drives and the scalar flux.
  void emit(StateView const& state) const;

  /// The same before a step's last sweep. Returns the place for its leakage, which starts at minus
  /// the power that comes back in besides the drives'.
  Span<double> emit_and_count(StateView const& state) const;

  /// Turns the outflow at mirrors and at walls with an albedo, in the state's `change`, into
  /// inflow.
  void reflect(StateView const& state) const;

  /// After that sweep and its reflection: the GJ/ns that have left through each wall, in
  /// Problem::flow_width numbers.
  std::vector<double> leakage(StateView const& state) const;

  /// A boundary condition, as kernels see it.
  struct Wall {
    bool is_black = true;         ///< else it has a given flux, or a beam
    std::uint32_t beam = no_cut;  ///< the ordinate of that
  };

  struct Tables {
    Span<double const> half_range_ratios;
    Span<Wall const> conditions;
    std::uint32_t last_plain_angle = 0;
    Span<double> wall_inflow;
    Span<double> leakage;        ///< by wall and group
    Span<double> total_leakage;  ///< by wall, unless the groups are wanted
    Span<std::uint32_t const> first_terms;
    Span<Interpolation::Term const> terms;
    Span<double> outflow;  ///< a copy of that at mirrors, if any of them interpolates
  };

 private:
  exec::Uploader memory_;
  Tables tables_;
};

}  // namespace fluence::radiation
