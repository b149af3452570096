#include "library/restart.hpp"

#include <fmt/format.h>

#include "library/build.hpp"
#include "library/failure.hpp"
#include "library/merged_provenance.hpp"

namespace fluence {
namespace {

std::string describe_finished(std::filesystem::path const& results, Identity const& run) {
  std::string start = results.string() + " is already finished, and is left as it is";
  if (run.extent() == 0) return start;
  return fmt::format("{0}. It has {1} = {2}; to extend it, raise {1}", start, run.extent_key(),
                     run.setting(run.extent_key()));
}

}  // namespace

Restart::Restart(parallel::World const& world, OutputFiles const& files)
    : ranks_(world), results_(files.results()), path_(files.checkpoint()) {
  if (world.all(!world.is_root() || exists(files.checkpoint()))) {
    checkpoint_.emplace(world, path_);
  } else if (world.is_root()) {
    if (!exists(results_)) {
      throw InputError({path_}, "there is no checkpoint here, nor a finished result beside it",
                       "give the same -o as the earlier run, or run without --restart");
    }
    path_ = finished_.emplace(results_).path();
  }
}

Identity Restart::identity() const {
  return checkpoint_ ? Identity::read(*checkpoint_) : Identity::read(*finished_);
}

void Restart::check(Identity const& identity, std::string const& given) {
  char const* const kind = checkpoint_ ? "checkpoint" : "result";
  if (finished_ && is_merged(*finished_)) {
    throw InputError({path_}, "this result is merged from several runs, and cannot be extended",
                     "extend one of those or run another seed, and merge again");
  }
  Identity const stored = this->identity();
  if (std::string const changes = identity.difference_but_extent(stored, given); !changes.empty()) {
    throw InputError({path_}, fmt::format("the {} is of a different problem: {}", kind, changes),
                     "undo that, or run without --restart to begin again");
  }
  if (char const* const key = identity.extent_key(); identity.extent() < stored.extent()) {
    throw InputError({path_},
                     fmt::format("{} was {} and is now {}, but a restart cannot shorten a run", key,
                                 stored.setting(key), identity.setting(key)),
                     fmt::format("set it to {} or more, or run without --restart to begin again",
                                 stored.setting(key)));
  }
  events_ = stored.integer("run.events").value_or(0);

  bool const asks_no_more =
      identity.extent() == stored.extent() &&
      identity.setting("output.snapshots") == stored.setting("output.snapshots");
  if (asks_no_more && (finished_ || is_kept_from_finished_run(stored, given))) {
    already_finished_ = describe_finished(results_, stored);
    return;
  }
  if (finished_) check_extensible();
  if (!identity.old_defaults_needed(stored, given).empty())
    return;  // it is checked again with that
  std::string const writer =
      checkpoint_ ? checkpoint_->read_text("run/commit") : finished_->text_attribute("commit");
  if (writer != commit()) {
    log_warning(fmt::format("commit {} wrote the {}, and this is {}", writer, kind, commit()));
  }
}

void Restart::check_extensible() const {
  if (finished_->text_attribute("solver") == "radiation") {
    throw InputError({path_}, "this run has finished, and no checkpoint has kept its angular flux",
                     "run without --restart, and with checkpoint.keep = true to extend it later");
  }
  char const* const remedy = "run the further events with another run.seed, and use fluence merge";
  if (finished_->format() == 1) {
    throw InputError({path_},
                     "this result is in format 1, which lacks the exact sums that extending needs",
                     "run without --restart to begin again");
  }
  if (!finished_->has("/restart/format")) {
    throw InputError(
        {path_}, "this run had checkpoint.keep = false, so it lacks the sums that extending needs",
        remedy);
  }
  if (finished_->read_value<std::int64_t>("/restart/format") != io::checkpoint_format) {
    throw InputError({path_}, "another release wrote this result's sums, in a format of its own",
                     fmt::format("extend it with that release, or {}", remedy));
  }
}

/// Radiation's checkpoint outlives its run if `checkpoint.keep` is set. A result that is missing or
/// damaged is no obstacle, since the checkpoint will give it again.
bool Restart::is_kept_from_finished_run(Identity const& identity, std::string const& given) const {
  bool is_kept = false;
  attempt([&] {
    Identity const finished = Identity::read(io::ResultReader(results_));
    is_kept = finished.setting("solver") == "radiation" &&
              finished.setting("checkpoint.keep") == "true" &&
              identity.difference_from(finished, given).empty();
  });
  return is_kept;
}

std::uint64_t Restart::restore(Job& job, Timings& timings) const {
  std::uint64_t const events = ranks_.gather(events_)[0];
  if (checkpoint_) {
    job.restore(*checkpoint_, events);
    timings.restore(*checkpoint_);
    return checkpoint_->read_value<std::uint64_t>("run/restarts") + 1;
  }
  io::ResultReader const* const result = finished_ ? &*finished_ : nullptr;
  timings.restore(ranks_, result);
  job.extend(result, events);
  return result != nullptr ? result->read_value<std::int64_t>("/provenance/restarts") + 1 : 0;
}

std::optional<Identity> find_shorter_run(std::filesystem::path const& results,
                                         Identity const& identity, std::string const& given) {
  std::optional<Identity> shorter;
  attempt([&] {
    io::ResultReader const result(results);
    Identity const stored = Identity::read(result);
    if (stored.setting("solver") == "transport" && !is_merged(result) &&
        identity.difference_but_extent(stored, given).empty() &&
        stored.extent() <= identity.extent()) {
      shorter = stored;
    }
  });
  return shorter;
}

}  // namespace fluence
