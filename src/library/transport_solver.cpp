#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "fluence/transport.hpp"
#include "io/sha256.hpp"
#include "library/input.hpp"
#include "library/job.hpp"
#include "library/result_in_memory.hpp"
#include "library/timings.hpp"
#include "transport/simulation.hpp"
#include "transport/source/given_primaries.hpp"

namespace fluence::transport {
namespace {

std::vector<GivenPrimary> as_given(std::span<PrimaryParticle const> primaries) {
  std::vector<GivenPrimary> given;
  given.reserve(primaries.size());
  for (auto const& [code, energy, at, along, time, joins_event] : primaries) {
    given.push_back(
        {code, energy, {at[0], at[1], at[2]}, {along[0], along[1], along[2]}, time, joins_event});
  }
  return given;
}

/// Tells batches apart, as a file's hash does.
std::string hash_of(std::span<PrimaryParticle const> primaries) {
  std::vector<double> numbers;
  for (auto const& [code, energy, at, along, time, joins_event] : primaries) {
    numbers.insert(numbers.end(), {1.0 * code, energy, at[0], at[1], at[2], along[0], along[1],
                                   along[2], time, joins_event ? 1.0 : 0.0});
  }
  return io::sha256_of_bytes(as_bytes(std::span(numbers)));
}

}  // namespace

class Solver::Impl {
 public:
  Impl(Context const& context, fluence::Problem const& problem)
      : context_(context), given_(problem) {
    Call const call(context_);
    call.together([&] {
      io::Section const& input = input_.emplace(load_input(problem, "transport"));
      read_checkpoint_interval(input);
      keeps_sums_ = input.section("checkpoint").flag("keep", true);
      problem_ = read_problem(input);
      log_warnings(problem_.detector.warnings);
      log_warnings(problem_.sources.warnings);
      first_seed_ = problem_.seed;
      source_energy_ = primary_energy(problem_.sources);
      model_.emplace(problem_);
      if (call.world().is_root()) files_ = Identity::of({}, problem_.files());
      call.take_device();
    });
  }

  Result run(std::uint64_t events, std::optional<std::uint64_t> seed) {
    Call const call(context_);
    Origin origin;
    call.together([&] {
      fluence::Problem batch = with_seed(seed);
      io::Section const input = load_input(batch.set("run.events", events));
      read_primaries(input, problem_);
      origin = origin_of(batch, input);
    });
    return transport(call, origin);
  }

  Result run(std::span<PrimaryParticle const> primaries, std::optional<std::uint64_t> seed) {
    Call const call(context_);
    std::string const hash = hash_of(primaries);
    std::string const roots_hash = parallel::Ranks(call.world()).first_text(hash);
    Origin origin;
    call.together([&] {
      if (hash != roots_hash) {
        throw InputError({"primaries"}, "they differ between the ranks",
                         "pass the same on all, or give each rank a Context of its own");
      }
      Sources sources = sources_of(as_given(primaries), problem_.detector.volumes.back().solid);
      fluence::Problem batch = with_seed(seed);
      io::Section const input = load_input(batch.set("run.events", sources.events.count));
      problem_.seed = read_seed(input);
      problem_.primaries = primaries.size();
      problem_.replay.reset();
      problem_.sources = std::move(sources);
      warn_if_soft(std::ranges::max(primaries, {}, &PrimaryParticle::energy).energy);
      origin = origin_of(batch, input);
      origin.identity.files.emplace_back("primaries");
      origin.identity.hashes.push_back(hash);
    });
    return transport(call, origin);
  }

 private:
  fluence::Problem with_seed(std::optional<std::uint64_t> seed) const {
    // Far from the seeds 1, 2, 3... of other runs, and from those of their job arrays.
    constexpr std::uint64_t stride = 1'000'000'000'039;
    constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
    return fluence::Problem(given_).set("run.seed",
                                        seed.value_or((first_seed_ + stride * batches_) & largest));
  }

  /// Only [source] and [run] have been read again, and have their defaults in `input`.
  Origin origin_of(fluence::Problem const& batch, io::Section const& input) {
    for (char const* const key : {"source", "run"}) input_->copy_from(input, key);
    return {batch.source(), {input_->text(), files_.files, files_.hashes}};
  }

  void warn_if_soft(double greatest) {
    if (has_warned_ || greatest >= std::min(shower_energy, source_energy_ / 2)) return;
    has_warned_ = true;
    log_warning(
        fmt::format("these primaries have at most {0:.3g} MeV, but the physics was chosen for the "
                    "{1:.3g} MeV of [source]; set source.energy to {0:.3g} MeV or less",
                    greatest, source_energy_));
  }

  Result transport(Call const& call, Origin const& origin) {
    exec::Profile profile;
    std::optional<Simulation> simulation;
    call.together([&] {
      exec::HostRange const range(profile, "setup");
      model_->count_primaries();
      profile.declare("solve");  // so that it is listed before its parts
      simulation.emplace(call.world(), *model_, profile, temporary_results());
    });
    ++batches_;
    std::optional<Results> results;
    call.guarded([&] {
      exec::HostRange const range(profile, "solve");
      StopRequests stop(call);
      results = simulation->run(&stop);
    });
    return result_in_memory(call, origin, [&](io::ResultFile& file) {
      {
        exec::HostRange const range(profile, "output");
        simulation->write(file, *results, keeps_sums_);
      }
      Timings().write(file, call.world(), profile.totals());
    });
  }

  Context context_;
  fluence::Problem given_;
  std::optional<io::Section> input_;  ///< with its defaults
  Identity files_;                    ///< on the root: those that were read, and their hashes
  bool keeps_sums_ = true;
  Problem problem_;  ///< with the primaries of the last batch
  std::optional<Model> model_;
  std::uint64_t first_seed_ = 0;
  std::uint64_t batches_ = 0;
  double source_energy_ = 0;
  bool has_warned_ = false;
};

Solver::Solver(Context const& context, fluence::Problem const& problem)
    : impl_(std::make_unique<Impl>(context, problem)) {}

Solver::~Solver() = default;
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;

Result Solver::run(std::uint64_t events, std::optional<std::uint64_t> seed) {
  return impl_->run(events, seed);
}

Result Solver::run(std::span<PrimaryParticle const> primaries, std::optional<std::uint64_t> seed) {
  return impl_->run(primaries, seed);
}

}  // namespace fluence::transport
