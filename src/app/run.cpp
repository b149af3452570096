#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/failure.hpp"
#include "app/job.hpp"
#include "exec/device.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

struct NoCheckpoints : io::Checkpointer {
  io::Due due_here() const override { return io::Due::no; }
  io::Due due() override { return io::Due::no; }
  void write(std::function<void(io::CheckpointWriter&)> const& /*contents*/) override {}
};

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
        output_(request.output.empty() ? request.input.filename().replace_extension(".h5")
                                       : request.output) {}

  int execute() {
    if (int const status = attempt_together(world_, [&] { set_up(); })) return status;
    if (int const status = attempt_together(world_, [&] { prepare(); })) return status;
    auto const work = [&] {
      solve();
      write_results();
    };
    if (Failure const failure = attempt(work); failure.status != exit_done) {
      if (world_.is_root() || !failure.is_shared) failure.report();
      // The other ranks may be hours from noticing a failure here, so it ends them.
      if (world_.size() > 1 && !failure.is_shared) parallel::World::abort(failure.status);
      return failure.status;
    }
    gather_timings();
    return attempt_together(world_, [&] { finish(); });
  }

 private:
  struct Timing {
    std::string phase;
    std::vector<double> seconds;  ///< by rank
  };

  void set_up() {
    exec::HostRange const range(profile_, "setup");
    task_.emplace(request_, world_);
    if (request_.restart) {
      throw InputError({output_.string()}, "there is no checkpoint, as this version writes none",
                       "run without --restart");
    }
    if (world_.is_root()) check_output();
    device_.emplace(world_.local_rank());
  }

  void prepare() {
    exec::HostRange const range(profile_, "setup");
    profile_.declare("solve");  // so that it is listed before its parts
    task_->job->prepare(profile_);
  }

  /// Finds out now, and not after the solve, whether the results can be kept.
  void check_output() const {
    std::vector<fs::path> sources = task_->job->inputs();
    sources.push_back(request_.input);
    std::vector<fs::path> outputs = task_->job->companions(output_);
    outputs.insert(outputs.begin(), output_);
    for (fs::path const& output : outputs) {
      for (fs::path const& source : sources) {
        std::error_code ignored;
        if (fs::equivalent(output, source, ignored)) {
          throw InputError({output.string()}, "the results would overwrite this input",
                           "name another output with -o");
        }
      }
      io::AtomicFile const trial(output);
    }
  }

  void solve() {
    exec::HostRange const range(profile_, "solve");
    if (world_.is_root()) {
      fmt::print("Fluence {}: {}\n{} x {} ({})\n", version(), task_->job->describe(), world_.size(),
                 exec::device_name(), describe_backend());
      std::fflush(stdout);
    }
    NoCheckpoints none;
    task_->job->solve(none);
  }

  void write_results() {
    exec::HostRange const range(profile_, "output");
    file_.emplace(world_, output_);
    file_->describe("format_version", io::format_version);
    file_->describe("solver", task_->job->solver());
    file_->describe("version", version());
    file_->describe("backend", exec::backend_name());
    file_->describe("device", exec::device_name());
    file_->describe("ranks", world_.size());
    file_->describe("threads", exec::threads());
    file_->write("/input", task_->input.text());
    task_->job->write(*file_);
  }

  /// Every rank has been through the same phases in the same order.
  void gather_timings() {
    for (auto const& [name, seconds] : profile_.totals()) {
      timings_.push_back({name, world_.gather(seconds)});
    }
  }

  void finish() {
    std::vector<exec::PhaseTime> slowest;
    for (auto const& [phase, seconds] : timings_) {
      file_->write("/timings/" + phase, seconds, "s");
      slowest.push_back({phase, *std::max_element(seconds.begin(), seconds.end())});
    }
    file_->commit();
    if (!world_.is_root()) return;
    task_->job->write_companions(output_);

    fmt::print("\n{}", task_->job->summarise(slowest));
    fmt::print("Time per phase (s, slowest rank)\n");
    for (auto const& [phase, seconds] : slowest) {
      if (phase == "run" || phase == "step" || seconds == 0) continue;
      bool const outermost = phase == "setup" || phase == "solve" || phase == "output";
      fmt::print("  {:<24}{:>12.3f}\n", (outermost ? "" : "  ") + phase, seconds);
    }
    fmt::print("Results are in {}\n", output_.string());
  }

  parallel::World const& world_;
  RunRequest const& request_;
  fs::path output_;
  std::optional<exec::Device> device_;  // outlives everything below that uses it
  exec::Profile profile_;
  std::optional<Task> task_;
  std::optional<io::ResultFile> file_;
  std::vector<Timing> timings_;
};

}  // namespace

int run(RunRequest const& request) {
  parallel::World const world;
  return Run(world, request).execute();
}

char const* version() { return FLUENCE_VERSION; }

}  // namespace fluence
