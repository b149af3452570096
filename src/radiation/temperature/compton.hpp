#pragma once

#include "radiation/material/kompaneets.hpp"
#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// The energy that Compton scattering moves between groups, and to and from the matter. It is part
/// of the sweep's source, and so is as implicit as emission once a step has converged. The change
/// of direction is ordinary scattering. All ranks make the calls together.
class ComptonScattering {
 public:
  ComptonScattering(State const& state, Problem const& problem, Domain const& domain);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Problem const& problem, Domain const& domain);

  /// Before `update_emission`: solves for the temperatures with this exchange in them, and fills
  /// the state's `compton`.
  void update() const;

  /// Before the acceleration: takes from the state's `change`, and from the change of inflow in its
  /// `work`, what the exchange would undo. Without this, an iteration would diverge once photons
  /// change groups more often than they are lost.
  void filter_change(Span<Cut const> cuts) const;

  /// After the acceleration: adds what the two have missed between them, and uses up `work`.
  /// Returns whether the change is small enough for stimulated scattering to be linear in it.
  bool smooth_change(Span<Cut const> cuts) const;

  /// The share of the photons' heating that the top of the groups holds back, over all ranks.
  double held_back_heating() const;

  /// The slopes of the exchange, and a corner's equations for the spectrum in factors.
  struct Tables {
    Span<kompaneets::Group const> groups;
    Span<double const> thomson;  ///< each zone's opacity, 1/cm

    // By corner and group.
    Span<double> up;
    Span<double> down;
    Span<double> slopes;      ///< of emission and exchange, in the temperature
    Span<double> reemission;  ///< the share of absorbed energy that goes to each group
    Span<double> pivots;
    Span<double> response;  ///< of the flux to the temperature; then what is added to `change`
    Span<double> local;     ///< the change that the corner would need in an endless medium

    double depth = 0;  ///< cm: twice the volume over the area of the open boundary
    bool is_accelerated = true;
  };

 private:
  void follow_corners(Span<Cut const> cuts) const;

  State const& state_;
  exec::Uploader memory_;
  Tables tables_;
};

}  // namespace fluence::radiation
