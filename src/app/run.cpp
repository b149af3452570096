#include <fmt/format.h>

#include <optional>

#include "app/array_task.hpp"
#include "app/build.hpp"
#include "app/failure.hpp"
#include "app/job.hpp"
#include "app/provenance.hpp"
#include "app/signals.hpp"
#include "app/timings.hpp"
#include "exec/device.hpp"
#include "exec/device_choice.hpp"
#include "io/sha256.hpp"
#include "parallel/node.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

std::string describe_backend() {
  if (exec::threads() == 1) return exec::backend_name();
  return fmt::format("{}, {} threads", exec::backend_name(), exec::threads());
}

/// One run, phase by phase.
class Run {
 public:
  Run(parallel::World const& world, RunRequest const& request)
      : world_(world),
        request_(request),
        files_(world, output_of_task(request), request.output.empty()) {}

  int execute() {
    for (auto const stage : {&Run::claim_files, &Run::find_checkpoint, &Run::open_checkpoint,
                             &Run::set_up, &Run::resume, &Run::prepare}) {
      auto const work = [&] {
        exec::HostRange const range(profile_, "setup");
        (this->*stage)();
      };
      if (int const status = attempt_together(world_, work)) return status;
    }
    bool solved = false;
    auto const work = [&] {
      take_up_or_set_aside();
      solved = solve();
      if (solved) files_.write([&] { write_results(); });
    };
    if (int const status = attempt_or_abort(world_, work)) return status;
    return solved ? attempt_together(world_, [&] { finish(); }) : exit_stopped;
  }

 private:
  void claim_files() { files_.claim(); }

  void find_checkpoint() {
    if (!request_.restart || !world_.is_root() || fs::exists(files_.checkpoint())) return;
    throw InputError({files_.checkpoint().string()}, "there is no checkpoint here",
                     "give the same -o as the stopped run, or run without --restart");
  }

  void open_checkpoint() {
    if (request_.restart) saved_.emplace(world_, files_.checkpoint());
  }

  void set_up() {
    set_seed_of_task(request_);
    task_.emplace(request_, world_);
    if (world_.is_root()) {
      if (files_.is_owner()) check_output();
      origin_ = {io::sha256_of(request_.input),
                 Identity::of(task_->input.text(), task_->job->inputs())};
      if (saved_) check_identity();
    }
    device_.emplace(world_.local_rank());
    RunSignals::claim();
  }

  void resume() {
    if (!request_.resume || saved_) return;
    request_.restart = find_checkpoint_to_resume(world_, files_, [&](auto const& saved) {
      return origin_.identity.difference_from(Identity::read(saved), task_->given).empty();
    });
    open_checkpoint();
    if (saved_ && world_.is_root()) check_identity();
  }

  void prepare() {
    profile_.declare("solve");  // so that it is listed before its parts
    task_->job->prepare(profile_);
  }

  /// Finds out now, and not after the solve, whether the results can be kept.
  void check_output() const {
    std::vector<fs::path> sources = task_->job->inputs();
    sources.push_back(request_.input);
    std::vector<fs::path> outputs = task_->job->companions(files_.results());
    outputs.insert(outputs.begin(), {files_.results(), files_.checkpoint()});
    for (fs::path const& output : outputs) {
      for (fs::path const& source : sources) {
        std::error_code ignored;
        if (fs::equivalent(output, source, ignored)) {
          throw InputError({output.string()}, "the results would overwrite this input",
                           "name another output with -o");
        }
      }
      io::AtomicFile::try_out(output);
    }
  }

  void check_identity() const {
    std::string const difference =
        origin_.identity.difference_from(Identity::read(*saved_), task_->given);
    if (!difference.empty()) {
      throw InputError({files_.checkpoint().string()},
                       "the checkpoint is of a different problem: " + difference,
                       "undo that, or run without --restart to begin again");
    }
    if (std::string const writer = saved_->read_text("run/commit"); writer != commit()) {
      warn(fmt::format("commit {} wrote the checkpoint, and this is {}", writer, commit()));
    }
  }

  void take_up_or_set_aside() {
    exec::HostRange const range(profile_, "setup");
    if (saved_) {
      task_->job->restore(*saved_);
      timings_.restore(*saved_);
      restarts_ = saved_->read_value<std::uint64_t>("run/restarts") + 1;
      saved_.reset();
    } else if (files_.is_owner()) {
      set_aside(files_.checkpoint());
    }
  }

  /// Says whether it came to the end, and was not stopped.
  bool solve() {
    exec::HostRange const range(profile_, "solve");
    RunSignals::claim();
    say(fmt::format("Fluence {}: {}\n{} x {} ({})", version(), task_->job->describe(),
                    world_.size(), exec::device_name(), describe_backend()));
    if (request_.restart) say("Continuing from " + files_.checkpoint().string());
    Checkpoints checkpoints(world_, profile_, files_, task_->checkpoint_interval,
                            [&](io::CheckpointWriter& file) { save(file, range.seconds()); });
    try {
      task_->job->solve(checkpoints);
      return true;
    } catch (Stopped const&) {
      // jobscripts/run.sbatch compares this line with that of the attempt before.
      say(fmt::format("\nStopped by a signal at {}. Add --restart to continue from {}",
                      task_->job->describe_progress(), files_.checkpoint().string()));
      return false;
    }
  }

  /// What a checkpoint holds besides the solver's state.
  void save(io::CheckpointWriter& checkpoint, double seconds_solving) {
    origin_.identity.write(checkpoint);
    checkpoint.write_text("run/commit", commit());
    checkpoint.write_value("run/restarts", restarts_);
    std::vector<exec::PhaseTime> phases = profile_.totals();
    add_time(phases, {"solve", seconds_solving});
    timings_.save(checkpoint, phases);
  }

  void write_results() {
    fill_results();
    slowest_ = timings_.write(*file_, world_, profile_.totals());
    earlier_ = files_.commit(*file_, origin_.identity);
  }

  void fill_results() {
    exec::HostRange const range(profile_, "output");
    file_.emplace(world_, files_.results());
    file_->describe("format_version", io::format_version);
    file_->describe("solver", task_->job->solver());
    write_provenance(*file_, world_, request_, origin_);
    file_->write("/provenance/restarts", restarts_, "1");
    task_->job->write(*file_);
  }

  void finish() {
    if (!world_.is_root()) return;
    std::error_code ignored;
    // First, to leave room for the companions.
    if (files_.is_owner()) fs::remove(files_.checkpoint(), ignored);
    say(fmt::format("\n{}{}Results are in {}", task_->job->summarise(slowest_),
                    describe_timings(slowest_), files_.results().string()));
    if (!earlier_.empty()) say("The earlier, different result is kept as " + earlier_.string());
    if (files_.is_owner()) task_->job->write_companions(files_.results());
    if (std::ferror(stdout) != 0) warn("some of the standard output could not be written");
  }

  /// A log that cannot be written does not end the run.
  void say(std::string const& line) const {
    if (!world_.is_root()) return;
    std::fputs((line + '\n').c_str(), stdout);
    std::fflush(stdout);
  }

  parallel::World const& world_;
  RunRequest request_;
  OutputFiles files_;                          // outlives every file that is being written
  std::optional<io::CheckpointReader> saved_;  ///< until the job has taken it up
  Origin origin_;                              ///< on the root
  std::uint64_t restarts_ = 0;
  std::optional<exec::Device> device_;  // outlives everything below that uses it
  exec::Profile profile_;
  std::optional<Task> task_;
  std::optional<io::ResultFile> file_;
  Timings timings_;
  std::vector<exec::PhaseTime> slowest_;
  fs::path earlier_;  ///< the new name of the result that was there, if it was kept
};

}  // namespace

int run(RunRequest const& request) {
  RunSignals const signals;  // first, since starting MPI takes a while
  // MPI ties its network and buffers to the GPU that is current when it starts.
  if (std::optional const rank = parallel::local_rank_before_mpi()) exec::choose_device(*rank);
  return with_world([&](parallel::World const& world) { return Run(world, request).execute(); });
}

}  // namespace fluence
