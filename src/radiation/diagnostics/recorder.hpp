#pragma once

#include "radiation/diagnostics/boundary_flows.hpp"
#include "radiation/time/stepper.hpp"

namespace fluence::radiation {

/// Keeps the histories of boundaries, regions and probes, and the detectors' views. All ranks make
/// the calls together, and the root has the results.
class Recorder {
 public:
  /// This talks to no other rank.
  Recorder(parallel::World const& world, Model const& model);

  /// Adds the flows of the step that has just finished to a row of the history.
  void add_step(std::size_t row, StepRecord const& step, Stepper const& stepper);

  /// Ends a row with the zones as they are.
  void end_row(std::vector<ZoneMeans> const& zones);

  /// Has each detector look at the present state.
  void add_views(double time, Stepper& stepper);

  std::vector<Series> const& series() const { return series_; }

  void save(io::CheckpointWriter& checkpoint) const;

  /// An earlier release kept none of this. Its `rows`, begun or ended, are then not a number.
  void restore(io::CheckpointReader const& checkpoint, std::size_t ended_rows,
               std::size_t begun_rows);

 private:
  /// This rank's zones in a region, or the one that holds a probe.
  using Zones = std::vector<std::uint32_t>;

  void add_boundaries();
  void add_regions();
  void add_probes();
  void add_detectors();

  parallel::World const& world_;
  Model const& model_;
  BoundaryFlows flows_;
  std::vector<double> volumes_;  ///< of the zones, if there are regions
  std::vector<Zones> regions_;
  std::vector<Zones> probes_;

  /// Those of the boundaries, the regions, the probes and the detectors, in that order.
  std::vector<Series> series_;
  std::size_t first_region_ = 0;
  std::size_t first_detector_ = 0;
};

}  // namespace fluence::radiation
