#include "library/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace fluence {

void add_time(std::vector<exec::PhaseTime>& phases, exec::PhaseTime const& time) {
  auto const found = std::ranges::find(phases, time.name, &exec::PhaseTime::name);
  if (found == phases.end()) return phases.push_back(time);
  found->seconds += time.seconds;
}

void Timings::add_earlier(std::vector<exec::PhaseTime>& phases) const {
  for (exec::PhaseTime const& time : earlier_) add_time(phases, time);
}

void Timings::restore(io::CheckpointReader const& checkpoint) {
  take_lines(checkpoint.read_text("run/timings"));
}

void Timings::restore(parallel::Ranks const& ranks, io::ResultReader const* result) {
  std::string const group = "/timings/";
  std::string lines;
  for (std::string const& path : result != nullptr ? result->names() : std::set<std::string>()) {
    if (!path.starts_with(group)) continue;
    std::vector<double> const seconds = result->read_list<double>(path);
    if (!seconds.empty()) lines += fmt::format("{} {}\n", seconds[0], path.substr(group.size()));
  }
  take_lines(ranks.first_text(lines));
}

/// Each has a number of seconds and a phase.
void Timings::take_lines(std::string const& text) {
  std::istringstream lines(text);
  for (exec::PhaseTime time; lines >> time.seconds >> std::ws && std::getline(lines, time.name);) {
    earlier_.push_back(time);
  }
}

void Timings::save(io::CheckpointWriter& checkpoint, std::vector<exec::PhaseTime> phases) const {
  add_earlier(phases);
  std::string lines;
  for (auto const& [name, seconds] : phases) lines += fmt::format("{} {}\n", seconds, name);
  checkpoint.write_text("run/timings", lines);
}

std::vector<exec::PhaseTime> Timings::write(io::ResultFile& file, parallel::World const& world,
                                            std::vector<exec::PhaseTime> phases) const {
  add_earlier(phases);
  for (auto& [name, seconds] : phases) {
    std::vector<double> const by_rank = world.gather(seconds);
    file.write("/timings/" + name, by_rank, "s");
    seconds = std::ranges::max(by_rank);
  }
  return phases;
}

std::string describe_timings(std::vector<exec::PhaseTime> const& slowest) {
  std::string text = "Time per phase (s, slowest rank)\n";
  for (auto const& [phase, seconds] : slowest) {
    if (phase == "run" || phase == "step" || seconds == 0) continue;
    bool const outermost = phase == "setup" || phase == "solve" || phase == "output";
    text += fmt::format("  {:<24}{:>12.3f}\n", (outermost ? "" : "  ") + phase, seconds);
  }
  return text;
}

}  // namespace fluence
