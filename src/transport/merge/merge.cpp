#include "transport/merge/merge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "transport/merge/cell_rows.hpp"
#include "transport/merge/event_lists.hpp"
#include "transport/merge/pooled_estimates.hpp"
#include "transport/merge/totals.hpp"

namespace fluence::transport {
namespace {

/// The one total that has an error. It is pooled as a mean per primary.
constexpr char const* deposited_total = "/tallies/energy/deposited";

std::string group_of(std::string const& path) { return path.substr(0, path.rfind('/') + 1); }
std::string leaf_of(std::string const& path) { return path.substr(path.rfind('/') + 1); }

/// The datasets of a result that the solver wrote, and that fit in memory.
std::vector<std::string> solver_paths(io::ResultReader const& run) {
  std::vector<std::string> paths;
  std::ranges::copy_if(run.names(), std::back_inserter(paths), [](std::string const& path) {
    if (is_event_list(path)) return false;
    return path.starts_with("/tallies/") || path.starts_with("/counters/") ||
           path.starts_with("/source/") || path.starts_with("/failures/") ||
           path.starts_with("/physics/");
  });
  return paths;
}

bool has_event_file(io::ResultReader const& run) {
  return run.has("/source/event_number") || run.has("/counters/phase_space_particles");
}

/// The share of a run's primaries that a mean is taken over.
double share_of_primaries(io::ResultReader const& run, std::string const& path) {
  if (!path.starts_with("/tallies/exit_angle/")) return 1;
  auto const transmitted = run.read_value<double>("/tallies/exit_angle/transmitted");
  auto const backscattered = run.read_value<double>("/tallies/exit_angle/backscattered");
  std::string const leaf = leaf_of(path);
  if (leaf == "transmitted_energy") return transmitted;
  if (leaf == "backscattered_energy") return backscattered;
  return leaf == "mean" ? transmitted + backscattered : 1;
}

/// What a mean per event was divided by. Weights that are all zero count as equal.
double weighted_events(io::ResultReader const& run) {
  double const events = run.read_value<std::int64_t>("/counters/events");
  if (!has_event_file(run)) return events;
  auto const weights = run.read_list<double>("/source/event_weight");
  double const sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  return sum != 0 ? sum : events;
}

SampleSize sample_size(io::ResultReader const& run, std::string const& path) {
  double const events = run.read_value<std::int64_t>("/counters/events");
  double const primaries = run.read_value<std::int64_t>("/counters/primaries");
  if (path.starts_with("/tallies/events/")) {
    return {events, std::isnan(run.read_value<double>(path)) ? 0 : events};
  }
  if (path.starts_with("/tallies/pulse_heights/")) return {events, weighted_events(run)};
  return {has_event_file(run) ? events : primaries,
          weighted_primaries(run) * share_of_primaries(run, path)};
}

class Merger {
 public:
  explicit Merger(std::vector<MergePart> const& parts) : parts_(parts) {}

  io::Datasets merge() && {
    for (MergePart const& part : parts_) survey(io::ResultReader(part.file));
    for (MergePart const& part : parts_) add_means_and_totals(io::ResultReader(part.file), part);
    for (MergePart const& part : parts_) add_errors(io::ResultReader(part.file));

    io::Datasets merged = std::move(totals_).result();
    for (auto& [group, rows] : cells_) std::move(rows).move_into(merged);
    for (; !means_.empty(); means_.erase(means_.begin())) {
      store(means_.begin()->first, means_.begin()->second, merged);
    }
    recompute_spreads(merged);
    return merged;
  }

 private:
  /// A dataset that has an `_error` twin.
  struct Mean {
    std::vector<std::size_t> shape;
    std::string units;
    PooledEstimates pooled;
  };

  /// Checks that the run has the same datasets as the first, and finds the cells of all.
  void survey(io::ResultReader const& run) {
    std::vector<std::string> const paths = solver_paths(run);
    if (paths_.empty()) {
      paths_ = paths;
      share_events_ = has_event_file(run);
    }
    for (std::string const& path : paths_) run.require(run.has(path), path, "is missing");
    for (std::string const& path : paths) {
      if (!std::ranges::binary_search(paths_, path)) {
        io::ResultReader(parts_[0].file).require(false, path, "is missing");
      }
      if (!path.starts_with("/tallies/cells/") || leaf_of(path) != "volume") continue;
      auto const [rows, is_new] = cells_.try_emplace(group_of(path), group_of(path), run);
      if (!is_new) rows->second.include(run);
    }
  }

  void add_means_and_totals(io::ResultReader const& run, MergePart const& part) {
    for (std::string const& path : paths_) {
      bool const is_label = cells_.contains(group_of(path)) && CellRows::is_label(leaf_of(path));
      if (is_label || path.ends_with("_error")) continue;
      bool const is_mean = run.has(path + "_error");
      if (is_mean) add_means(run, path);
      if (!is_mean || path == deposited_total) totals_.add(run, path);
    }
    totals_.finish_run(run, part.options);
  }

  void add_means(io::ResultReader const& run, std::string const& path) {
    io::Dataset const own = read_bins(run, path);
    std::vector<double> const& values = own.as<double>();
    if (!means_.contains(path)) {
      means_.emplace(path, Mean{own.shape, own.units, {values.size(), share_events_}});
    }
    Mean& mean = means_.at(path);
    run.require(own.shape == mean.shape, path, "has another shape than in the first result");
    SampleSize const size = sample_size(run, path);
    auto const is_finite = [](double value) { return std::isfinite(value); };
    run.require(size.weight == 0 || std::ranges::all_of(values, is_finite), path,
                "holds a value that is not a number");
    mean.pooled.add_means(values, size);
  }

  void add_errors(io::ResultReader const& run) {
    for (auto& [path, mean] : means_) {
      io::Dataset means = read_bins(run, path);
      io::Dataset errors = read_bins(run, path + "_error");
      run.require(means.shape == mean.shape && errors.shape == mean.shape, path + "_error",
                  "has another shape than its mean");
      mean.pooled.add_errors({std::move(means.as<double>()), std::move(errors.as<double>())},
                             sample_size(run, path));
    }
  }

  /// Means or their errors, in the bins of the merged result. A cell that was left out had nothing.
  io::Dataset read_bins(io::ResultReader const& run, std::string const& path) {
    io::Dataset own = run.read_as<double>(path);
    if (path.starts_with(deposited_total)) {
      own.values = std::vector{run.read_value<double>(path) /
                               run.read_value<std::int64_t>("/counters/primaries")};
    }
    auto const cells = cells_.find(group_of(path));
    if (cells == cells_.end()) return own;
    std::vector<std::size_t> const rows = cells->second.rows_of(run);
    run.require(own.shape == std::vector{rows.size()}, path, "does not have a value for each cell");
    std::vector<double> all(cells->second.size());
    for (std::size_t i = 0; i < rows.size(); ++i) all[rows[i]] = own.as<double>()[i];
    return io::Dataset::list(std::move(all), own.units);
  }

  static void store(std::string const& path, Mean const& mean, io::Datasets& merged) {
    Estimates estimates = mean.pooled.result();
    if (path == deposited_total) {
      estimates.errors[0] *= merged.at("/counters/primaries").as<std::int64_t>()[0];
    } else {
      merged[path] = {std::move(estimates.means), mean.shape, mean.units};
    }
    merged[path + "_error"] = {std::move(estimates.errors), mean.shape, mean.units};
  }

  /// The statistics of per-event tallies come afresh from the joined lists. Events that the runs
  /// share are not independent samples, so the pooled errors then stay.
  void recompute_spreads(io::Datasets& merged) const {
    for (std::string const& path : paths_) {
      if (!path.starts_with("/tallies/events/") || !path.ends_with("mean")) continue;
      std::string const stem = path.substr(0, path.size() - std::string_view("mean").size());
      std::string const list = stem.ends_with('/') ? stem + "energy_deposit" : stem + "energy";
      bool const is_weighted = merged.contains("/source/event_weight") &&
                               merged.contains("/counters/weighted_primaries");
      auto const [mean, rms, resolution] = spread_of(
          merged.at(list).as<double>(),
          is_weighted ? merged.at("/source/event_weight").as<double>() : std::vector<double>());
      for (auto const& [name, estimate] :
           {std::pair{"mean", mean}, {"rms", rms}, {"resolution", resolution}}) {
        merged.at(stem + name).values = std::vector{estimate.mean};
        if (!share_events_) merged.at(stem + name + "_error").values = std::vector{estimate.error};
      }
    }
  }

  std::vector<MergePart> const& parts_;
  std::vector<std::string> paths_;  ///< sorted
  bool share_events_ = false;
  std::map<std::string, CellRows> cells_;  ///< by group
  std::map<std::string, Mean> means_;
  MergedTotals totals_;
};

}  // namespace

io::Datasets merge_results(std::vector<MergePart> const& parts) { return Merger(parts).merge(); }

}  // namespace fluence::transport
