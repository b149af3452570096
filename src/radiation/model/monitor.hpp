#pragma once

#include "radiation/state/state.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {

/// Volume averages over a zone.
struct ZoneMeans {
  double temperature = 0;
  double material_energy = 0;   ///< GJ/cm^3
  double radiation_energy = 0;  ///< GJ/cm^3

  /// The fourth root of the mean of T^4, at which opacities are taken. By the plain mean, a zone
  /// that a heat front has half crossed would be too opaque, and hold it back.
  double opacity_temperature = 0;
};

/// In GJ/cm^3.
struct Energies {
  double material_energy = 0;
  double radiation_energy = 0;
};

/// Sums over the whole mesh, in GJ and GJ/ns.
struct Totals {
  double material_energy = 0;
  double radiation_energy = 0;
  double emission = 0;    ///< in a steady solve alone
  double absorption = 0;  ///< likewise; with what Compton scattering takes
};

/// How far an iteration is from converged. A change is the largest relative one to the energy of
/// any corner's radiation or matter, or to any lagged inflow.
struct IterationMeasures {
  Totals totals;

  /// The power by which the sweep broke the energy balance, because its source and inflow were not
  /// its own results.
  double imbalance = 0;

  double residual = 0;  ///< the change before Anderson mixing
  double change = 0;
};

/// Measures the state, and how far an iteration is from converged. Every rank makes the same calls.
class Monitor {
 public:
  Monitor(State const& state, Span<Cut const> cuts);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Domain const& domain);

  /// Averages the present temperature and flux over each zone, for the calls below. With an
  /// extrapolation, the flux is that which the step will end with.
  Totals survey(FluxExtrapolation const& extrapolation = {});

  /// The power that the matter emits, which is fixed in a steady solve. Later surveys repeat it.
  double measure_emission();

  Span<ZoneMeans> means() const { return means_.span(); }
  std::vector<ZoneMeans> zone_means() const { return means_.download(); }

  Energies const& peaks() const { return peaks_; }

  /// Each zone's radiation energy in each group, at the start of the state's `work`.
  Span<double> spectra() const;

  /// These measure an iteration, in this order. On one rank, only the last waits for the device.
  /// The first is a survey too, and leaves each corner's change of inflow in `work`, in GJ/ns.
  void measure_sweep();
  void measure_residual(double tolerance) const;
  IterationMeasures measure_change(double tolerance);

  /// What kernels add to, or raise.
  struct Record {
    double sums[4];     ///< the energies of matter and radiation, the absorption and the imbalance
    double peaks[2];    ///< as in Energies
    double changes[2];  ///< before and after mixing
  };

 private:
  void queue_survey(FluxExtrapolation const& extrapolation);
  void queue_change(double tolerance, double* largest) const;
  IterationMeasures read_record();

  State const& state_;
  Span<Cut const> cuts_;
  exec::Array<ZoneMeans> means_;
  exec::Array<Record> record_{1};
  Energies peaks_;
  double emission_ = 0;
};

}  // namespace fluence::radiation
