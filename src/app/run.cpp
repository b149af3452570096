#include <fmt/format.h>

#include <optional>

#include "app/array_task.hpp"
#include "app/build.hpp"
#include "app/failure.hpp"
#include "app/job.hpp"
#include "app/provenance.hpp"
#include "app/restart.hpp"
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
    if (int const status = in_stages({&Run::claim_files, &Run::open_stored_run, &Run::set_up,
                                      &Run::resume, &Run::keep_old_defaults})) {
      return status;
    }
    std::string const finished = restart_ ? restart_->already_finished() : "";
    if (!world_.all(finished.empty())) {
      say(finished);
      return exit_done;
    }
    if (int const status = in_stages({&Run::prepare, &Run::take_up_or_set_aside})) return status;

    bool solved = false;
    auto const work = [&] {
      solved = solve();
      if (solved) files_.write([&] { write_results(); });
    };
    if (int const status = attempt_or_abort(world_, work)) return status;
    return solved ? attempt_together(world_, [&] { finish(); }) : exit_stopped;
  }

 private:
  /// Returns the status of the first stage of the set-up that fails on any rank.
  int in_stages(std::initializer_list<void (Run::*)()> stages) {
    for (auto const stage : stages) {
      auto const work = [&] {
        exec::HostRange const range(profile_, "setup");
        (this->*stage)();
      };
      if (int const status = attempt_together(world_, work)) return status;
    }
    return exit_done;
  }

  void claim_files() { files_.claim(); }

  void open_stored_run() {
    if (request_.restart) restart_.emplace(world_, files_);
  }

  void set_up() {
    set_seed_of_task(request_);
    read_task();
    if (restart_ && world_.is_root()) restart_->check(origin_.identity, task_->given);
    device_.emplace(world_.local_rank());
    RunSignals::claim();
  }

  void read_task() {
    task_.emplace(request_, world_);
    if (!world_.is_root()) return;
    if (files_.is_owner()) check_output();
    origin_ = {io::sha256_of(request_.input),
               Identity::of(task_->input.text(), task_->job->inputs())};
  }

  void resume() {
    if (!request_.resume || restart_) return;
    request_.restart = find_checkpoint_to_resume(world_, files_, [&](auto const& saved) {
      return origin_.identity.difference_from(Identity::read(saved), task_->given).empty();
    });
    open_stored_run();
    if (restart_ && world_.is_root()) restart_->check(origin_.identity, task_->given);
  }

  /// A new default must not change the problem of a stored run.
  void keep_old_defaults() {
    if (!restart_) return;
    bool const is_kept =
        !world_.is_root() || origin_.identity.needs_old_default(restart_->identity(), task_->given);
    if (!world_.all(is_kept)) return;
    request_.overrides.push_back(Identity::old_default(task_->job->solver()));
    read_task();
    if (world_.is_root()) restart_->check(origin_.identity, task_->given);
  }

  void prepare() {
    if (!restart_) task_->job->check_start();
    profile_.declare("solve");  // so that it is listed before its parts
    task_->job->set_output(files_.results());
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

  void take_up_or_set_aside() {
    if (restart_) {
      restarts_ = restart_->restore(*task_->job, timings_);
      continued_ = restart_->path();
      restart_.reset();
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
    if (request_.restart) say("Continuing from " + continued_);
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
    // An extension repeats the result that it replaces. If that were kept, the two would not merge.
    std::optional<Identity> extended;
    if (request_.restart && world_.is_root()) {
      extended = find_shorter_run(files_.results(), origin_.identity, task_->given);
    }
    earlier_ = files_.commit(*file_, extended.value_or(origin_.identity));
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
    bool const is_kept = task_->job->keeps_checkpoint();
    // First, to leave room for the companions.
    if (files_.is_owner() && !is_kept) {
      fs::remove(files_.checkpoint(), ignored);
      if (!ignored) task_->job->remove_working_files(files_.results());
    }
    say(fmt::format("\n{}{}Results are in {}", task_->job->summarise(slowest_),
                    describe_timings(slowest_), files_.results().string()));
    if (is_kept && fs::exists(files_.checkpoint(), ignored)) {
      say(fmt::format("{} is kept, for --restart with a later time.end",
                      files_.checkpoint().string()));
    }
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
  OutputFiles files_;               // outlives every file that is being written
  std::optional<Restart> restart_;  ///< until the job has taken it up
  std::string continued_;           ///< the file that it came from
  Origin origin_;                   ///< on the root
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
