#include "fluence/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "core/text.hpp"
#include "exec/device.hpp"
#include "library/build.hpp"
#include "library/job.hpp"
#include "library/provenance.hpp"
#include "library/restart.hpp"
#include "library/result_in_memory.hpp"
#include "library/timings.hpp"
#include "parallel/ranks.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

std::string describe_backend() {
  if (exec::threads() == 1) return exec::backend_name();
  return fmt::format("{}, {} threads", exec::backend_name(), exec::threads());
}

void announce(Job const& job, parallel::World const& world) {
  log_note(fmt::format("Fluence {}: {}\n{} x {} ({})", version(), job.describe(), world.size(),
                       exec::device_name(), describe_backend()));
}

Result run_in_memory(Call const& call, Problem const& problem) {
  exec::Profile profile;
  std::optional<Task> task;
  Origin origin;
  call.together([&] {
    exec::HostRange const range(profile, "setup");
    task.emplace(problem, call.world());
    if (call.world().is_root()) origin = task->origin(problem);
    call.take_device();
  });
  Job& job = *task->job;
  call.together([&] {
    exec::HostRange const range(profile, "setup");
    job.check_start();
    profile.declare("solve");  // so that it is listed before its parts
    job.set_output(temporary_results());
    job.prepare(profile);
  });
  call.guarded([&] {
    exec::HostRange const range(profile, "solve");
    announce(job, call.world());
    StopRequests stop(call);
    job.solve(stop);
  });
  std::vector<exec::PhaseTime> slowest;
  Result result = result_in_memory(call, origin, [&](io::ResultFile& file) {
    {
      exec::HostRange const range(profile, "output");
      job.write(file);
    }
    slowest = Timings().write(file, call.world(), profile.totals());
  });
  call.together([&] {
    if (call.world().is_root()) log_note('\n' + job.summarise(slowest) + describe_timings(slowest));
  });
  return result;
}

/// A run with an output file and checkpoints, phase by phase.
class Run {
 public:
  Run(Call const& call, Problem problem, RunOptions const& options)
      : call_(call),
        world_(call.world()),
        problem_(std::move(problem)),
        options_(options),
        files_(world_, options.output, options.keep_earlier) {}

  Result execute() {
    in_stages({&Run::claim_files, &Run::open_stored_run, &Run::set_up, &Run::resume,
               &Run::keep_old_defaults});
    std::string const finished = restart_ ? restart_->already_finished() : "";
    if (world_.all(finished.empty())) {
      in_stages({&Run::prepare, &Run::take_up_or_set_aside});
      call_.guarded([&] {
        solve();
        files_.write([&] { write_results(); });
      });
      call_.together([&] { finish(); });
    }
    log_note(finished);
    return Result(files_.results());
  }

 private:
  /// Each stage of the set-up begins only if the last has succeeded on every rank.
  void in_stages(std::initializer_list<void (Run::*)()> stages) {
    for (auto const stage : stages) {
      call_.together([&] {
        exec::HostRange const range(profile_, "setup");
        (this->*stage)();
      });
    }
  }

  void claim_files() { files_.claim(); }

  void open_stored_run() {
    if (options_.restart) restart_.emplace(world_, files_);
  }

  void set_up() {
    read_task();
    if (restart_ && world_.is_root()) restart_->check(origin_.identity, task_->given);
    call_.take_device();
  }

  void read_task() {
    task_.emplace(problem_, world_);
    if (!world_.is_root()) return;
    if (files_.is_owner()) check_output();
    origin_ = task_->origin(problem_);
  }

  void resume() {
    if (!options_.resume || restart_) return;
    options_.restart = find_checkpoint_to_resume(world_, files_, [&](auto const& saved) {
      return origin_.identity.difference_from(Identity::read(saved), task_->given).empty();
    });
    open_stored_run();
    if (restart_ && world_.is_root()) restart_->check(origin_.identity, task_->given);
  }

  /// A new default must not change the problem of a stored run.
  void keep_old_defaults() {
    if (!restart_) return;
    std::vector<std::string> needed;
    if (world_.is_root())
      needed = origin_.identity.old_defaults_needed(restart_->identity(), task_->given);
    std::string const all =
        parallel::Ranks(world_).first_text(fmt::to_string(fmt::join(needed, " ")));
    if (all.empty()) return;
    for (std::string_view const setting : split(all, " ")) problem_.apply(std::string(setting));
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
    sources.push_back(problem_.source().name);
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

  void solve() {
    exec::HostRange const range(profile_, "solve");
    call_.reclaim_signals();
    announce(*task_->job, world_);
    if (options_.restart) log_note("Continuing from " + continued_);
    Checkpoints checkpoints(call_, profile_, files_, task_->checkpoint_interval,
                            [&](io::CheckpointWriter& file) { save(file, range.seconds()); });
    try {
      task_->job->solve(checkpoints);
    } catch (Interrupted const&) {
      throw Interrupted(task_->job->describe_progress(), files_.checkpoint());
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
    if (options_.restart && world_.is_root()) {
      extended = find_shorter_run(files_.results(), origin_.identity, task_->given);
    }
    earlier_ = files_.commit(*file_, extended.value_or(origin_.identity));
  }

  void fill_results() {
    exec::HostRange const range(profile_, "output");
    file_.emplace(world_, files_.results());
    write_provenance(*file_, world_, origin_, restarts_);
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
    log_note(fmt::format("\n{}{}Results are in {}", task_->job->summarise(slowest_),
                         describe_timings(slowest_), files_.results().string()));
    if (is_kept && fs::exists(files_.checkpoint(), ignored)) {
      log_note(fmt::format("{} is kept, for --restart with a later time.end",
                           files_.checkpoint().string()));
    }
    if (!earlier_.empty())
      log_note("The earlier, different result is kept as " + earlier_.string());
    if (files_.is_owner()) task_->job->write_companions(files_.results());
  }

  Call const& call_;
  parallel::World const& world_;
  Problem problem_;
  RunOptions options_;
  OutputFiles files_;               // outlives every file that is being written
  std::optional<Restart> restart_;  ///< until the job has taken it up
  std::string continued_;           ///< the file that it came from
  Origin origin_;                   ///< on the root
  std::uint64_t restarts_ = 0;
  exec::Profile profile_;
  std::optional<Task> task_;
  std::optional<io::ResultFile> file_;
  Timings timings_;
  std::vector<exec::PhaseTime> slowest_;
  fs::path earlier_;  ///< the new name of the result that was there, if it was kept
};

}  // namespace

Result run(Context const& context, Problem const& problem, RunOptions const& options) {
  Call const call(context);
  if (!options.output.empty()) return Run(call, problem, options).execute();
  if (options.restart || options.resume || options.keep_earlier) {
    throw BadInput("restart, resume and keep_earlier concern a run's files; name its output");
  }
  return run_in_memory(call, problem);
}

}  // namespace fluence
