#include "radiation/mesh/partition.hpp"

#include <algorithm>
#include <numbers>

namespace fluence::radiation {

Partition::Partition(WholeMesh const& mesh, int parts)
    : mesh_(mesh), parts_(std::min<std::uint64_t>(parts, mesh.counts().zones)), cuts_(parts_) {
  if (parts_ <= 1) return;
  std::uint64_t const zones = mesh.counts().zones;
  std::vector<Sample> samples(std::min(zones, (std::uint64_t{64} + parts_) * 1024));
  for (std::uint64_t i = 0; i < samples.size(); ++i) {
    // One from each run of zones, at a place in it that keeps in step with no lattice.
    std::uint64_t const first = i * zones / samples.size();
    std::uint64_t const run = (i + 1) * zones / samples.size() - first;
    samples[i].zone = first + static_cast<std::uint64_t>(run * std::fmod(i * std::numbers::phi, 1));
    samples[i].corners = corner_count(mesh.zone(samples[i].zone).shape);
  }
  find_middle(samples);
  for (Sample& sample : samples) sample.bearing = bearing(sample.zone);
  divide(samples, 0, parts_);
}

/// Quantiles, unlike a bounding box, follow the zones where a mesh is graded.
void Partition::find_middle(std::vector<Sample> const& samples) {
  std::vector<double> values(samples.size());
  for (double Vec3::*const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = mesh_.site(samples[i].zone).*axis;
    std::ranges::sort(values);
    std::size_t const last = values.size() - 1;
    middle_.*axis = 0.5 * (values[last / 2] + values[last - last / 2]);
    double const width = values[last - last / 8] - values[last / 8];
    // A single layer's sites differ by rounding alone.
    squeeze_.*axis = width > 1e-10 * std::abs(middle_.*axis) ? 1 / width : 0;
  }
}

Vec3 Partition::bearing(std::uint32_t zone) const {
  Vec3 const offset = mesh_.site(zone) - middle_;
  Vec3 const even{squeeze_.x * offset.x, squeeze_.y * offset.y, squeeze_.z * offset.z};
  return norm(even) > 0 ? unit(even) : even;
}

/// Of a cube's mirror planes, which cut a symmetric mesh into parts that are alike. The axes win a
/// near tie, as their cuts pass through fewer faces of a lattice.
Vec3 Partition::widest_normal(std::span<Sample const> samples) {
  constexpr double d = 0.68;
  constexpr std::array<Vec3, 9> normals{{{1, 0, 0},
                                         {0, 1, 0},
                                         {0, 0, 1},  //
                                         {d, d, 0},
                                         {d, 0, d},
                                         {0, d, d},
                                         {d, -d, 0},
                                         {d, 0, -d},
                                         {0, d, -d}}};
  return std::ranges::max(normals, {}, [&](Vec3 normal) {
    double sum = 0;
    double squares = 0;
    for (Sample const& sample : samples) {
      sum += dot(sample.bearing, normal);
      squares += square(dot(sample.bearing, normal));
    }
    return squares - square(sum) / samples.size();
  });
}

void Partition::divide(std::span<Sample> samples, int first, int parts) {
  if (parts <= 1) return;
  Vec3 const normal = widest_normal(samples);
  auto const key = [&](Sample const& sample) {
    return key_of(sample.bearing, sample.zone, normal);
  };
  std::ranges::sort(samples, {}, key);

  int const lower = parts / 2;
  double wanted = 0;
  for (Sample const& sample : samples) wanted += sample.corners;
  wanted = wanted * lower / parts;
  std::size_t count = 0;
  for (; wanted > 0.5 * samples[count].corners; ++count) wanted -= samples[count].corners;
  count = std::clamp<std::size_t>(count, lower, samples.size() - (parts - lower));

  cuts_[first + lower] = {normal, key(samples[count])};
  divide(samples.first(count), first, lower);
  divide(samples.subspan(count), first + lower, parts - lower);
}

int Partition::owner(std::uint32_t zone) const {
  if (parts_ <= 1) return 0;
  Vec3 const way = bearing(zone);
  int first = 0;
  for (int end = parts_; end - first > 1;) {
    int const middle = first + (end - first) / 2;
    (key_of(way, zone, cuts_[middle].normal) < cuts_[middle].key ? end : first) = middle;
  }
  return first;
}

}  // namespace fluence::radiation
