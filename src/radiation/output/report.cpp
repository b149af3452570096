#include "radiation/output/report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fluence::radiation {
namespace {

std::string counted(std::uint64_t count, char const* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bytes_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                     : fmt::format("{:.2f} GB", bytes / 1e9);
}

template <class Record, class Value>
Value sum_of(std::vector<Record> const& records, Value Record::*member) {
  Value sum = 0;
  for (Record const& record : records) sum += record.*member;
  return sum;
}

/// A NaN wins, so that the summary cannot hide one.
template <class Record, class Value>
Value most_of(std::vector<Record> const& records, Value Record::*member) {
  Value most = 0;
  for (Record const& record : records) {
    if (record.*member > most || std::isnan(record.*member)) most = record.*member;
  }
  return most;
}

std::string steps_text(std::optional<TimeControl> const& time) {
  if (!time) return "steady";
  if (time->adapts) return fmt::format("adaptive steps to {:.6g} ns", time->end);
  return fmt::format("{} of {:.6g} ns to {:.6g} ns", time->controls_error() ? "intervals" : "steps",
                     time->step, time->end);
}

std::string throughput_line(Results const& results, double seconds) {
  double const swept = static_cast<double>(results.unknowns) * results.sweeps;
  return fmt::format("Throughput  {:.3g} G unknowns/s ({} unknowns, {} in {:.3g} s)\n",
                     seconds > 0 ? 1e-9 * swept / seconds : 0, results.unknowns,
                     counted(results.sweeps, "sweep"), seconds);
}

std::string steps_line(TimeControl const& time, Results const& results) {
  std::vector<StepRecord> const& steps = results.history;
  double const sweeps = sum_of(steps, &StepRecord::iterations);
  if (time.controls_error()) {
    return fmt::format(
        "Steps       {}, with {:.1f} sweeps on average; {} rejected and {} retried\n",
        results.steps, sweeps / results.steps, results.rejections, results.retries);
  }
  return fmt::format(
      "Steps       {}, with {:.1f} sweeps on average and {} at most; {} retried\n"
      "Method      time.method = \"euler\", which does not control the error\n",
      steps.size(), sweeps / steps.size(), most_of(steps, &StepRecord::iterations),
      results.retries);
}

/// Ranks may differ. The batch shown is the smallest of those that stream, the tightest fit.
std::string residency_line(std::vector<RankRecord> const& ranks) {
  std::vector<RankRecord> streaming = ranks;
  std::erase_if(streaming, [](RankRecord const& rank) { return !rank.streamed; });
  std::string where = streaming.empty() ? "resident" : "streamed";
  if (!streaming.empty() && streaming.size() < ranks.size()) {
    where += fmt::format(" on {} of {} ranks", streaming.size(), ranks.size());
  }
  RankRecord const shown = std::ranges::min(
      streaming.empty() ? ranks : streaming, {},
      [](RankRecord const& rank) { return rank.batch_angles * rank.batch_groups; });
  return fmt::format("Flux        {}, {}, in batches of {} x {}\n",
                     bytes_text(sum_of(ranks, &RankRecord::angular_flux_bytes)), where,
                     counted(shown.batch_angles, "angle"), counted(shown.batch_groups, "group"));
}

std::string memory_line(std::vector<RankRecord> const& ranks) {
  return fmt::format("Peak memory {} on the device and {} on the host{}\n",
                     bytes_text(most_of(ranks, &RankRecord::gpu_peak_bytes)),
                     bytes_text(most_of(ranks, &RankRecord::host_peak_bytes)),
                     ranks.size() > 1 ? ", the most of any rank" : "");
}

std::string energy_balance(Results const& results, bool steady) {
  std::vector<StepRecord> const& steps = results.history;
  std::string text = fmt::format("Energy balance ({})\n", steady ? "GJ/ns" : "GJ");
  auto const row = [&](char const* name, double value) {
    text += fmt::format("  {:<24}{:>12.6g}\n", name, value);
  };
  if (!steady) {
    row("material at the start", results.initial_material_energy);
    row("radiation at the start", results.initial_radiation_energy);
  }
  row("source", sum_of(steps, &StepRecord::source_energy));
  row("inflow", sum_of(steps, &StepRecord::inflow_energy));
  row("outflow", sum_of(steps, &StepRecord::outflow_energy));
  if (!steady) {
    double const floor = sum_of(steps, &StepRecord::floor_energy);
    if (floor != 0) row("added by the floor", floor);
    row("material at the end", steps.back().material_energy);
    row("radiation at the end", steps.back().radiation_energy);
  }
  return text + fmt::format("  {:<24}{:>12.1e}\n",
                            steady ? "relative error" : "worst error of a step",
                            most_of(steps, &StepRecord::energy_error));
}

}  // namespace

std::string describe(Problem const& problem) {
  Geometry const geometry = problem.mesh.geometry;
  return fmt::format("{}{}, {}, {}, {}", counted(problem.share.whole.zones, "zone"),
                     geometry == Geometry::xyz
                         ? ""
                         : fmt::format(" in {} geometry{}", name_of(geometry),
                                       geometry == Geometry::xy ? ", 1 cm deep" : ""),
                     problem.bounds.empty() ? "grey" : counted(problem.groups(), "group"),
                     counted(problem.angles(), "angle"), steps_text(problem.time));
}

std::string summarise(Problem const& problem, Results const& results, double sweep_seconds) {
  std::string text = throughput_line(results, sweep_seconds);
  if (problem.time && !results.history.empty()) text += steps_line(*problem.time, results);
  text += fmt::format("Temperature {:.6g} to {:.6g} keV\n", results.coldest, results.hottest);
  if (!results.ranks.empty()) text += residency_line(results.ranks) + memory_line(results.ranks);
  if (!results.history.empty()) text += energy_balance(results, !problem.time);
  return text;
}

}  // namespace fluence::radiation
