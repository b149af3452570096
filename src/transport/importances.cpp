#include "transport/importances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "transport/geometry/selection.hpp"

namespace fluence::transport {
namespace {

/// Weights fall as importances rise. At this ratio a deposit of 1 keV still has 28 units of a
/// FixedSum, and much beyond it would be rounded away.
constexpr double greatest_importance_ratio = 1e10;
constexpr double greatest_importance = 1e30;

/// The least and the greatest of some positive numbers.
struct Extremes {
  double least = infinity;
  double greatest = 0;

  void include(Extremes other, double factor) {
    if (other.greatest == 0 || factor == 0) return;
    least = min(least, other.least * factor);
    greatest = max(greatest, other.greatest * factor);
  }
};

/// Of the importances of all placed volumes.
Extremes extremes_of(std::vector<VolumeImportance> const& importances, Detector const& detector) {
  std::vector<Extremes> copy_factors(importances.size());  // over the paths to each volume
  copy_factors.back() = {1, 1};
  Extremes all;
  for (std::size_t index = importances.size(); index-- > 0;) {
    double const value = importances[index].value;
    all.include(copy_factors[index], value == VolumeImportance::none ? 1 : value);  // as at a start
    Volume const& mother = detector.volumes[index];
    for (Daughter const& daughter : mother.daughters) {
      double const last_copy =
          std::pow(importances[daughter.volume].per_copy, mother.copies_of_each_daughter() - 1);
      copy_factors[daughter.volume].include(copy_factors[index], 1);
      copy_factors[daughter.volume].include(copy_factors[index], max(last_copy, 1e-300));
    }
  }
  return all;
}

bool is_replicated(std::uint32_t volume, Detector const& detector) {
  return std::ranges::any_of(detector.volumes, [&](Volume const& mother) {
    return mother.row && mother.daughters.front().volume == volume;
  });
}

}  // namespace

Importances read_importances(io::Section const& input, Detector const& detector,
                             TallyRequests const& tallies) {
  std::vector<io::Section> const entries = input.sections("importance");
  if (entries.empty()) return {};
  refuse_analogue_tallies(tallies, "the input has [[importance]]");

  Importances importances{std::vector<VolumeImportance>(detector.volumes.size())};
  std::vector<double> values{
      VolumeImportance::none};  // by entry, after that of volumes which none reaches
  std::vector<std::optional<std::size_t>> entry_of(detector.volumes.size());
  for (io::Section const& entry : entries) {
    entry.allow({"volumes", "value", "per_copy"});
    double const per_copy = entry.number("per_copy", 1e-3, 1e3, 1);
    importances.varies_by_copy = importances.varies_by_copy || per_copy != 1;
    for (std::uint32_t const volume : select_volumes(entry, "volumes", detector)) {
      std::string const& name = detector.volumes[volume].name;
      if (per_copy != 1 && !is_replicated(volume, detector)) {
        entry.refuse("per_copy", fmt::format("is for replicas, and '{}' is none", name),
                     "name the volume that a <replicavol> or <divisionvol> repeats");
      }
      importances.volumes[volume].per_copy = per_copy;
      entry_of[volume] = values.size();
    }
    values.push_back(entry.number("value", 0, greatest_importance, 1));
  }
  std::vector const inherited = detector.inherit_regions(entry_of);
  for (std::size_t volume = 0; volume < inherited.size(); ++volume) {
    importances.volumes[volume].value = values[inherited[volume]];
  }

  auto const [least, greatest] = extremes_of(importances.volumes, detector);
  if (!(greatest <= greatest_importance_ratio * least)) {
    throw InputError(entries.back().where("volumes"),
                     fmt::format("the importances run from {:g} to {:g}, and the tallies cannot "
                                 "resolve weights that differ by more than {:g}",
                                 least, greatest, greatest_importance_ratio),
                     "narrow their range; a track that starts in a volume without one has 1");
  }
  return importances;
}

}  // namespace fluence::transport
