#include "transport/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace fluence::transport {
namespace {

std::string energy_text(double energy) {
  if (energy >= units::tev) return fmt::format("{:.5g} TeV", energy / units::tev);
  if (energy >= units::gev) return fmt::format("{:.5g} GeV", energy / units::gev);
  if (energy >= units::mev) return fmt::format("{:.5g} MeV", energy / units::mev);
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
  for (Volume const& volume : problem.detector.volumes) {
    rows.emplace_back(tallies.per_primary({TallyLayout::deposit(rows.size())}), volume.name);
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

}  // namespace

std::string describe(Problem const& problem) {
  constexpr std::array names{"e-", "e+", "gamma"};
  Particle const& particle = problem.sources.beams[0].particle;
  return fmt::format("{} {} of {} in {}", problem.primaries,
                     names.at(static_cast<int>(particle.species)), energy_text(particle.energy),
                     problem.geometry_file.filename().string());
}

std::string describe_sizes(Model const& model) {
  Problem const& problem = model.problem();
  Detector const& detector = problem.detector;
  ByteCounter tables;
  Params const params = model.view(tables);
  std::string text = fmt::format("Volumes    {} logical, {:.0f} placed; the source is in '{}'\n",
                                 detector.volumes.size(), model.geometry().placed_volumes(),
                                 detector.volumes[params.source_site.volume].name);
  text += fmt::format("Materials  {:<24}{:>14}{:>14}\n", "", "gamma cut", "e- cut");
  std::set<std::uint32_t> listed;
  for (std::uint32_t i = 0; i < detector.volumes.size(); ++i) {
    if (!listed.insert(params.volume_media[i]).second) continue;
    Medium const& medium = params.medium_at({0, i});
    text += fmt::format("           {:<24}{:>14}{:>14}\n",
                        detector.materials[detector.volumes[i].material.value()].name,
                        energy_text(medium.photon_cut), energy_text(medium.electron_cut));
  }
  return text + fmt::format(
                    "Memory     {:.1f} MB of tables, and {:.1f} MB for the tallies and {} track "
                    "slots, on each rank\n",
                    1e-6 * tables.bytes,
                    1e-6 * Stepper::bytes_needed(problem.stepping, params.tallies),
                    problem.stepping.track_slots);
}

std::string summarise(Problem const& problem, Results const& results, double seconds) {
  auto const [primaries, tracks, steps] = results.counters;
  EnergyBalance const energy = results.balance();
  std::string text = fmt::format(
      "Throughput  {:.6g} primaries/s, {:.3g} steps/s ({} primaries, {} tracks, {} steps)\n",
      primaries / seconds, steps / seconds, primaries, tracks, steps);
  text += "Energy balance (MeV per primary)\n";
  for (auto const& [name, value] : {std::pair{"source", energy.source},
                                    {"deposited", energy.deposited},
                                    {"escaped", energy.escaped},
                                    {"killed", energy.killed}}) {
    text += fmt::format("  {:<24}{:>12.6g}\n", name, value / primaries);
  }
  text += fmt::format("  {:<24}{:>12.1e}\n", "relative error", energy.relative_error());
  double const looping = results.tallies.total({TallyLayout::looping_tracks});
  double const stuck = results.tallies.total({TallyLayout::stuck_tracks});
  if (looping + stuck > 0) {
    text += fmt::format("  killed were {:.0f} looping and {:.0f} stuck tracks\n", looping, stuck);
  }
  return text + top_volumes(problem, results.tallies);
}

}  // namespace fluence::transport
