#include "transport/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "transport/event_tallies.hpp"
#include "transport/light_output.hpp"
#include "transport/tally/logical_volumes.hpp"

namespace fluence::transport {
namespace {

std::string energy_text(double energy) {
  if (energy >= units::tev) return fmt::format("{:.5g} TeV", energy / units::tev);
  if (energy >= units::gev) return fmt::format("{:.5g} GeV", energy / units::gev);
  if (energy >= units::mev) return fmt::format("{:.5g} MeV", energy / units::mev);
  if (energy > 0 && energy < 0.1 * units::kev) return fmt::format("{:.5g} eV", energy / units::ev);
  return fmt::format("{:.5g} keV", energy / units::kev);
}

/// Stands in for exec::Uploader, and counts what that would copy.
struct ByteCounter {
  std::size_t bytes = 0;

  template <class T>
  Span<T const> operator()(std::vector<T> const& values) {
    bytes += values.size() * sizeof(T);
    return InPlace{}(values);
  }
};

std::string top_volumes(Problem const& problem, Tallies const& tallies) {
  constexpr std::size_t most = 5;
  std::vector<std::pair<Estimate, std::string>> rows;
  LogicalVolumes const logical(problem.detector);
  for (std::vector<std::uint32_t> const& entries : logical.entries) {
    Tallies::Indices deposits(entries.size());
    std::ranges::transform(entries, deposits.begin(), TallyLayout::deposit);
    rows.emplace_back(tallies.per_primary(deposits),
                      problem.detector.volumes[entries.front()].name);
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](auto const& a, auto const& b) { return a.first.mean > b.first.mean; });
  std::string text = "Top volumes (MeV per primary)\n";
  for (std::size_t i = 0; i < min(most, rows.size()) && rows[i].first.mean > 0; ++i) {
    auto const& [deposit, name] = rows[i];
    text += fmt::format("  {:<24}{:>12.6g}", name, deposit.mean);
    text += std::isnan(deposit.error) ? "\n" : fmt::format(" +- {:.3g}\n", deposit.error);
  }
  return text;
}

std::string skipped_text(SkippedParticles const& particles) {
  constexpr std::size_t most = 10;
  if (particles.empty()) return {};
  std::vector<std::pair<SkippedParticles::key_type, Skipped>> rows(particles.begin(),
                                                                   particles.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](auto const& a, auto const& b) { return a.second.energy > b.second.energy; });
  Skipped all;
  std::string text;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto const& [key, skipped] = rows[i];
    all = {all.count + skipped.count, all.energy + skipped.energy};
    if (i >= most) continue;
    text += fmt::format("  PDG {:<12}{:>10}{:>14}  {}\n", key.second, skipped.count,
                        energy_text(skipped.energy), name_of(key.first));
  }
  if (rows.size() > most) text += fmt::format("  and {} more kinds\n", rows.size() - most);
  return fmt::format("Not transported: {} particles, with {} of kinetic energy\n{}", all.count,
                     energy_text(all.energy), text);
}

std::string weights_text(std::vector<double> const& weights) {
  if (weights.empty()) return {};
  double sum = 0;
  double squares = 0;
  for (double const weight : weights) {
    sum += weight;
    squares += square(weight);
  }
  return fmt::format("Weights     applied; the {} events are worth {:.4g} of equal weight\n",
                     weights.size(), square(sum) / squares);
}

std::string killed_text(Problem const& problem, Results const& results) {
  constexpr std::size_t most = 5;
  std::string text;
  for (auto const& [fate, index] : killing_fates) {
    double const count = results.tallies.total({index});
    if (count == 0) continue;
    text +=
        fmt::format("  killed were {:.0f} {} tracks, with {:.3g} of the source energy\n", count,
                    fate, results.tallies.weighted_total({index + 1}) / results.balance().source);
  }
  for (std::size_t i = 0; i < min(most, results.failures.size()); ++i) {
    FailedTrack const& track = results.failures[i];
    auto const& [direction, energy, species] = track.particle;
    text += fmt::format(
        "  {}: {} of {} in '{}', at ({}, {}, {}) cm along ({:g}, {:g}, {:g})\n"
        "    from primary {} of event {}; to replay it, add {}\n",
        track.lost ? "lost" : "stuck", name_of(species), energy_text(energy),
        problem.detector.volumes[track.volume].name, track.position.x, track.position.y,
        track.position.z, direction.x, direction.y, direction.z, track.primary,
        problem.sources.view().event_of(track.primary), replay_option(track.primary));
  }
  return results.failures.size() > most ? text + "  more are in /failures\n" : text;
}

std::string resolutions_text(Model const& model, Tallies const& tallies) {
  NamedView const named = model.named_tallies().view();
  std::string text;
  for (std::uint32_t i = 0; i < named.events.size; ++i) {
    Block const& block = named.events[i].block;
    for (std::uint32_t score = 0; score < block.scores && block.bins > 1; ++score) {
      auto const [mean, rms, resolution] =
          spread_of(tallies.totals(block, score), tallies.trials().weights);
      std::string const& name = model.problem().tallies.events[i].name.text;
      text += fmt::format(
          "  {:<24}{:>12.6g} +- {:.3g}, rms {:.4g} +- {:.2g}, rms/mean {:.4g} +- {:.2g}\n",
          score == visible_score ? name + " (visible)" : name, mean.mean, mean.error, rms.mean,
          rms.error, resolution.mean, resolution.error);
    }
  }
  return text.empty() ? text : "Per event (MeV)\n" + text;
}

std::size_t sums_of(auto const& tally) { return tally.block.size(); }

std::size_t sums_of(SensorTally const& tally) {
  return tally.block.size() + tally.times.block.size() + tally.wavelengths.block.size();
}

std::string tally_sizes(Model const& model) {
  NamedView const named = model.named_tallies().view();
  TallyRequests const& requests = model.problem().tallies;
  std::string text;
  auto const list = [&](auto const& tallies, auto const& asked, char const* bins) {
    for (std::uint32_t i = 0; i < tallies.size; ++i) {
      Block const& block = tallies[i].block;
      text += fmt::format("{:<11}{:<24}{:>14} {:<7}x {:>4} batches{:>9.1f} MB\n",
                          text.empty() ? "Tallies" : "", asked[i].name.text, block.bins, bins,
                          block.batches, 1e-6 * sums_of(tallies[i]) * sizeof(FixedSum));
    }
  };
  list(named.cells, requests.cells, "cells");
  list(named.events, requests.events, "events");
  list(named.meshes, requests.meshes, "voxels");
  list(named.spectra, requests.spectra, "bins");
  list(named.fluences, requests.fluences, "bins");
  list(named.times, requests.times, "bins");
  list(named.pulse_heights, requests.pulse_heights, "bins");
  list(named.light.sensors, requests.sensors, "cells");
  return text;
}

std::string describe_primaries(Problem const& problem) {
  Sources const& sources = problem.sources;
  if (sources.events.is_phase_space) {
    return fmt::format("{} particles of {} histories, which count as the primaries,",
                       problem.primaries, sources.events.count);
  }
  if (!sources.events.empty()) {
    return fmt::format("{} primaries of {} events", problem.primaries, sources.events.count);
  }
  if (sources.has_decays)
    return fmt::format("{} decays", problem.primaries / sources.indices_per_decay);
  if (sources.cosmic_flux) {
    return fmt::format("{} cosmic muons, of {:.4g} per cm^2 and second,", problem.primaries,
                       *sources.cosmic_flux);
  }
  if (sources.beams.size() > 1) {
    return fmt::format("{} primaries of {} beams", problem.primaries, sources.beams.size());
  }
  Beam const& beam = sources.beams[0];
  return fmt::format("{} {} of {}{}", problem.primaries,
                     beam.is_optical ? "optical photons" : name_of(beam.particle.species),
                     energy_text(beam.particle.energy),
                     beam.spectrum.count > 0 ? " on average" : "");
}

}  // namespace

std::string describe(Problem const& problem) {
  return fmt::format("{}{} in {}",
                     problem.replay ? fmt::format("number {} alone, of ", *problem.replay) : "",
                     describe_primaries(problem), problem.geometry_file.filename().string());
}

std::string replay_option(std::uint64_t primary) {
  return fmt::format("--set run.replay={}", primary);
}

std::string describe_sizes(Model const& model) {
  Problem const& problem = model.problem();
  Detector const& detector = problem.detector;
  ByteCounter tables;
  Params const params = model.view(tables);
  OpticsView const optics = model.optics().view(tables);
  std::string text =
      fmt::format("Volumes    {} logical, {:.0f} placed", LogicalVolumes(detector).entries.size(),
                  model.geometry().placed_volumes());
  if (params.source_nav.in_world()) {
    text += fmt::format("; the source is in '{}'", detector.volumes[params.source_nav.volume].name);
  }
  text += "\n" + skipped_text(problem.sources.events.skipped);
  text += fmt::format("Physics    {}\n", model.physics_choice().reason);
  text += fmt::format("Materials  {:<24}{:>14}{:>14}{:>10}\n", "", "gamma cut", "e- cut", "list");
  std::set<std::uint32_t> listed;
  for (std::uint32_t i = 0; i < detector.volumes.size(); ++i) {
    if (!listed.insert(params.volume_media[i]).second) continue;
    Medium const& medium = params.medium_at({0, i});
    text += fmt::format("           {:<24}{:>14}{:>14}{:>10}\n",
                        detector.materials[detector.volumes[i].material.value()].name,
                        energy_text(medium.photon_cut), energy_text(medium.electron_cut),
                        name_of(medium.list));
  }
  text += tally_sizes(model);
  return text + fmt::format(
                    "Memory     {:.1f} MB of tables, and {:.1f} MB for the tallies and {} track "
                    "slots, on each rank\n",
                    1e-6 * tables.bytes,
                    1e-6 * (Stepper::bytes_needed(problem.stepping, params, optics) +
                            event_table_bytes(model)),
                    problem.stepping.track_slots);
}

std::string summarise(Model const& model, Results const& results, double seconds) {
  Problem const& problem = model.problem();
  auto const [started, tracks, steps] = results.counters;
  std::uint64_t const primaries = problem.counted_primaries(started);
  EnergyBalance const energy = results.balance();
  std::string text = fmt::format(
      "Throughput  {:.6g} primaries/s, {:.3g} steps/s ({} primaries, {} tracks, {} steps)\n",
      primaries / seconds, steps / seconds, primaries, tracks, steps);
  text += fmt::format("Physics     {}\n", model.physics_choice().reason);
  text += weights_text(results.tallies.trials().weights);
  text += "Energy balance (MeV per primary)\n";
  for (auto const& [name, value] : {std::pair{"source", energy.source},
                                    {"deposited", energy.deposited},
                                    {"escaped", energy.escaped},
                                    {"killed", energy.killed}}) {
    text += fmt::format("  {:<24}{:>12.6g}\n", name, value / primaries);
  }
  if (problem.sources.has_muons()) {
    text +=
        fmt::format("  {:<24}{:>12.6g}\n  {:<24}{:>12.6g}\n", "neutrinos",
                    energy.neutrinos / primaries, "nuclear reactions", energy.nuclear / primaries);
  }
  if (results.tallies.layout().has_roulette) {
    text +=
        fmt::format("  {:<24}{:>12.6g}\n", "roulette and splitting", energy.roulette / primaries);
  }
  text += fmt::format("  {:<24}{:>12.1e}\n", "relative error", energy.relative_error());
  return text + killed_text(problem, results) + skipped_text(results.skipped(problem.sources)) +
         top_volumes(problem, results.tallies) + resolutions_text(model, results.tallies) +
         summarise_light(model, results.tallies, seconds);
}

}  // namespace fluence::transport
