#include "transport/stepping/light_scorer.hpp"

#include "transport/physics/grid.hpp"
#include "transport/tally/cell_lookup.hpp"
#include "transport/tally/event_scorer.hpp"
#include "transport/tally/scorer.hpp"

namespace fluence::transport {
namespace {

/// A batch holds the light of few trials, so most of its records add to the same few sums, and
/// atomic additions to one sum wait for each other. So a thread takes this many consecutive
/// records, and adds up those that are alike first.
constexpr std::uint32_t records_per_thread = 16;

/// What a photon's step decides about its score.
struct Emitter {
  std::uint64_t trial = 0;
  double weight = 1;
};

/// What both kernels work with.
struct LightScores {
  TallyLayout layout;
  NamedView named;
  SourceView source;
  Span<FixedSum> sums;
  LightBatch batch;

  FLUENCE_FUNCTION Emitter emitter(std::uint32_t index) const {
    EmittingStep const& step = batch.steps[index];
    return {source.trial_of(step.history), source.weight_of(step.history) * step.weight};
  }
};

/// Counts photons into one block. It adds them to the sums when their bin or their emitter changes,
/// and at `flush`.
class PhotonCounter {
 public:
  FLUENCE_FUNCTION PhotonCounter(LightScores const& scores, Block const& block)
      : scores_(scores), block_(block) {}

  FLUENCE_FUNCTION void add(Emitter emitter, std::uint32_t bin, std::uint32_t photons = 1) {
    if (bin != bin_ || emitter.trial != emitter_.trial || emitter.weight != emitter_.weight) {
      flush();
      bin_ = bin;
      emitter_ = emitter;
    }
    photons_ += photons;
  }

  /// How photons are grouped varies from run to run, and must not change a bit. So each counts as
  /// its weight in the sums' unit, and what rounding takes from the product is added too.
  FLUENCE_FUNCTION void flush() {
    if (photons_ == 0) return;
    double const each = std::rint(emitter_.weight / FixedSum::unit) * FixedSum::unit;
    double const product = each * photons_;
    add_signed(product);
    if (each != 1) add_signed(std::fma(each, photons_, -product));
    photons_ = 0;
  }

 private:
  FLUENCE_FUNCTION void add_signed(double value) const {
    Scorer(scores_.layout, scores_.sums, emitter_.trial, value).add(block_, bin_, 0, 1);
  }

  LightScores const& scores_;
  Block const& block_;
  Emitter emitter_;
  std::uint32_t bin_ = 0;
  double photons_ = 0;
};

struct ScoreFates {
  LightScores scores;

  FLUENCE_FUNCTION void operator()(std::uint32_t thread) const {
    std::uint32_t const first = thread * records_per_thread;
    std::uint32_t const end = min(first + records_per_thread, scores.batch.counts.size);
    PhotonCounter counter(scores, scores.named.light.fates);
    for (std::uint32_t fate = 0; fate < LightTallies::fate_count; ++fate) {
      for (std::uint32_t i = first; i < end; ++i) {
        std::uint32_t const photons = count_of(fate, scores.batch.counts[i]);
        if (photons == 0) continue;
        counter.add(fate == LightTallies::unweighted ? Emitter{scores.emitter(i).trial, 1}
                                                     : scores.emitter(i),
                    fate, photons);
      }
    }
    counter.flush();
  }

  FLUENCE_FUNCTION static std::uint32_t count_of(std::uint32_t fate, PhotonCounts const& counts) {
    switch (fate) {
      case LightTallies::absorbed:
        return counts.absorbed;
      case LightTallies::detected:
        return counts.detected;
      case LightTallies::escaped:
        return counts.escaped;
      case LightTallies::lost:
        return counts.lost;
      default:
        return counts.generated;
    }
  }
};

struct ScoreDetections {
  LightScores scores;
  Hierarchy hierarchy;
  EventBins event_bins;

  FLUENCE_FUNCTION void operator()(std::uint32_t thread) const {
    std::uint32_t const first = thread * records_per_thread;
    Span<DetectedPhoton const> const photons = scores.batch.detected.subspan(
        first, min(scores.batch.detected.size - first, records_per_thread));
    LightTallies const& light = scores.named.light;
    PhotonCounter by_volume(scores, light.volumes);
    for (DetectedPhoton const& photon : photons) {
      by_volume.add(scores.emitter(photon.step),
                    scores.named.rows[light.first_row + photon.volume]);
    }
    by_volume.flush();
    for (SensorTally const& tally : light.sensors) score_sensors(tally, photons);
  }

  FLUENCE_FUNCTION void score_sensors(SensorTally const& tally,
                                      Span<DetectedPhoton const> photons) const {
    PhotonCounter by_sensor(scores, tally.block);
    PhotonCounter by_time(scores, tally.times.block);
    PhotonCounter by_wavelength(scores, tally.wavelengths.block);
    for (DetectedPhoton const& photon : photons) {
      if (!scores.named.roles[tally.first_role + photon.volume].sensitive) continue;
      if (!tally.window.contains(photon.time)) continue;
      std::uint32_t const cell = cell_at(photon.path, tally, scores.named, hierarchy);
      if (cell == no_cell) continue;
      Emitter const emitter = scores.emitter(photon.step);
      auto const add_to_spectrum = [&](PhotonCounter& counter,
                                       SensorTally::Spectrum const& spectrum, double value) {
        if (spectrum.bins == 0) return;
        std::uint32_t const bin = last_not_above(value, spectrum.bins, [&](std::uint32_t i) {
          return scores.named.edges[spectrum.first_edge + i];
        });
        counter.add(emitter, (tally.per_cell ? cell * spectrum.bins : 0) + bin);
      };
      by_sensor.add(emitter, cell);
      add_to_spectrum(by_time, tally.times, photon.time);
      add_to_spectrum(by_wavelength, tally.wavelengths, 2 * pi * hbar_c / photon.energy);
      if (tally.per_event == EventBins::no_tally) continue;
      std::uint64_t const event = scores.source.event_of(scores.batch.steps[photon.step].history);
      add_event_deposit(event_bins, tally.per_event, event, cell, 1);
    }
    by_sensor.flush();
    by_time.flush();
    by_wavelength.flush();
  }
};

std::uint32_t threads_for_records(std::uint32_t records) {
  return (records + records_per_thread - 1) / records_per_thread;
}

}  // namespace

void score_light(Params const& params, RunScores const& scores, LightBatch const& batch) {
  LightScores const light{params.tallies, params.named, params.source, scores.sums, batch};
  exec::launch("score_fates", threads_for_records(batch.counts.size), ScoreFates{light});
  exec::launch("score_detections", threads_for_records(batch.detected.size),
               ScoreDetections{light, params.hierarchy, scores.event_bins});
}

}  // namespace fluence::transport
