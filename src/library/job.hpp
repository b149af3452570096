#pragma once

#include <memory>

#include "exec/profile.hpp"
#include "fluence/app/fluence.hpp"
#include "io/checkpointer.hpp"
#include "io/input.hpp"
#include "io/result_reader.hpp"
#include "library/checkpoints.hpp"
#include "library/input.hpp"
#include "library/provenance.hpp"
#include "parallel/world.hpp"

namespace fluence {

namespace transport {
struct Detector;
}

/// One solver's part of a run, in the order of the calls.
class Job {
 public:
  virtual ~Job() = default;

  virtual char const* solver() const = 0;

  /// The problem in a line.
  virtual std::string describe() const = 0;

  /// This rank's sizes and needs, as `check` prints them, and its bytes of device memory.
  virtual std::pair<std::string, std::size_t> describe_sizes() const = 0;

  /// The actions of a step, in order.
  virtual std::string describe_step() const { return "This solver has no graph of actions.\n"; }

  /// How each of the options' numbers of ranks would share the work.
  virtual std::string describe_sharing(CheckOptions const& /*options*/) const {
    return "Ranks share the primaries, and each needs the same memory.\n";
  }

  /// For `check` to look for overlaps in, if the solver has one.
  virtual transport::Detector const* detector() const { return nullptr; }

  /// The files that the input names, and those that go beside the results.
  virtual std::vector<std::filesystem::path> inputs() const = 0;
  virtual std::vector<std::filesystem::path> companions(
      std::filesystem::path const& /*output*/) const {
    return {};
  }

  /// Says where the results will be, for a solver that writes files beside them as it goes.
  virtual void set_output(std::filesystem::path const& /*output*/) {}

  /// Takes memory on the device. Here and in `describe_sizes`, ranks may agree on a plan before any
  /// throws.
  virtual void prepare(exec::Profile& profile) = 0;

  /// Throws InputError for a fault that keeps a run from beginning, but not one that an earlier
  /// release began from going on.
  virtual void check_start() const {}

  /// With --restart, on all ranks together: takes up what `solve` gave a checkpoint of this same
  /// problem, on any number of ranks. That run may have had fewer `events`, or an earlier end.
  virtual void restore(io::CheckpointReader const& checkpoint, std::uint64_t events) = 0;

  /// The same from what `write` put under /restart in a result, which only the root is given.
  virtual void extend(io::ResultReader const* /*result*/, std::uint64_t /*events*/) {}

  /// Whether the last checkpoint stays when the run has finished.
  virtual bool keeps_checkpoint() const { return false; }

  /// On all ranks together. The root shows the progress.
  virtual void solve(io::Checkpointer& checkpointer) = 0;

  /// On all ranks together, after a stop: how far the run has come, over all its restarts.
  virtual std::string describe_progress() const = 0;

  /// On all ranks together.
  virtual void write(io::ResultFile& file) const = 0;

  /// On the root, as are the calls below. The results are at `output`, and its checkpoint is gone.
  virtual void remove_working_files(std::filesystem::path const& /*output*/) {}

  virtual void write_companions(std::filesystem::path const& /*output*/) const {}

  /// `seconds` has the slowest rank's time in each phase.
  virtual std::string summarise(std::vector<exec::PhaseTime> const& seconds) const = 0;
};

/// These read and check a problem, and build its tables on the host. They throw InputError.
std::unique_ptr<Job> make_transport_job(io::Section const& input, parallel::World const& world);
std::unique_ptr<Job> make_radiation_job(io::Section const& input, parallel::World const& world);

/// An input and the job that it describes.
struct Task {
  Task(Problem const& problem, parallel::World const& world)
      : input(load_input(problem)),
        given(input.text()),
        checkpoint_interval(read_checkpoint_interval(input)),
        job(input.choice<decltype(&make_transport_job)>(
            "solver", {{"transport", make_transport_job}, {"radiation", make_radiation_job}})(
            input, world)) {}

  /// Hashes the files that it names.
  Origin origin(Problem const& problem) const {
    return {problem.source(), Identity::of(input.text(), job->inputs())};
  }

  io::Section input;
  std::string given;  ///< the input before reading fills in its defaults
  double checkpoint_interval;
  std::unique_ptr<Job> job;
};

inline double seconds_in(std::vector<exec::PhaseTime> const& phases, std::string_view name) {
  for (exec::PhaseTime const& phase : phases) {
    if (phase.name == name) return phase.seconds;
  }
  return 0;
}

}  // namespace fluence
