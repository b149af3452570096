#pragma once

#include "radiation/model/opacities.hpp"
#include "radiation/problem/waveform.hpp"

namespace fluence::radiation {

/// StateView::incoming for a step, or for an instant.
std::vector<double> incoming_flux(Problem const& problem, Interval step);

/// Gives the device the values of the input's formulas and tables, for each step.
class Conditions {
 public:
  Conditions(Model const& model, State const& state);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Model const& model);

  /// Fills `state.opacity` for a step of `state.step` from these means, which are on the device.
  void set_opacities(StateView const& state, Span<ZoneMeans> zones) const;

  Opacities const& opacities() const { return opacities_; }
  Opacities& opacities() { return opacities_; }

  /// Finds the materials' volumes and the walls' areas. It must follow any move of the nodes.
  void measure_mesh();

  /// The largest share that scattering has in each group's present opacity, on any rank.
  std::vector<double> scattering_shares() const;

  /// GJ/ns into the whole mesh.
  struct Power {
    double source = 0;
    double inflow = 0;
  };

  /// Sets the sources to their means between two times, and the boundaries to their mean power, or
  /// for "euler" to their last values.
  /// In the first step the sweep reads no old flux, so the sources also get what the input's
  /// black-body radiation contributes; the power does not count that.
  Power set_drive(double start, double end, bool is_first);

  /// StateView::incoming, as that has set it.
  std::vector<double> const& incoming() const { return incoming_; }

  /// The mean power of the sources and the walls between each two of these times, in GJ/ns.
  std::vector<double> mean_powers(std::vector<double> const& times) const;

  /// Throws InputError if a zone is hotter than its heat capacity allows.
  void check_temperatures(std::vector<ZoneMeans> const& zones) const;

  /// Throws InputError if the top of the groups holds back too large a share of Compton heating.
  void check_held_back(double share) const;

 private:
  Model const& model_;
  State const& state_;
  Opacities opacities_;
  std::vector<double> volumes_;    ///< of each material on this rank
  std::vector<double> exposures_;  ///< the power that a unit flux brings in by each boundary
  std::vector<double> incoming_;
};

}  // namespace fluence::radiation
