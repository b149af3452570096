#include "transport/stored_run.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace fluence::transport {
namespace {

/// The sums count weights in a unit that the events' own weights decide. This tells whether a
/// longer run gives the first `events` the same weights in its unit.
double mean_absolute_weight(Problem const& problem, std::uint64_t events) {
  std::vector<double> const& weights = problem.sources.events.relative_weights;
  double sum = 0;
  for (std::size_t i = 0; i < min<std::size_t>(events, weights.size()); ++i) {
    sum += std::fabs(weights[i]);
  }
  return weights.empty() ? 1 : sum / events;
}

void check_weights(std::string const& file, double stored, Problem const& problem,
                   std::uint64_t events) {
  if (stored == mean_absolute_weight(problem, events)) return;
  throw InputError({file},
                   "the added events have far greater weights than those that its sums were "
                   "scaled for",
                   "run without --restart to begin again");
}

/// A stretch of the present run's sums, whose start the stored run has.
struct SumSegment {
  std::size_t first = 0;
  std::size_t stored = 0;
  std::size_t stride = 1;  ///< of those that are still wanted, among the stored run's sums
};

/// A run has fewer batches than a longer one only while each of its trials has a batch to itself.
/// So a trial's batch is the same in both, and further batches and events follow the stored ones.
std::vector<SumSegment> stored_segments(Model const& model, std::uint64_t events,
                                        std::uint64_t format) {
  Problem const& problem = model.problem();
  if (problem.replay) events = 1;
  bool const is_trial_an_event = problem.replay || !problem.sources.events.empty();
  std::uint64_t const per_event =
      problem.sources.primaries_per_event / problem.sources.indices_per_decay;
  std::uint64_t const most_batches = std::bit_ceil(is_trial_an_event ? events : events * per_event);

  std::vector<SumSegment> segments;
  auto const add = [&](Block block, std::size_t stride = 1) {
    block.batches = min<std::uint64_t>(block.batches, most_batches);
    segments.push_back({block.first, block.size(), stride});
  };
  Params const params = model.view();
  add({0, params.tallies.batches, params.tallies.per_batch()});
  for (CellTally const& tally : params.named.cells) add(tally.block);
  for (EventTally const& tally : params.named.events) {
    add({tally.block.first, 1, static_cast<std::uint32_t>(events), tally.block.scores});
  }
  // Format 1 had a dose after each voxel's energy.
  for (MeshTally const& tally : params.named.meshes) add(tally.block, format == 1 ? 2 : 1);
  for (SpectrumTally const& tally : params.named.spectra) add(tally.block);
  for (FluenceTally const& tally : params.named.fluences) add(tally.block);
  for (TimeTally const& tally : params.named.times) add(tally.block);
  for (PulseHeightTally const& tally : params.named.pulse_heights) add(tally.block);
  LightTallies const& light = params.named.light;
  for (Block const& block : {light.fates, light.volumes}) add(block);
  for (SensorTally const& tally : light.sensors) {
    for (Block const& block : {tally.block, tally.times.block, tally.wavelengths.block}) add(block);
  }
  std::ranges::sort(segments, {}, &SumSegment::first);
  return segments;
}

/// Every restart's sums pass through here, to where the present run has them.
std::vector<Uint128> place_sums(std::string const& file, std::vector<Uint128> stored,
                                Model const& model, std::uint64_t events,
                                std::uint64_t format = io::checkpoint_format) {
  std::vector<SumSegment> const segments = stored_segments(model, events, format);
  std::size_t expected = 0;
  for (SumSegment const& segment : segments) expected += segment.stored * segment.stride;
  if (stored.size() != expected) {
    throw InputError({file}, "its sums are not those of this problem's tallies",
                     "restart with the version that wrote it, or run without --restart");
  }
  std::size_t const size = model.named_tallies().view().end;
  if (format == io::checkpoint_format && stored.size() == size) return stored;
  std::vector<Uint128> sums(size);
  Uint128 const* next = stored.data();
  for (auto const& [first, count, stride] : segments) {
    for (std::size_t i = 0; i < count; ++i, next += stride) sums[first + i] = *next;
  }
  return sums;
}

}  // namespace

void store_totals(io::CheckpointWriter& checkpoint, Model const& model, Results const& results) {
  Problem const& problem = model.problem();
  checkpoint.write("sums", results.tallies.sums());
  checkpoint.write_value("counters", results.counters);
  checkpoint.write("failures", results.failures);
  checkpoint.write_value("weight", mean_absolute_weight(problem, problem.event_range().count));
}

void store_totals(io::ResultFile& file, Model const& model, Results const& results) {
  Problem const& problem = model.problem();
  file.write("/restart/format", io::checkpoint_format, "1");
  file.write_words("/restart/sums", results.tallies.sums());
  file.write_words("/restart/counters", std::vector{results.counters});
  file.write_words("/restart/failures", results.failures);
  file.write("/restart/weight", mean_absolute_weight(problem, problem.event_range().count), "1");
}

StoredTotals read_totals(io::CheckpointReader const& checkpoint, Model const& model,
                         std::uint64_t events) {
  if (checkpoint.format() > 1) {
    check_weights(checkpoint.path(), checkpoint.read_value<double>("weight"), model.problem(),
                  events);
  }
  return {checkpoint.read_value<Counters>("counters"),
          place_sums(checkpoint.path(), checkpoint.read<Uint128>("sums"), model, events,
                     checkpoint.format()),
          checkpoint.read<FailedTrack>("failures")};
}

StoredTotals read_totals(io::ResultReader const& result, Model const& model, std::uint64_t events) {
  check_weights(result.path(), result.read_value<double>("/restart/weight"), model.problem(),
                events);
  auto const counters = result.read_words<Counters>("/restart/counters");
  result.require(counters.size() == 1, "/restart/counters", "has another shape");
  return {counters[0],
          place_sums(result.path(), result.read_words<Uint128>("/restart/sums"), model, events),
          result.read_words<FailedTrack>("/restart/failures")};
}

bool must_begin_again(io::CheckpointReader const& checkpoint, Problem const& problem) {
  return checkpoint.format() == 1 && !problem.sources.events.relative_weights.empty();
}

std::vector<std::string> corrections_since(io::CheckpointReader const& checkpoint,
                                           Model const& model) {
  if (checkpoint.format() > 1) return {};
  Problem const& problem = model.problem();
  if (must_begin_again(checkpoint, problem)) {
    return {"its sums lack the events' weights, so the run begins again from the first event"};
  }
  Params const params = model.view();
  std::vector<std::string> found;
  auto const name_if = [&](bool applies, char const* correction) {
    if (applies) found.push_back(std::string("from here on, ") + correction);
  };
  name_if(params.has_bins(),
          "steps end at the bins of meshes and profiles; what it holds was scored without that");
  name_if(params.named.meshes.size > 0, "a voxel's dose is its energy over its mass");
  name_if(std::ranges::any_of(params.physics.media,
                              [](Medium const& m) { return m.tracking_cut < lowest_energy; }),
          "electrons and positrons of 1 keV or less cross a vacuum or a thin gas");
  name_if(!problem.field.files.empty(),
          "a field map's azimuthal column counts under any of its names, such as 'B phi'");
  return found;
}

PrimaryRange added_primaries(Problem const& problem, std::uint64_t events) {
  if (problem.replay) return {};
  std::vector<std::uint32_t> const& listed = problem.sources.events.primary_events;
  std::uint64_t const earlier = listed.empty()
                                    ? events * problem.sources.primaries_per_event
                                    : std::ranges::lower_bound(listed, events) - listed.begin();
  return {earlier, problem.primaries};
}

}  // namespace fluence::transport
