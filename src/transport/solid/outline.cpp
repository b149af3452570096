#include "transport/solid/outline.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "transport/solid/solid.hpp"

namespace fluence::transport {
namespace {

using Edges = std::vector<Outline::Edge>;

/// Parts of a polygon that are thinner than this (cm) come from rounding.
constexpr double least_width = 1e-10;

int rise_of(Outline::Edge const& edge) { return edge.to.y > edge.from.y ? 1 : -1; }

double x_at(Outline::Edge const& edge, double y) {
  auto const& [from, to] = edge;
  return from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
}

/// The walls: the edges that are not horizontal, less any pair that retrace each other.
Edges walls_of(std::vector<Outline::Point> const& corners) {
  std::map<std::array<double, 4>, int> rises;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Outline::Point const from = corners[i];
    Outline::Point const to = corners[(i + 1) % corners.size()];
    if (from.y < to.y) ++rises[{from.y, from.x, to.y, to.x}];
    if (from.y > to.y) --rises[{to.y, to.x, from.y, from.x}];
  }
  Edges walls;
  for (auto const& [ends, rise] : rises) {
    require(std::abs(rise) <= 1, "its outline crosses itself");
    Outline::Point const low{ends[1], ends[0]};
    Outline::Point const high{ends[3], ends[2]};
    if (rise > 0) walls.push_back({low, high});
    if (rise < 0) walls.push_back({high, low});
  }
  return walls;
}

/// The horizontal edges that join the loose ends of the walls.
Edges ledges_between(Edges const& walls) {
  std::map<std::pair<double, double>, int> arrivals;  // by y, then x
  for (auto const& [from, to] : walls) {
    ++arrivals[{to.y, to.x}];
    --arrivals[{from.y, from.x}];
  }
  Edges ledges;
  Outline::Point previous;
  int rightward = 0;
  for (auto const& [place, count] : arrivals) {
    Outline::Point const point{place.second, place.first};
    ledges.insert(ledges.end(), std::abs(rightward),
                  rightward > 0 ? Outline::Edge{previous, point} : Outline::Edge{point, previous});
    rightward += count;
    previous = point;
  }
  return ledges;
}

/// A polygon's area, by how it is wound.
struct Areas {
  double anticlockwise = 0;
  double clockwise = 0;
  double tangled = 0;  ///< twice or more, or beyond a crossing

  /// Adds a band, given the walls that span it.
  void add(Edges& walls, double low, double high) {
    double const middle = (low + high) / 2;
    std::ranges::sort(walls, {}, [&](Outline::Edge const& wall) { return x_at(wall, middle); });
    int winding = 0;
    for (std::size_t i = 1; i < walls.size(); ++i) {
      auto const gap = [&](double y) { return x_at(walls[i], y) - x_at(walls[i - 1], y); };
      double const overshoot = -min(gap(low), gap(high));
      if (overshoot > least_width) tangled += overshoot * (high - low) / 2;
      winding -= rise_of(walls[i - 1]);
      if (winding == 0 || gap(middle) <= least_width) continue;
      double& area = winding == 1 ? anticlockwise : winding == -1 ? clockwise : tangled;
      area += gap(middle) * (high - low);
    }
  }
};

/// The heights of the walls' ends, going up.
std::vector<double> levels_of(Edges const& walls) {
  std::vector<double> levels;
  for (auto const& [from, to] : walls) levels.insert(levels.end(), {from.y, to.y});
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

/// The cost of `areas_within`, which for a comb grows as the square of its teeth.
std::int64_t bands_spanned(Edges const& walls, std::vector<double> const& levels) {
  std::int64_t bands = 0;
  for (auto const& [from, to] : walls) {
    bands +=
        std::abs(std::ranges::lower_bound(levels, to.y) - std::ranges::lower_bound(levels, from.y));
  }
  return bands;
}

/// Finds the areas with a sweep line. The walls are sorted by their lower ends.
Areas areas_within(Edges const& walls) {
  std::vector const levels = levels_of(walls);
  require(bands_spanned(walls, levels) <= 100'000'000, "its outline has too many teeth to check");
  Areas areas;
  Edges spanning;
  auto next = walls.begin();
  double low = -infinity;
  for (double const high : levels) {
    if (high - low > least_width) areas.add(spanning, low, high);
    std::erase_if(spanning, [&](auto const& wall) { return max(wall.from.y, wall.to.y) == high; });
    for (; next != walls.end() && min(next->from.y, next->to.y) == high; ++next) {
      spanning.push_back(*next);
    }
    low = high;
  }
  return areas;
}

}  // namespace

std::vector<Outline::Edge> edges_around(std::vector<Outline::Point> const& corners) {
  Edges edges = walls_of(corners);
  Areas const areas = areas_within(edges);
  auto const [lesser, greater] = std::minmax(areas.anticlockwise, areas.clockwise);
  // Corners written to a few digits make slight crossings, which do no harm.
  require(lesser + areas.tangled <= 1e-5 * greater, "its outline crosses itself");
  require(greater > 0, "its outline has no area");
  Edges const ledges = ledges_between(edges);
  edges.insert(edges.end(), ledges.begin(), ledges.end());
  return edges;
}

}  // namespace fluence::transport
