#pragma once

#include "core/progress.hpp"
#include "parallel/world.hpp"
#include "transport/model.hpp"
#include "transport/stepping/stepper.hpp"

namespace fluence::transport {

/// Totals in MeV. A positron counts as its kinetic energy and two rest masses.
struct EnergyBalance {
  double source = 0;
  double deposited = 0;
  double escaped = 0;
  double killed = 0;

  double accounted() const { return deposited + escaped + killed; }
  double relative_error() const { return (accounted() - source) / source; }
};

struct Results {
  Tallies tallies;
  Counters counters;
  double primary_energy = 0;

  EnergyBalance balance() const;

  /// Throws std::runtime_error if a tally overflowed or energy went missing.
  void verify() const;
};

/// One rank's share of a problem, on its device.
class Simulation {
 public:
  Simulation(Model const& model, int rank, int ranks, exec::Profile& profile);

  /// Transports this rank's primaries. Their progress, if shown, stands for that of all ranks.
  Results run(Progress* progress = nullptr);

  Stepper& stepper() { return stepper_; }

 private:
  Results results() const;

  Problem const& problem_;
  exec::Profile& profile_;
  PrimaryRange primaries_;
  exec::Uploader tables_;
  Params params_;
  Stepper stepper_;
};

/// Adds the results of all ranks into those of the root.
void combine(parallel::World const& world, Results& results);

}  // namespace fluence::transport
