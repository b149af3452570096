#include "transport/problem.hpp"

#include <tuple>

#include "transport/detector_input.hpp"

namespace fluence::transport {
namespace {

using io::Dimension;
using io::Section;

void read_physics(Section const& physics, Problem& problem) {
  physics.allow({"list", "range_cut", "msc", "muons", "rayleigh", "optical"});
  physics.set_default("range_cut", "auto");
  if (!physics.is("range_cut", "auto")) {
    problem.range_cut = physics.positive_quantity("range_cut", Dimension::length);
  }
  problem.msc = physics.flag("msc", true);
}

}  // namespace

std::vector<std::filesystem::path> Problem::files() const {
  std::vector all = detector.files;
  all.insert(all.end(), field.files.begin(), field.files.end());
  all.insert(all.end(), sources.files.begin(), sources.files.end());
  return all;
}

PrimaryRange Problem::primary_range() const {
  return replay ? PrimaryRange{*replay, *replay + 1} : PrimaryRange{0, primaries};
}

EventRange Problem::event_range() const {
  if (replay) return {sources.view().event_of(*replay), 1};
  return {0,
          sources.events.empty() ? primaries / sources.primaries_per_event : sources.events.count};
}

Trials Problem::trials() const {
  if (sources.events.is_phase_space) {
    return {.count = event_range().count, .common_weight = 1 / sources.events.weight_unit};
  }
  if (replay) return {1};
  if (sources.events.empty()) return {primaries / sources.indices_per_decay};
  std::vector<std::uint32_t> sizes(sources.events.count);
  for (std::uint32_t const event : sources.events.primary_events) ++sizes[event];
  return {sizes.size(), sizes, sources.events.relative_weights};
}

std::uint64_t Problem::counted_primaries(std::uint64_t started) const {
  if (sources.events.is_phase_space) return event_range().count;
  return replay ? started : started / sources.indices_per_decay;
}

Problem read_problem(Section const& input) {
  input.allow({"solver", "geometry", "region", "importance", "physics", "light", "field", "source",
               "run", "tallies", "stepping", "checkpoint"});
  Problem problem;
  read_physics(input.section("physics"), problem);
  input.section("run").allow({"events", "primaries_per_event", "seed", "replay"});

  problem.detector = read_detector(input);
  problem.physics = read_physics_settings(input, problem.detector);
  problem.stepping = read_stepping(input.section("stepping"),
                                   {PhysicsList::precise, problem.physics.rayleigh.value_or(true)});
  problem.geometry_file = problem.detector.files.front();
  problem.field = read_fields(input, problem.detector);
  if (input.has("tallies")) {
    std::tie(problem.scoring, problem.tallies) =
        read_tallies(input.section("tallies"), problem.detector);
  }
  problem.tallies.light = problem.physics.optical;
  if (!problem.tallies.light && !problem.tallies.sensors.empty()) {
    throw InputError(problem.tallies.sensors.front().name.where,
                     "[[tallies.sensors]] counts optical photons, and the run has none",
                     "set physics.optical = true, or remove it");
  }
  problem.importances = read_importances(input, problem.detector, problem.tallies);
  read_primaries(input, problem);
  return problem;
}

std::uint64_t read_seed(Section const& input) {
  return input.section("run").integer("seed", 0, std::numeric_limits<std::int64_t>::max(), 1);
}

void read_primaries(Section const& input, Problem& problem) {
  Section const run = input.section("run");
  problem.seed = read_seed(input);
  std::tie(problem.sources, problem.primaries) = read_sources(input, problem.detector);
  if (!problem.physics.optical && problem.sources.has_light()) {
    throw InputError(input.where("source"), "a source of optical photons needs physics.optical",
                     "set physics.optical = true");
  }
  if (problem.sources.has_weights) {
    refuse_analogue_tallies(problem.tallies, "the source's particles have different weights");
  }
  if (run.has("replay")) {
    problem.replay = run.integer("replay", 0, problem.primaries - 1);
    problem.sources.events.relative_weights.clear();  // one primary is its own mean
  }
}

}  // namespace fluence::transport
