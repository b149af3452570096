#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/failure.hpp"
#include "exec/device.hpp"
#include "transport/output.hpp"
#include "transport/report.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

/// An input and the problem that it describes.
struct Task {
  explicit Task(RunRequest const& request)
      : input(io::Section::load(request.input, request.overrides)), problem(read(input)) {}

  static transport::Problem read(io::Section const& input) {
    if (input.is("solver", "radiation")) {
      input.refuse("solver", "is not in this version", "use \"transport\"");
    }
    input.choice<bool>("solver", {{"transport", true}});
    return transport::read_problem(input);
  }

  io::Section input;
  transport::Problem problem;
  transport::Model model{problem};
};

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
    // The other ranks may be hours from noticing a failure here, so it ends them.
    if (Failure const failure = attempt([&] { solve(); }); failure.status != exit_done) {
      failure.report();
      if (world_.size() > 1) parallel::World::abort(failure.status);
      return failure.status;
    }
    if (int const status = attempt_together(world_, [&] { write_results(); })) return status;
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
    task_.emplace(request_);
    if (request_.restart) {
      throw InputError({output_.string()}, "there is no checkpoint, as this version writes none",
                       "run without --restart");
    }
    if (world_.is_root()) check_output();
    device_.emplace(world_.local_rank());
    simulation_.emplace(task_->model, world_.rank(), world_.size(), profile_);
  }

  /// Finds out now, and not after the solve, whether the results can be kept.
  void check_output() const {
    for (fs::path const& source : {request_.input, task_->problem.geometry_file}) {
      std::error_code ignored;
      if (fs::equivalent(output_, source, ignored)) {
        throw InputError({output_.string()}, "the results would overwrite this input",
                         "name another output with -o");
      }
    }
    io::AtomicFile const trial(output_);
  }

  void solve() {
    exec::HostRange const range(profile_, "solve");
    std::optional<Progress> progress;
    if (world_.is_root()) {
      fmt::print("Fluence {}: {}\n{} x {} ({})\n", version(), describe(task_->problem),
                 world_.size(), exec::device_name(), exec::backend_name());
      std::fflush(stdout);
      progress.emplace(stdout, world_.is_relayed(), task_->problem.primaries, "primaries");
    }
    results_ = simulation_->run(progress ? &*progress : nullptr);
    combine(world_, *results_);
    if (progress) progress->finish();
    solve_seconds_ = range.seconds();
  }

  void write_results() {
    exec::HostRange const range(profile_, "output");
    if (!world_.is_root()) return;
    results_->verify(task_->problem.source);
    file_.emplace(output_);
    file_->describe("format_version", io::format_version);
    file_->describe("solver", "transport");
    file_->describe("version", version());
    file_->describe("backend", exec::backend_name());
    file_->describe("device", exec::device_name());
    file_->describe("ranks", world_.size());
    file_->write("/input", task_->input.text());
    transport::write_results(*file_, task_->problem, *results_);
  }

  /// Every rank has been through the same phases in the same order.
  void gather_timings() {
    for (auto const& [name, seconds] : profile_.totals()) {
      timings_.push_back({name, world_.gather(seconds)});
    }
  }

  void finish() {
    if (!world_.is_root()) return;
    for (auto const& [phase, seconds] : timings_) file_->write("/timings/" + phase, seconds, "s");
    file_->commit();

    fmt::print("\n{}", summarise(task_->problem, *results_, solve_seconds_));
    fmt::print("Time per phase (s, slowest rank)\n");
    for (auto const& [phase, seconds] : timings_) {
      if (phase == "run" || phase == "step") continue;
      bool const outermost = phase == "setup" || phase == "solve" || phase == "output";
      fmt::print("  {:<24}{:>12.3f}\n", (outermost ? "" : "  ") + phase,
                 *std::max_element(seconds.begin(), seconds.end()));
    }
    fmt::print("Results are in {}\n", output_.string());
  }

  parallel::World const& world_;
  RunRequest const& request_;
  fs::path output_;
  std::optional<exec::Device> device_;  // outlives everything below that uses it
  exec::Profile profile_;
  std::optional<Task> task_;
  std::optional<transport::Simulation> simulation_;
  std::optional<transport::Results> results_;
  std::optional<io::ResultFile> file_;
  std::vector<Timing> timings_;
  double solve_seconds_ = 0;
};

}  // namespace

int run(RunRequest const& request) {
  parallel::World const world;
  return Run(world, request).execute();
}

int check(RunRequest const& request) {
  parallel::World const world;
  return attempt_together(world, [&] {
    Task const task(request);
    if (!world.is_root()) return;
    fmt::print("{} is valid: {}\n{}", request.input.string(), describe(task.problem),
               describe_sizes(task.model));
  });
}

char const* version() { return FLUENCE_VERSION; }

}  // namespace fluence
