#include <fmt/format.h>

#include "core/host_memory.hpp"
#include "exec/device.hpp"
#include "exec/device_choice.hpp"
#include "library/call.hpp"
#include "library/job.hpp"
#include "parallel/node.hpp"
#include "radiation/coverage/extension.hpp"
#include "radiation/model/size_limits.hpp"
#include "radiation/output/output.hpp"
#include "radiation/output/report.hpp"
#include "radiation/output/xdmf.hpp"
#include "radiation/scaling/forecast.hpp"
#include "radiation/simulation.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

bool read_keep(io::Section const& checkpoint, radiation::Problem const& problem) {
  bool const keep = checkpoint.flag("keep", false);
  if (keep && !problem.time) {
    checkpoint.refuse("keep", "is for a problem with a [time] table, which can be extended",
                      "remove it");
  }
  return keep;
}

class RadiationJob : public Job {
 public:
  RadiationJob(io::Section const& input, parallel::World const& world)
      : world_(world),
        free_host_bytes_(available_host_bytes() / world.local_size()),
        problem_(radiation::read_problem(input, world)),
        keeps_checkpoint_(read_keep(input.section("checkpoint"), problem_)),
        model_(problem_, world),
        listed_groups_(extend_groups(problem_, model_.domain, world)),
        gap_(foresee_gap(problem_, model_.domain, world)) {
    if (listed_groups_) {
      check_sizes(problem_, world);
      check_sizes(problem_, model_.domain, model_.schedule);
    }
    log_warnings(problem_.mesh.warnings);
  }

  char const* solver() const override { return "radiation"; }
  std::string describe() const override {
    if (!listed_groups_) return radiation::describe(problem_);
    return fmt::format(
        "{}\nNote: to cover the spectrum, the groups are extended to {:.3g} to {:.3g} keV",
        radiation::describe(problem_), problem_.bounds.front(), problem_.bounds.back());
  }

  void check_start() const override {
    if (gap_) throw InputError(*gap_);
  }

  std::pair<std::string, std::size_t> describe_sizes() const override {
    radiation::MemoryLimits limits;
    std::string caveat;
    if (exec::is_gpu() && !problem_.sweep.gpu_memory) {
      std::shared_ptr<exec::Device> device;
      try {
        device = shared_device(world_.local_rank());
      } catch (std::runtime_error const&) {
        caveat = "There is no GPU here; set sweep.gpu_memory to plan for one of a given size.\n";
      }
      int const sharers = ranks_sharing(world_, device ? exec::device_identity() : "");
      if (device) limits.device = exec::memory_share(sharers);
    }
    radiation::MemoryPlan const plan = plan_memory(model_, world_, limits);
    return {radiation::describe(model_, plan) + caveat, plan.device_bytes};
  }

  std::string describe_sharing(CheckOptions const& options) const override {
    radiation::ForecastRequest request{options.ranks, {}, options.timings, {}};
    if (options.zones_per_rank > 0) request.zones_per_rank = options.zones_per_rank;
    if (!options.network.empty())
      request.network = parallel::parse_network(options.network, "--network");
    return forecast_scaling(model_, request);
  }

  std::vector<fs::path> inputs() const override { return problem_.files; }

  std::vector<fs::path> companions(fs::path const& output) const override {
    if (!problem_.output.xdmf || !radiation::xdmf_can_name(output)) return {};
    return {radiation::xdmf_beside(output)};
  }

  void prepare(exec::Profile& profile) override {
    radiation::MemoryLimits const limits = machine_limits(model_, world_, free_host_bytes_);
    profile_ = &profile;
    simulation_.emplace(world_, model_, plan_memory(model_, world_, limits), profile);
    if (keeps_checkpoint_) simulation_->save_for_extension();
  }

  void restore(io::CheckpointReader const& checkpoint, std::uint64_t /*events*/) override {
    take_groups_of(checkpoint);
    simulation_->restore(checkpoint);
    if (checkpoint.format() > 1) return;
    std::vector<std::string> corrections = boundary_corrections(model_, world_);
    if (!world_.is_root()) return;
    corrections.emplace_back("from here on, a limiter that adds no energy keeps it non-negative");
    if (problem_.sweep.closure != radiation::Closure::upstream) {
      corrections.emplace_back("from here on, the closure is of second order on every zone");
    }
    for (std::string const& correction : corrections) {
      log_warning(fmt::format("{} is of an earlier release: {}", checkpoint.path(), correction));
    }
  }

  bool keeps_checkpoint() const override { return keeps_checkpoint_; }

  void solve(io::Checkpointer& checkpointer) override {
    parallel::start_emulating_collectives();
    while (true) {
      try {
        return run_simulation(checkpointer);
      } catch (InputError const&) {
        if (!extend_groups_for_heating()) throw;
      }
    }
  }

  std::string describe_progress() const override {
    return fmt::format("sweep {} of step {}", simulation_->sweeps_of_attempt() + 1,
                       simulation_->steps_done() + 1);
  }

  void write(io::ResultFile& file) const override { write_results(file, problem_, results_); }

  void write_companions(fs::path const& output) const override {
    for (fs::path const& path : companions(output)) {
      io::AtomicFile(path).commit(xdmf_text(output, problem_, results_));
    }
  }

  std::string summarise(std::vector<exec::PhaseTime> const& seconds) const override {
    return radiation::summarise(problem_, results_, seconds_in(seconds, "sweep"));
  }

 private:
  void run_simulation(io::Checkpointer& checkpointer) {
    std::optional<Progress> progress;
    if (world_.is_root() && problem_.time) {
      progress.emplace(problem_.time->end, "ns");
      progress->resume_at(simulation_->fraction_done());
    }
    results_ = simulation_->run(progress ? &*progress : nullptr, checkpointer);
    if (progress) progress->finish();
  }

  /// Sets up afresh with these bounds, or with the listed ones if they are no extension of those.
  void regroup(std::vector<double> const& bounds) {
    simulation_.reset();
    if (listed_groups_) listed_groups_->swap_with(problem_);
    listed_groups_ = set_groups(problem_, bounds);
    check_sizes(problem_, world_);
    check_sizes(problem_, model_.domain, model_.schedule);
    gap_ = foresee_gap(problem_, model_.domain, world_);
    prepare(*profile_);
  }

  /// Only the run can tell how hot a source makes matter. Says whether it can begin again.
  bool extend_groups_for_heating() {
    std::optional<radiation::Shortfall> const shortfall = simulation_->shortfall();
    if (!shortfall) return false;
    std::vector<double> const bounds = bounds_for_heating(problem_, *shortfall);
    if (bounds.empty()) return false;
    regroup(bounds);
    if (problem_.bounds != bounds) return false;
    if (world_.is_root()) {
      log_note(fmt::format(
          "\nNote: matter has reached {:.3g} keV, so the run begins again with the groups "
          "extended to {:.3g} keV",
          shortfall->hottest, bounds.back()));
    }
    return true;
  }

  /// A run with an earlier end, or of an earlier release, may have had others.
  void take_groups_of(io::CheckpointReader const& checkpoint) {
    std::vector<double> const stored = radiation::Coverage::bounds_in(checkpoint);
    if (stored.empty() ? listed_groups_.has_value() : stored != problem_.bounds) regroup(stored);
    if (radiation::Coverage::is_in(checkpoint)) return check_start();
    if (gap_ && world_.is_root()) {
      log_warning(fmt::format("the run goes on as it began, but {}", gap_->what()));
    }
  }

  parallel::World const& world_;
  std::size_t free_host_bytes_;
  radiation::Problem problem_;
  bool keeps_checkpoint_;
  radiation::Model model_;
  std::optional<radiation::Grouping> listed_groups_;  ///< if the problem's have been extended
  std::optional<InputError> gap_;                     ///< in the groups or tables
  exec::Profile* profile_ = nullptr;
  std::optional<radiation::Simulation> simulation_;
  radiation::Results results_;
};

}  // namespace

std::unique_ptr<Job> make_radiation_job(io::Section const& input, parallel::World const& world) {
  return std::make_unique<RadiationJob>(input, world);
}

}  // namespace fluence
