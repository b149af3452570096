#include "transport/merge/merge.hpp"

#include <fmt/format.h>

#include "app/report.hpp"
#include "core/error.hpp"
#include "io/output_claim.hpp"
#include "io/output_path.hpp"
#include "library/identity.hpp"
#include "library/merged_provenance.hpp"
#include "transport/merge/event_lists.hpp"
#include "transport/phase_space_files.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

void check_merge_output(std::vector<fs::path> const& results, fs::path const& output) {
  for (fs::path const& result : results) {
    std::error_code ignored;
    if (!fs::equivalent(result, output, ignored)) continue;
    throw InputError({output.string()},
                     fmt::format("the merged result would overwrite its input {}", result.string()),
                     "name another output with -o, or leave this one out of the inputs");
  }
  io::require_replaceable(output);
}

/// Checks that results may be merged, in the order in which they are given.
class MergeCheck {
 public:
  explicit MergeCheck(io::ResultReader const& first)
      : first_(first.path()),
        format_(first.format()),
        commit_(first.text_attribute("commit")),
        identity_(Identity::read(first)) {}

  void admit(io::ResultReader const& result) {
    if (std::string const solver = result.text_attribute("solver"); solver != "transport") {
      throw InputError({result.path()}, fmt::format("this is a result of the {} solver", solver),
                       "merge only transport results, which are statistical");
    }
    if (result.format() != format_) {
      throw InputError({result.path()},
                       fmt::format("this result is in format {} and {} is in format {}, whose "
                                   "datasets differ in meaning",
                                   result.format(), first_, format_),
                       "merge each format by itself, or repeat the older runs");
    }
    std::string const difference = Identity::read(result).difference_as_part(identity_);
    if (!difference.empty()) {
      throw InputError(
          {result.path()},
          fmt::format("this is a different problem from that of {}: {}", first_, difference),
          "merge only runs that differ in run.seed and run.events");
    }
    for (std::int64_t const seed : seeds_of(result)) admit_seed(seed, result.path());
    std::string const commit = result.text_attribute("commit");
    if (commit != commit_ && other_commits_.insert(commit).second) {
      log_warning(fmt::format("commit {} wrote {}, and commit {} wrote {}", commit_, first_, commit,
                              result.path()));
    }
  }

 private:
  void admit_seed(std::int64_t seed, std::string const& file) {
    auto const [holder, is_new] = seeds_.try_emplace(seed, file);
    if (is_new) return;
    throw InputError({file},
                     fmt::format("this holds a run with the same seed as {}, run.seed = {}, so "
                                 "their showers would count twice",
                                 holder->second, seed),
                     "leave one out, or repeat it with another run.seed");
  }

  std::string first_;
  std::int64_t format_;
  std::string commit_;
  Identity identity_;
  std::set<std::string> other_commits_;
  std::map<std::int64_t, std::string> seeds_;  ///< each with the file that has it
};

/// A merged result's options already lead back to its own parts.
std::string options_to_repeat(io::ResultReader const& result) {
  if (is_merged(result)) return {};
  Identity const identity = Identity::read(result);
  return fmt::format("--set run.seed={} --set run.events={} ", seeds_of(result)[0],
                     identity.extent());
}

std::string summarise_merge(io::Datasets const& merged, std::size_t runs) {
  auto const count = [&](char const* path) { return merged.at(path).as<std::int64_t>()[0]; };
  auto const per_primary = [&](char const* path) {
    return merged.at(path).as<double>()[0] / count("/counters/primaries");
  };
  std::string text = fmt::format(
      "Merged {} run{}: {} primaries of {} events\nDeposited {:.6g} +- {:.3g} MeV per primary\n",
      runs, runs == 1 ? "" : "s", count("/counters/primaries"), count("/counters/events"),
      per_primary("/tallies/energy/deposited"), per_primary("/tallies/energy/deposited_error"));
  if (runs > 1 && (merged.contains("/source/event_number") ||
                   merged.contains("/counters/phase_space_particles"))) {
    text +=
        "The runs repeat the events of one file, so the errors keep the spread between those "
        "events\n";
  }
  return text;
}

void merge_files(std::vector<fs::path> const& results, fs::path const& output) {
  if (results.empty() || output.empty()) {
    throw InputError({"fluence merge"}, "a file's name is missing",
                     "name the results, and the output with -o");
  }
  check_merge_output(results, output);
  io::OutputClaim const claim({output});
  io::AtomicFile::try_out(output);

  io::ResultReader const first(results[0]);
  for (std::string const& tally : transport::phase_space_tallies(first)) {
    io::AtomicFile::try_out(transport::mcpl_beside(output, tally));
  }
  MergeCheck check(first);
  MergedProvenance provenance;
  std::vector<transport::MergePart> parts;
  std::vector<fs::file_time_type> written;
  for (fs::path const& file : results) {
    std::error_code ignored;  // the reader explains
    written.push_back(fs::last_write_time(file, ignored));
    io::ResultReader const result(file);
    check.admit(result);
    provenance.add(result);
    parts.push_back({file, options_to_repeat(result)});
  }
  io::Datasets const merged = transport::merge_results(parts);
  io::ResultFile file(output);
  transport::merge_event_lists(parts, file);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (fs::last_write_time(results[i]) == written[i]) continue;
    throw InputError({results[i].string()}, "this changed while it was being merged",
                     "merge again when its run has finished");
  }

  provenance.write(file, first);
  io::write_datasets(file, merged);
  if (!claim.renew()) throw std::runtime_error("another run has taken " + output.string());
  file.commit();
  fmt::print("{}Results are in {}\n", summarise_merge(merged, provenance.runs()), output.string());
  fmt::print("{}", transport::write_mcpl_files(output));
}

}  // namespace

int merge(std::vector<fs::path> const& results, fs::path const& output) {
  return run_alone([&] { merge_files(results, output); });
}

}  // namespace fluence
