#include "transport/woodcock_regions.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace fluence::transport {
namespace {

/// What some straight paths through a volume have met.
struct Survey {
  std::map<std::uint32_t, double> lengths;  ///< by medium
  double length = 0;
  double crossings = 0;
  bool has_overlaps = false;  ///< if so, where a point is depends on the way to it
};

/// `navigator` has the volume for its world. Paths start anywhere in `box`, and end outside it.
Survey survey(Navigator const& navigator, Extent const& box, Span<std::uint32_t const> media) {
  constexpr std::uint64_t paths = 64;
  constexpr int most_crossings = 96;
  Survey found;
  for (std::uint64_t path = 0; path < paths; ++path) {
    Rng rng({.primary = path});
    Vec3 const size = box.size();
    Ray ray{box.low + Vec3{rng.uniform() * size.x, rng.uniform() * size.y, rng.uniform() * size.z},
            sample_isotropic(rng)};
    double left = box.chord(ray.origin, reciprocals(ray.direction)).exit;
    NavigationState nav = navigator.locate(ray.origin);
    for (int i = 0; i < most_crossings && nav.in_world(); ++i) {
      double const length = navigator.distance(navigator.localise(nav.path, ray), left);
      found.lengths[media[nav.volume]] += length;
      found.length += length;
      if (length > 1 * units::um && !navigator.locate(ray.at(rng.uniform() * length)).is(nav)) {
        found.has_overlaps = true;
        return found;
      }
      left -= length;
      if (left < 1 * units::um) break;
      ++found.crossings;
      ray.origin = ray.at(length);
      nav = navigator.cross(nav, ray.origin, ray.direction);
    }
  }
  return found;
}

/// The box around a volume's daughters.
Extent filled_part(Detector const& detector, Volume const& volume) {
  if (volume.row) return volume.solid.extent();
  Extent box = Extent::none();
  for (Daughter const& daughter : volume.daughters) {
    box.include(detector.solid_of(daughter).extent().placed(daughter.transform));
  }
  return box;
}

/// Those of a volume and of all that it holds.
std::set<std::uint32_t> media_within(Detector const& detector, std::uint32_t top,
                                     Span<std::uint32_t const> volume_media) {
  std::set<std::uint32_t> media;
  std::vector<bool> is_within(top + 1);
  is_within[top] = true;
  for (std::uint32_t volume = top + 1; volume-- > 0;) {  // daughters come before their mothers
    if (!is_within[volume]) continue;
    media.insert(volume_media[volume]);
    for (Daughter const& daughter : detector.volumes[volume].daughters) {
      is_within[daughter.volume] = true;
    }
  }
  return media;
}

/// The greatest total cross section in a bin of PhotonGrid. It lies at a knot.
double peak_in_bin(PhotonTable const& table, std::uint32_t bin) {
  double peak = 0;
  for (std::uint32_t knot = table.first_knots[bin]; knot <= table.first_knots[bin + 1]; ++knot) {
    peak = max(peak, table.knots[knot].cross_sections.total());
  }
  return peak;
}

/// By bin of PhotonGrid; see WoodcockView::majorants.
std::vector<float> tabulate_majorants(PhysicsView const& physics,
                                      std::set<std::uint32_t> const& media, Survey const& found) {
  constexpr double crossing_cost = 5;       // in landings that end in no interaction
  constexpr double least_crossings = 0.25;  // for each interaction; else there is little to gain
  double const crossings = found.crossings / found.length;
  std::vector<float> majorants;
  for (std::uint32_t bin = 0; bin < PhotonGrid::bins; ++bin) {
    auto const peak_of = [&](std::uint32_t medium) {
      return peak_in_bin(physics.photon_table(physics.media[medium]), bin);
    };
    double peak = 0;
    double mean = 0;
    for (std::uint32_t const medium : media) peak = max(peak, peak_of(medium));
    for (auto const& [medium, length] : found.lengths) mean += peak_of(medium) * length;
    mean /= found.length;
    bool const pays = crossing_cost * crossings > peak - mean && crossings > least_crossings * mean;
    majorants.push_back(pays ? static_cast<float>(peak * (1 + 1e-6)) : 0);
  }
  return majorants;
}

/// Whether a tally counts the photons that enter a volume.
bool counts_entries(NamedView const& named, std::uint32_t volume) {
  return std::ranges::any_of(named.spectra, [&](SpectrumTally const& tally) {
    return !tally.leaving && named.roles[tally.first_role + volume].chosen;
  });
}

/// Whether one sums the lengths of their paths in it.
bool sums_paths(NamedView const& named, std::uint32_t volume) {
  return std::ranges::any_of(named.fluences, [&](FluenceTally const& tally) {
    return tally.mesh == FluenceTally::none &&
           named.rows[tally.first_row + volume] != FluenceTally::none;
  });
}

}  // namespace

WoodcockRegions::WoodcockRegions(Detector const& detector, Params const& params)
    : volume_regions_(detector.volumes.size(), WoodcockView::none) {
  // A region is the smallest volume that photons seldom leave: so many mean free paths thick.
  constexpr double least_thickness = 6;
  constexpr double typical_energy = 1 * units::mev;
  int surveys_left = 256;  // which bounds the time that this takes

  std::vector<double> peaks;    // at that energy, within each volume
  std::vector<bool> is_barred;  // since it holds a region, overlaps, or what a tally must see
  for (std::uint32_t index = 0; index < detector.volumes.size(); ++index) {
    Volume const& volume = detector.volumes[index];
    PhotonTable const own = params.physics.photon_table(params.medium_at({0, index}));
    peaks.push_back(own.cross_sections(typical_energy).total());
    is_barred.push_back(sums_paths(params.named, index));
    for (Daughter const& daughter : volume.daughters) {
      peaks[index] = max(peaks[index], peaks[daughter.volume]);
      if (is_barred[daughter.volume] || counts_entries(params.named, daughter.volume)) {
        is_barred[index] = true;
      }
    }
    if (volume.daughters.empty() || is_barred[index]) continue;
    Extent const box = filled_part(detector, volume);
    bool const is_world = index + 1 == detector.volumes.size();
    if (!is_world && (box.thickness() * peaks[index] < least_thickness || surveys_left-- <= 0)) {
      continue;
    }

    Survey const found = survey({params.hierarchy.within(index)}, box, params.volume_media);
    is_barred[index] = found.has_overlaps;
    if (found.has_overlaps || found.crossings == 0) continue;
    std::vector<float> const majorants = tabulate_majorants(
        params.physics, media_within(detector, index, params.volume_media), found);
    if (majorants[PhotonGrid::bin(typical_energy)] == 0) continue;
    is_barred[index] = true;
    volume_regions_[index] = regions_.size();
    regions_.push_back({DaughterBox::around(box), append(majorants_, majorants).first});
  }
}

}  // namespace fluence::transport
