#include "transport/geometry/thickness.hpp"

#include <algorithm>
#include <cmath>

namespace fluence::transport {
namespace {

/// A point of the unit cube, from a sequence that fills it evenly.
Vec3 spread_point(int index, Vec3 steps) {
  auto const fraction = [&](double step) { return std::fmod(0.5 + index * step, 1.0); };
  return {fraction(steps.x), fraction(steps.y), fraction(steps.z)};
}

}  // namespace

Thicknesses::Thicknesses(Detector const& detector, Geometry const& geometry)
    : detector_(detector),
      navigator_(geometry.view()),
      extents_(detector.volumes.size(), detector.volumes.back().solid.extent()) {
  for (Volume const& mother : detector.volumes) {
    for (Daughter const& daughter : mother.daughters) {
      extents_[daughter.volume] = detector.solid_of(daughter).extent();
    }
  }
}

double Thicknesses::of_box(std::uint32_t volume) const { return extents_[volume].thickness(); }

double Thicknesses::by_rays(std::uint32_t volume) const {
  constexpr int rays = 48;
  // Rays that enter the world would tell only how close to its surface the detector is.
  if (volume + 1 == detector_.volumes.size()) return of_box(volume);
  Extent const& box = extents_[volume];
  SolidId const solid = navigator_.volumes[volume].solid;
  Vec3 const size = box.size();
  std::vector<double> chords;
  for (int i = 0; i < rays; ++i) {
    Vec3 const u = spread_point(i, {std::sqrt(2.0), std::sqrt(3.0), std::sqrt(5.0)});
    Vec3 const aim = box.low + Vec3{u.x * size.x, u.y * size.y, u.z * size.z};
    Vec3 const direction =
        unit(spread_point(i + 1, {std::sqrt(7.0), std::sqrt(11.0), std::sqrt(13.0)}) -
             Vec3{0.5, 0.5, 0.5});
    Ray const ray{aim - 1.01 * norm(size) * direction, direction};
    double const entry = navigator_.solids().distance_in(solid, ray);
    if (!(entry < infinity)) continue;
    double const push = 10 * push_at(ray.origin);
    double const chord =
        navigator_.distance({{ray.at(entry + push), direction}, volume, solid}, infinity);
    if (chord > 10 * push) chords.push_back(chord);  // else a daughter is flush with the surface
  }
  if (chords.empty()) return of_box(volume);
  std::ranges::sort(chords);
  return min(of_box(volume), chords[chords.size() / 2]);
}

}  // namespace fluence::transport
