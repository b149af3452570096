#include <fmt/format.h>

#include <future>
#include <optional>

#include "core/host_memory.hpp"
#include "core/log.hpp"
#include "exec/device.hpp"
#include "library/job.hpp"
#include "transport/phase_space_files.hpp"
#include "transport/report.hpp"
#include "transport/simulation.hpp"

namespace fluence {
namespace {

class TransportJob : public Job {
 public:
  TransportJob(io::Section const& input, parallel::World const& world)
      : world_(world),
        keeps_sums_(input.section("checkpoint").flag("keep", true)),
        problem_(transport::read_problem(input)) {
    log_warnings(problem_.detector.warnings);
    log_warnings(problem_.sources.warnings);
  }

  transport::Detector const* detector() const override { return &problem_.detector; }

  char const* solver() const override { return "transport"; }
  std::string describe() const override { return transport::describe(problem_); }

  std::pair<std::string, std::size_t> describe_sizes() const override {
    return {transport::describe_sizes(model_), 0};  // all ranks are alike
  }

  std::string describe_step() const override {
    return "Actions\n" + transport::Stepper::describe_step(problem_.stepping, model_.view());
  }

  std::vector<std::filesystem::path> inputs() const override { return problem_.files(); }

  std::vector<std::filesystem::path> companions(
      std::filesystem::path const& output) const override {
    std::vector<std::filesystem::path> files;
    files.reserve(problem_.tallies.phase_spaces.size());
    for (transport::PhaseSpaceRequest const& tally : problem_.tallies.phase_spaces) {
      files.push_back(transport::mcpl_beside(output, tally.name.text));
    }
    return files;
  }

  void write_companions(std::filesystem::path const& output) const override {
    if (problem_.tallies.phase_spaces.empty()) return;
    log_note(transport::write_mcpl_files(output));
  }

  void set_output(std::filesystem::path const& output) override { output_ = output; }

  void prepare(exec::Profile& profile) override {
    simulation_.emplace(world_, model_, profile, output_);
    // Each of the node's ranks copies its sums at the end, when a failure would lose them.
    require_host_bytes(sizeof(Uint128) * model_.view().named.end * world_.local_size(),
                       "adding up the tallies");
  }

  void restore(io::CheckpointReader const& checkpoint, std::uint64_t events) override {
    simulation_->restore(checkpoint, events);
    if (!world_.is_root()) return;
    for (std::string const& correction : transport::corrections_since(checkpoint, model_)) {
      log_warning(fmt::format("{} is of an earlier release: {}", checkpoint.path(), correction));
    }
  }

  void extend(io::ResultReader const* result, std::uint64_t events) override {
    simulation_->extend(result, events);
  }

  void solve(io::Checkpointer& checkpointer) override {
    // The results need the voxels' masses, which the host can find while a GPU transports.
    if (world_.is_root() && exec::is_gpu()) {
      weighing_ = std::async(std::launch::async, [this] { model_.voxel_masses(); });
    }
    results_ = simulation_->run(&checkpointer);
  }

  std::string describe_progress() const override {
    return fmt::format("{:.3f}%", 100 * simulation_->fraction_done());
  }

  void write(io::ResultFile& file) const override {
    simulation_->write(file, *results_, keeps_sums_);
  }

  /// If the output has changed, another run has taken over the first, and its checkpoint.
  void remove_working_files(std::filesystem::path const& output) override {
    simulation_->remove_event_files(output == output_);
  }

  std::string summarise(std::vector<exec::PhaseTime> const& seconds) const override {
    auto const [sort, launch] = simulation_->schedule();
    return fmt::format("Schedule    sort = \"{}\", launch = \"{}\"\n", name_of(sort),
                       name_of(launch)) +
           transport::summarise(model_, *results_, seconds_in(seconds, "solve"));
  }

 private:
  parallel::World const& world_;
  bool keeps_sums_;
  std::filesystem::path output_;
  transport::Problem problem_;
  transport::Model model_{problem_};
  std::future<void> weighing_;
  std::optional<transport::Simulation> simulation_;
  std::optional<transport::Results> results_;
};

}  // namespace

std::unique_ptr<Job> make_transport_job(io::Section const& input, parallel::World const& world) {
  return std::make_unique<TransportJob>(input, world);
}

}  // namespace fluence
