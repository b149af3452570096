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

/// One solid of a logical volume (copies may have their own), and one place where it stands.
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

/// A daughter, and the sibling or the mother that it may conflict with.
struct Suspects {
  Overlap overlap;  ///< all but its depth and its point
  Operand first;
  Operand second;      ///< a mother is a complement, so that either fault is a shared space
  Extent region;       ///< in the frame of `first`, holding all that they may share
  Transform to_first;  ///< from the world
};

double capacity(Extent const& box) { return box.size().x * box.size().y * box.size().z; }

/// The part of one solid's box that another's may reach, in the frame of the first.
Extent reach_into(Operand const& one, Operand const& other) {
  return one.solid.extent().shared_with(
      other.solid.extent().placed(one.transform.inverse().then(other.transform)));
}

using Visitor = std::function<void(Suspects const&)>;

void visit_suspects(Detector const& detector, Container const& container, double tolerance,
                    Visitor const& visit) {
  Volume const& mother = detector.volumes[container.volume];
  auto const suspect = [&](Overlap const& overlap, Operand const& first, Operand const& second,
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
    suspect({container.volume, i, {}, 0, {}}, one, outside, one.solid.extent());
    if (mother.row) {  // its two ends stand for the rest
      one.transform.origin = one.transform.origin + mother.row->offset(mother.row->count - 1);
      suspect({container.volume, i, {}, 0, {}}, one, outside, one.solid.extent());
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
          capacity(here) <= capacity(there) ? suspect(pair, one, other, here)
                                            : suspect(pair, other, one, there);
          return false;
        });
  }
}

/// Sends rays through the region of two suspects, and looks at each stretch that is in both.
class Prober {
 public:
  Prober(SolidTable& table, Suspects const& suspects)
      : suspects_(suspects),
        to_second_(suspects.first.transform.inverse().then(suspects.second.transform)),
        first_(table.add(suspects.first.solid)),
        second_(table.add(suspects.second.solid)),
        solids_{table.lines().data()},
        deepest_(suspects.overlap) {}

  Overlap probe(std::uint64_t rays, std::mt19937_64& engine) && {
    for (std::uint64_t i = 0; i < rays; ++i) {
      Vec3 const from = sample_region(engine);
      if (auto const direction = direction_along(sample_region(engine) - from)) {
        Chord const chord = suspects_.region.chord(from, reciprocals(*direction));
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
    Vec3 const size = suspects_.region.size();
    return suspects_.region.low +
           Vec3{fraction() * size.x, fraction() * size.y, fraction() * size.z};
  }

  /// Whether a ray starts in a solid, and how far that lasts.
  std::pair<bool, double> stretch(SolidId solid, Ray const& ray) const {
    bool const inside = solids_.height(solid, ray.origin) <= 0;
    return {inside, inside ? solids_.distance_out(solid, ray) : solids_.distance_in(solid, ray)};
  }

  void follow(Ray const& ray, double length) {
    constexpr int most_stretches = 1000;
    double const push = push_at(ray.origin) + push_at(to_second_.origin);
    Ray const other{to_second_.point_in(ray.origin), to_second_.direction_in(ray.direction)};
    double start = push;
    for (int i = 0; i < most_stretches && start < length; ++i) {
      auto const [in_first, first_lasts] = stretch(first_, {ray.at(start), ray.direction});
      if (!in_first) {
        start += first_lasts + push;
        continue;
      }
      auto const [in_second, second_lasts] = stretch(second_, {other.at(start), other.direction});
      double const lasts = min(first_lasts, second_lasts);
      if (in_second != suspects_.second.complement && lasts > 4 * push) {
        for (double const along : {push, lasts / 2, lasts - push}) measure(ray.at(start + along));
      }
      start += lasts + push;
    }
  }

  void measure(Vec3 point) {
    double const first = solids_.height(first_, point);
    double const second = solids_.height(second_, to_second_.point_in(point));
    bool const protrusion = suspects_.second.complement;
    if (first > 0 || (!protrusion && second > 0)) return;
    double const depth = protrusion ? second : -min(first, second);
    if (depth <= deepest_.depth) return;
    deepest_.depth = depth;
    deepest_.point = suspects_.to_first.point_out(point);
  }

  Suspects const& suspects_;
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
      visit_suspects(detector, each, search.tolerance, visit);
  };
  std::uint64_t cases = 1;
  if (!search.rays) visit_all([&](Suspects const& /*suspects*/) { ++cases; });

  Overlaps overlaps{{}, search.rays.value_or(clamp(rays_in_all / cases, fewest_rays, usual_rays))};
  SolidTable table;
  std::mt19937_64 engine;
  visit_all([&](Suspects const& suspects) {
    Overlap const overlap = Prober(table, suspects).probe(overlaps.rays, engine);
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
