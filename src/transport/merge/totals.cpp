#include "transport/merge/totals.hpp"

#include <algorithm>
#include <cmath>

namespace fluence::transport {
namespace {

constexpr char const* unlike_the_first = "is not as in the first of the results";

bool is_energy_total(std::string const& path) { return path.starts_with("/tallies/energy/"); }

bool is_total(std::string const& path) {
  return path.starts_with("/counters/") || path.ends_with("/batches") || is_energy_total(path);
}

/// A result's totals of energy have the weights scaled to a mean of 1. This undoes that.
double mean_weight_of(io::ResultReader const& run) {
  return weighted_primaries(run) / run.read_value<std::int64_t>("/counters/primaries");
}

bool has_a_row_per_event(std::string const& path) {
  return path.starts_with("/source/event_") || path.starts_with("/tallies/events/");
}

/// Other builds may round an edge or a mass differently.
bool nearly_equal(std::vector<double> const& first, std::vector<double> const& second) {
  double largest = 0;
  for (double const value : first) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return std::ranges::equal(first, second, [&](double a, double b) {
    return a == b || std::abs(a - b) <= 1e-6 * largest;
  });
}

}  // namespace

double weighted_primaries(io::ResultReader const& run) {
  auto const primaries = run.read_value<std::int64_t>("/counters/primaries");
  run.require(primaries > 0 && run.read_value<std::int64_t>("/counters/events") > 0, "/counters/",
              "counts no events");
  if (run.format() == 1) return primaries;  // which applied no weights
  auto const weight = run.read_value<double>("/counters/weighted_primaries");
  run.require(std::isnormal(weight), "/counters/weighted_primaries", "is zero, or not a number");
  return weight;
}

void MergedTotals::add(io::ResultReader const& run, std::string const& path) {
  if (path.starts_with("/failures/") || path.starts_with("/source/skipped/")) return;
  if (is_total(path)) return add_up(run, path);
  if (!has_a_row_per_event(path)) return compare(run, path);
  io::Dataset rows = run.read(path);
  std::size_t const events = run.read_value<std::int64_t>("/counters/events");
  run.require(rows.shape == std::vector{events}, path, "does not have a value for each event");
  join(run, path, std::move(rows));
}

void MergedTotals::finish_run(io::ResultReader const& run, std::string const& options) {
  add_failures(run, options);
  add_skipped(run);
  earlier_primaries_ += run.read_value<std::int64_t>("/counters/primaries");
  earlier_weight_ += weighted_primaries(run);
  earlier_events_ += run.read_value<std::int64_t>("/counters/events");
}

void MergedTotals::add_up(io::ResultReader const& run, std::string const& path) {
  io::Dataset own = is_energy_total(path) ? run.read_as<double>(path) : run.read(path);
  run.require(own.shape.empty(), path, "is not a single value");
  if (is_energy_total(path)) own.as<double>()[0] *= mean_weight_of(run);
  auto const [entry, is_new] = datasets_.try_emplace(path, own);
  io::Dataset& total = entry->second;
  run.require(own.values.index() == total.values.index(), path, unlike_the_first);
  if (is_new) return;
  std::visit([&]<class T>(std::vector<T>& sum) { sum[0] += own.as<T>()[0]; }, total.values);
}

void MergedTotals::join(io::ResultReader const& run, std::string const& path, io::Dataset rows,
                        std::size_t most_rows) {
  if (auto const list = datasets_.find(path); list != datasets_.end()) {
    run.require(rows.has_rows_like(list->second), path, unlike_the_first);
    list->second.append(rows, most_rows);
  } else {
    datasets_[path] = std::move(rows);
  }
}

void MergedTotals::compare(io::ResultReader const& run, std::string const& path) {
  io::Dataset const own = run.read(path);
  io::Dataset const& first = datasets_.try_emplace(path, own).first->second;
  auto const is_real = [](io::Dataset const& dataset) {
    return std::holds_alternative<std::vector<double>>(dataset.values);
  };
  bool const is_equal = is_real(own) && is_real(first)
                            ? nearly_equal(first.as<double>(), own.as<double>())
                            : own.values == first.values;
  run.require(is_equal && own.shape == first.shape, path, unlike_the_first);
}

/// Primaries and events are numbered on through the runs, as the per-event lists are.
void MergedTotals::add_failures(io::ResultReader const& run, std::string const& options) {
  constexpr std::size_t most = 100;
  auto primaries = run.read_list<std::int64_t>("/failures/primary");
  auto events = run.read_list<std::int64_t>("/failures/event");
  auto replays = run.read_list<std::string>("/failures/replay");
  for (std::int64_t& primary : primaries) primary += earlier_primaries_;
  for (std::int64_t& event : events) event += earlier_events_;
  for (std::string& replay : replays) replay.insert(0, options);

  io::Datasets columns{{"/failures/primary", io::Dataset::list(primaries, "1")},
                       {"/failures/event", io::Dataset::list(events, "1")},
                       {"/failures/replay", io::Dataset::list(replays, "none")}};
  for (std::string const& path : run.names()) {
    if (!path.starts_with("/failures/")) continue;
    io::Dataset column = columns.contains(path) ? columns[path] : run.read(path);
    run.require(!column.shape.empty() && column.shape[0] == primaries.size(), path,
                "does not have a row for each track");
    join(run, path, std::move(column), most);
  }
}

void MergedTotals::add_skipped(io::ResultReader const& run) {
  auto const reasons = run.read_list<std::string>("/source/skipped/reason");
  auto const codes = run.read_list<std::int64_t>("/source/skipped/pdg");
  auto const counts = run.read_list<std::int64_t>("/source/skipped/count");
  auto const energies = run.read_list<double>("/source/skipped/energy");
  std::size_t const kinds = reasons.size();
  run.require(codes.size() == kinds && counts.size() == kinds && energies.size() == kinds,
              "/source/skipped/", "has lists of different lengths");
  for (std::size_t i = 0; i < kinds; ++i) {
    auto& [count, energy] = skipped_[{reasons[i], codes[i]}];
    count += counts[i];
    energy += energies[i] * mean_weight_of(run);
  }
}

io::Datasets MergedTotals::result() && {
  double const mean_weight = earlier_weight_ / earlier_primaries_;
  for (auto& [path, total] : datasets_) {
    if (is_energy_total(path)) total.as<double>()[0] /= mean_weight;
  }

  std::vector<std::string> reasons;
  std::vector<std::int64_t> codes;
  std::vector<std::int64_t> counts;
  std::vector<double> energies;
  for (auto const& [kind, sums] : skipped_) {
    reasons.push_back(kind.first);
    codes.push_back(kind.second);
    counts.push_back(sums.first);
    energies.push_back(sums.second / mean_weight);
  }
  datasets_["/source/skipped/reason"] = io::Dataset::list(reasons, "none");
  datasets_["/source/skipped/pdg"] = io::Dataset::list(codes, "1");
  datasets_["/source/skipped/count"] = io::Dataset::list(counts, "1");
  datasets_["/source/skipped/energy"] = io::Dataset::list(energies, "MeV");
  return std::move(datasets_);
}

}  // namespace fluence::transport
