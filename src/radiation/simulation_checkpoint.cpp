#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "radiation/simulation.hpp"

namespace fluence::radiation {
namespace {

struct RunProgress {
  StepController::Reading clock;
  std::int64_t failures = 0;
  double step_seconds = 0;
  double initial_material_energy = 0;
  double initial_radiation_energy = 0;
  std::uint64_t recorded_sweeps = 0;
  std::uint64_t retries = 0;
};

/// What a run has besides, if it controls the error of its steps.
struct RowProgress {
  StepRecord row;
  std::uint64_t steps = 0;
  std::uint64_t rejections = 0;
};

/// A field of the snapshots, which a checkpoint has as one list with an array for each.
struct SnapshotField {
  char const* name;
  std::vector<double> Fields::*values;
  std::size_t width;
};

std::vector<SnapshotField> snapshot_fields(Problem const& problem) {
  return {{"snapshots/temperature", &Fields::temperature, 1},
          {"snapshots/radiation_energy", &Fields::radiation_energy, 1},
          {"snapshots/spectrum", &Fields::spectrum, problem.output.spectra ? problem.groups() : 0},
          {"snapshots/flux", &Fields::flux, problem.output.flux ? 3U : 0},
          {"snapshots/heating", &Fields::heating, problem.output.heating ? 1U : 0}};
}

void save_snapshots(ArchiveWriter const& archive, Problem const& problem,
                    std::vector<Fields> const& snapshots) {
  std::vector<double> times(snapshots.size());
  std::ranges::transform(snapshots, times.begin(), &Fields::time);
  archive.file().write("snapshots/time", times);
  for (SnapshotField const& field : snapshot_fields(problem)) {
    archive.write_arrays<double>(
        field.name, Per::zone, field.width, snapshots.size(),
        [&](std::size_t i) { return (snapshots[i].*field.values).data(); });
  }
}

std::vector<Fields> restore_snapshots(ArchiveReader const& archive, Model const& model) {
  std::vector<Fields> snapshots;
  for (double const time : archive.file().read<double>("snapshots/time")) {
    Fields fields{time, {}, {}, {}};
    for (auto const& [name, values, width] : snapshot_fields(model.problem)) {
      if (width == 0) continue;
      (fields.*values).resize(model.domain.zone_count() * width);
      archive.read(name, Per::zone, width, (fields.*values).data(), snapshots.size());
    }
    snapshots.push_back(std::move(fields));
  }
  return snapshots;
}

}  // namespace

void Simulation::save(io::CheckpointWriter& checkpoint) {
  RunProgress progress{{},
                       0,
                       step_seconds(),
                       results_.initial_material_energy,
                       results_.initial_radiation_energy,
                       results_.sweeps};
  if (integrator_) {
    progress.clock = controller().read();
    progress.failures = integrator_->failures;
    progress.retries = integrator_->retries;
  }
  checkpoint.write_value("progress", progress);
  checkpoint.write("history", results_.history);
  ArchiveWriter const archive(checkpoint, world_, model_.problem, model_.domain,
                              model_.schedule.cuts);
  save_snapshots(archive, model_.problem, results_.snapshots);
  stepper_.save(archive);
  recorder_.save(checkpoint);
  if (stops_at_gaps_) coverage_.save(checkpoint);
  if (!controls_error()) return;
  checkpoint.write_value("error/progress",
                         RowProgress{row_, results_.steps, integrator_->rejections});
  integrator_->estimator->save(archive);
}

void Simulation::check_snapshots(io::CheckpointReader const& checkpoint, double now) const {
  std::vector<double> past = model_.problem.output.snapshots;
  std::erase_if(past, [&](double time) { return time > now; });
  std::vector<double> const taken = checkpoint.read<double>("snapshots/time");
  if (past == taken) return;
  throw InputError({checkpoint.path()},
                   fmt::format("the run has reached {:g} ns with snapshots at [{:g}] ns, and "
                               "output.snapshots has [{:g}] ns up to then",
                               now, fmt::join(taken, ", "), fmt::join(past, ", ")),
                   "change only the later ones, or run without --restart to begin again");
}

void Simulation::restore(io::CheckpointReader const& checkpoint) {
  auto const saved = checkpoint.read_value<RunProgress>("progress");
  check_snapshots(checkpoint, saved.clock.now);
  if (integrator_) {
    integrator_->failures = saved.failures;
    integrator_->retries = saved.retries;
  }
  earlier_seconds_ = saved.step_seconds;
  results_.initial_material_energy = saved.initial_material_energy;
  results_.initial_radiation_energy = saved.initial_radiation_energy;
  results_.sweeps = saved.recorded_sweeps;
  results_.history = checkpoint.read<StepRecord>("history");
  ArchiveReader const archive(checkpoint, model_.problem, model_.domain, model_.schedule.cuts);
  results_.snapshots = restore_snapshots(archive, model_);
  stepper_.restore(archive);
  stops_at_gaps_ = Coverage::is_in(checkpoint);
  if (stops_at_gaps_) coverage_.restore(checkpoint);
  results_.steps = results_.history.size();
  if (controls_error()) {
    auto const progress = checkpoint.read_value<RowProgress>("error/progress");
    row_ = progress.row;
    results_.steps = progress.steps;
    integrator_->rejections = progress.rejections;
    integrator_->estimator->restore(archive);
  }
  std::size_t const rows = results_.history.size();
  recorder_.restore(checkpoint, rows, row_.step > 0 ? rows + 1 : rows);
  // An earlier end may have shortened the first step, whose length the input gives afresh.
  if (integrator_ && (saved.clock.now > 0 || saved.failures > 0 || integrator_->rejections > 0)) {
    integrator_->controller.set(saved.clock,
                                results_.history.empty() ? 0 : results_.history.back().time);
  }
  is_restored_ = true;
}

}  // namespace fluence::radiation
