#include "transport/geometry/overlaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <random>
#include <set>

#include "transport/solid/solids.hpp"
#include "transport/solid/table.hpp"

namespace fluence::transport {
namespace {

/// A mother to be checked: a logical volume, one of the solids that its copies have, and one of
/// their places.
struct Container {
  std::uint32_t volume = 0;
  Solid solid;
  Transform transform;  ///< from the world
};

std::vector<Container> list_containers(Detector const& detector) {
  auto const world = static_cast<std::uint32_t>(detector.volumes.size() - 1);
  std::vector<Container> containers{{world, detector.volumes[world].solid, {}}};
  std::set<std::pair<std::uint32_t, Solid::Body const*>> listed;
  for (std::size_t i = 0; i < containers.size(); ++i) {
    for (Daughter const& daughter : detector.volumes[containers[i].volume].daughters) {
      Solid const& solid = detector.solid_of(daughter);
      if (detector.volumes[daughter.volume].daughters.empty() ||
          !listed.emplace(daughter.volume, &solid.body()).second) {
        continue;
      }
      containers.push_back(
          {daughter.volume, solid, containers[i].transform.then(daughter.transform)});
    }
  }
  return containers;
}

/// A pair that may overlap: a daughter, and its sibling or its mother.
struct Candidate {
  Overlap overlap;  ///< all but its depth and its point
  Operand first;
  Operand second;      ///< a mother is its complement, so a protrusion is an overlap too
  Extent region;       ///< in the frame of `first`, holding all that they may share
  Transform to_first;  ///< from the world
};

double box_volume(Extent const& box) { return box.size().x * box.size().y * box.size().z; }

/// The part of one solid's box that another's may reach, in the frame of the first.
Extent reach_into(Operand const& one, Operand const& other) {
  return one.solid.extent().shared_with(
      other.solid.extent().placed(one.transform.inverse().then(other.transform)));
}

using Visitor = std::function<void(Candidate const&)>;

void visit_candidates(Detector const& detector, Container const& container, double tolerance,
                      Visitor const& visit) {
  Volume const& mother = detector.volumes[container.volume];
  auto const propose = [&](Overlap const& overlap, Operand const& first, Operand const& second,
                           Extent const& region) {
    visit({overlap, first, second, region, container.transform.then(first.transform)});
  };
  auto const is_thick = [&](Extent const& box) { return box.thickness() > tolerance; };
  std::vector<Operand> daughters;
  std::vector<Extent> extents;
  for (Daughter const& daughter : mother.daughters) {
    daughters.push_back({detector.solid_of(daughter), daughter.transform});
    extents.push_back(daughters.back().solid.extent().placed(daughter.transform));
  }
  std::vector<BvhNode> const bvh = build_bvh(extents);

  for (std::uint32_t i = 0; i < daughters.size(); ++i) {
    Operand const outside{container.solid, {}, true};
    Operand one = daughters[i];
    propose({container.volume, i, {}, 0, {}}, one, outside, one.solid.extent());
    if (mother.row) {  // checking the first and the last copy covers the rest
      one.transform.origin = one.transform.origin + mother.row->offset(mother.row->count - 1);
      propose({container.volume, i, {}, 0, {}}, one, outside, one.solid.extent());
    }
    traverse(
        InPlace{}(bvh), {},
        [&](Extent const& box) { return is_thick(box.shared_with(extents[i])); },
        [&](std::uint32_t j) {
          if (j <= i) return false;
          Operand const& other = daughters[j];
          Extent const here = reach_into(one, other);
          Extent const there = reach_into(other, one);
          if (!is_thick(here) || !is_thick(there)) return false;
          Overlap const pair{container.volume, i, j, 0, {}};
          box_volume(here) <= box_volume(there) ? propose(pair, one, other, here)
                                                : propose(pair, other, one, there);
          return false;
        });
  }
}

/// Sends random rays through the region of a candidate, and measures the depth on each segment that
/// is inside both solids.
class OverlapSampler {
 public:
  OverlapSampler(SolidTable& table, Candidate const& candidate)
      : candidate_(candidate),
        to_second_(candidate.first.transform.inverse().then(candidate.second.transform)),
        first_(table.add(candidate.first.solid)),
        second_(table.add(candidate.second.solid)),
        solids_{table.lines().data()},
        deepest_(candidate.overlap) {}

  Overlap sample(std::uint64_t rays, std::mt19937_64& engine) && {
    for (std::uint64_t i = 0; i < rays; ++i) {
      Vec3 const from = sample_region(engine);
      if (auto const direction = direction_along(sample_region(engine) - from)) {
        Chord const chord = candidate_.region.chord(from, reciprocals(*direction));
        follow({from + chord.enter * *direction, *direction}, chord.exit - chord.enter);
      }
    }
    return deepest_;
  }

 private:
  /// Corners and edges are what most often stick out, so half of the coordinates are near an end.
  Vec3 sample_region(std::mt19937_64& engine) const {
    auto const fraction = [&] {
      std::uint64_t const bits = engine();
      double const uniform = static_cast<double>(bits >> 11) * 0x1p-53;
      double const inset = bits % 2 == 0 ? uniform : std::exp2(-24 * uniform);
      return bits % 4 < 2 ? inset : 1 - inset;
    };
    Vec3 const size = candidate_.region.size();
    return candidate_.region.low +
           Vec3{fraction() * size.x, fraction() * size.y, fraction() * size.z};
  }

  /// Whether a ray starts inside a solid, and its distance to the next surface.
  std::pair<bool, double> next_surface(SolidId solid, Ray const& ray) const {
    bool const inside = solids_.height(solid, ray.origin) <= 0;
    return {inside, inside ? solids_.distance_out(solid, ray) : solids_.distance_in(solid, ray)};
  }

  void follow(Ray const& ray, double length) {
    constexpr int most_segments = 1000;
    double const push = push_at(ray.origin) + push_at(to_second_.origin);
    Ray const other{to_second_.point_in(ray.origin), to_second_.direction_in(ray.direction)};
    double start = push;
    for (int i = 0; i < most_segments && start < length; ++i) {
      auto const [in_first, first_length] = next_surface(first_, {ray.at(start), ray.direction});
      if (!in_first) {
        start += first_length + push;
        continue;
      }
      auto const [in_second, second_length] =
          next_surface(second_, {other.at(start), other.direction});
      double const common = min(first_length, second_length);
      if (in_second != candidate_.second.complement && common > 4 * push) {
        for (double const along : {push, common / 2, common - push}) measure(ray.at(start + along));
      }
      start += common + push;
    }
  }

  void measure(Vec3 point) {
    double const first = solids_.height(first_, point);
    double const second = solids_.height(second_, to_second_.point_in(point));
    bool const protrusion = candidate_.second.complement;
    if (first > 0 || (!protrusion && second > 0)) return;
    double const depth = protrusion ? second : -min(first, second);
    if (depth <= deepest_.depth) return;
    deepest_.depth = depth;
    deepest_.point = candidate_.to_first.point_out(point);
  }

  Candidate const& candidate_;
  Transform to_second_;
  SolidId first_;
  SolidId second_;
  Solids solids_;
  Overlap deepest_;
};

}  // namespace

Overlaps find_overlaps(Detector const& detector, OverlapSearch const& search) {
  constexpr std::uint64_t usual_rays = 1000;
  constexpr std::uint64_t fewest_rays = 4;
  constexpr std::uint64_t rays_in_all = 10'000'000;
  if (search.rays == 0U) return {};
  std::vector<Container> const containers = list_containers(detector);
  auto const visit_all = [&](Visitor const& visit) {
    for (Container const& each : containers)
      visit_candidates(detector, each, search.tolerance, visit);
  };
  std::uint64_t cases = 1;
  if (!search.rays) visit_all([&](Candidate const& /*candidate*/) { ++cases; });

  Overlaps overlaps{{}, search.rays.value_or(clamp(rays_in_all / cases, fewest_rays, usual_rays))};
  SolidTable table;
  std::mt19937_64 engine;
  visit_all([&](Candidate const& candidate) {
    Overlap const overlap = OverlapSampler(table, candidate).sample(overlaps.rays, engine);
    if (overlap.depth > search.tolerance) overlaps.found.push_back(overlap);
  });
  std::ranges::stable_sort(overlaps.found, std::greater{}, &Overlap::depth);
  return overlaps;
}

std::string describe(Overlaps const& overlaps, Detector const& detector) {
  constexpr std::size_t most_lines = 200;
  if (overlaps.rays == 0) return "Overlaps   not looked for\n";
  std::size_t const count = overlaps.found.size();
  std::string text = fmt::format(
      "Overlaps   {} found, with {} rays through each daughter and each pair of neighbours\n",
      count == 0 ? "none" : std::to_string(count), overlaps.rays);
  for (std::size_t i = 0; i < min(count, most_lines); ++i) {
    auto const& [index, daughter, sibling, depth, point] = overlaps.found[i];
    Volume const& mother = detector.volumes[index];
    auto const name = [&](std::uint32_t number) {
      Daughter const& copy = mother.daughters[number];
      return fmt::format("'{}' (copy {})", detector.volumes[copy.volume].name, copy.copy_number);
    };
    text += fmt::format("  {}:{}: {} {} '{}' by {:.3g} cm, at {:.10g} {:.10g} {:.10g} cm\n",
                        mother.where.file, mother.where.line, name(daughter),
                        sibling ? fmt::format("overlaps {} in", name(*sibling)) : "protrudes from",
                        mother.name, depth, point.x, point.y, point.z);
  }
  if (count > most_lines) text += fmt::format("  and {} shallower ones\n", count - most_lines);
  return text;
}

}  // namespace fluence::transport
