#include "radiation/sweep/schedule.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace fluence::radiation {
namespace {

/// A face between two of the domain's zones, as one of them sees it.
struct Link {
  std::uint32_t zone = no_zone;  ///< beyond the face
  std::uint32_t back = 0;        ///< the same face among that zone's links
  Vec3 area;
};

/// At most_faces * zone + face.
std::vector<Link> links_of(Domain const& domain) {
  DomainView const view = domain.view(InPlace{});
  std::vector<Link> links(std::size_t{most_faces} * view.zone_count);
  for (std::uint32_t c = 0; c < view.corner_count; ++c) {
    for (std::uint32_t s = view.corners[c].first_side; s < view.corners[c + 1].first_side; ++s) {
      Side const& side = view.sides[s];
      if (side.across >= view.corner_count || side.across == c) continue;
      Link& link = links[most_faces * view.corners[c].zone + domain.side_faces[s]];
      link.zone = view.corners[side.across].zone;
      link.area = link.area + side.outer;
      for (Side const& other : view.sides_of(side.across)) {
        if (other.across != c) continue;
        link.back = most_faces * link.zone + domain.side_faces[&other - view.sides.data];
      }
    }
  }
  // Each zone has added the parts in its own order, and may have rounded otherwise.
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (links[i].zone != no_zone && links[i].back < i) links[i].area = -links[links[i].back].area;
  }
  return links;
}

/// Puts each zone one level after the last of its upwind neighbours (Kahn's algorithm).
class Leveller {
 public:
  Leveller(std::vector<Link> const& links, Vec3 direction)
      : links_(links), flow_(links.size()), waiting_(links.size() / most_faces) {
    for (std::size_t i = 0; i < links.size(); ++i) {
      flow_[i] = dot(direction, links[i].area);
      if (flow_[i] < 0) ++waiting_[i / most_faces];
    }
  }

  std::vector<std::uint32_t> levels() && {
    for (std::uint32_t zone = 0; zone < waiting_.size(); ++zone) {
      if (waiting_[zone] == 0) ready_.push_back(zone);
    }
    release_ready();
    for (std::uint32_t zone = 0; zone < waiting_.size(); ++zone) {
      while (waiting_[zone] > 0) {
        cut_cycle_upwind_of(zone);
        release_ready();
      }
    }
    return std::move(level_);
  }

 private:
  /// Takes away the dependency through a link that flows in.
  void satisfy(std::uint32_t link) {
    flow_[link] = flow_[links_[link].back] = 0;
    if (--waiting_[link / most_faces] == 0) ready_.push_back(link / most_faces);
  }

  void release_ready() {
    while (!ready_.empty()) {
      std::uint32_t const zone = ready_.back();
      ready_.pop_back();
      for (std::uint32_t i = most_faces * zone; i < most_faces * (zone + 1); ++i) {
        if (flow_[i] <= 0) continue;
        level_[links_[i].zone] = max(level_[links_[i].zone], level_[zone] + 1);
        satisfy(links_[i].back);
      }
    }
  }

  /// Every zone that is left waits for another, so a walk upwind comes round to itself. The cut
  /// goes where least flows, which is where lagging costs least.
  void cut_cycle_upwind_of(std::uint32_t zone) {
    std::vector<std::uint32_t> path;
    for (; place_in_path_[zone] == 0; zone = links_[path.back()].zone) {
      auto const faces = flow_.begin() + std::size_t{most_faces} * zone;
      path.push_back(std::min_element(faces, faces + most_faces) - flow_.begin());
      place_in_path_[zone] = path.size();
    }
    satisfy(*std::max_element(path.begin() + place_in_path_[zone] - 1, path.end(),
                              [&](auto a, auto b) { return flow_[a] < flow_[b]; }));
    for (std::uint32_t const link : path) place_in_path_[link / most_faces] = 0;
  }

  std::vector<Link> const& links_;
  std::vector<double> flow_;  ///< out through each link; 0 once it holds nothing back
  std::vector<std::uint8_t> waiting_;
  std::vector<std::uint32_t> ready_;
  std::vector<std::uint32_t> level_ = std::vector<std::uint32_t>(waiting_.size());
  std::vector<std::uint32_t> place_in_path_ = level_;  ///< from 1
};

/// A zone's corners in upwind order, for Visit::plan.
std::uint32_t order_corners(DomainView const& domain, std::uint32_t zone, Vec3 direction) {
  std::uint32_t const first = domain.zones[zone].first_corner;
  std::uint32_t const count = domain.zones[zone + 1].first_corner - first;
  std::array<unsigned, most_corners> upwind{};
  for (std::uint32_t c = 0; c < count; ++c) {
    for (Side const& side : domain.sides_of(first + c)) {
      if (dot(direction, side.inner) < 0) upwind[c] |= 1U << (side.mate - first);
    }
  }
  std::uint32_t plan = 0;
  unsigned left = (1U << count) - 1;
  for (std::uint32_t turn = 0; turn < count;) {
    std::uint32_t const before = turn;
    for (std::uint32_t c = 0; c < count; ++c) {
      bool const may_go = (upwind[c] & left) == 0 || (plan & Visit::is_cyclic) != 0;
      if ((left >> c & 1) == 0 || !may_go) continue;
      plan |= c << (3 * turn++);
      left &= ~(1U << c);
    }
    if (turn == before) plan |= Visit::is_cyclic;
  }
  return plan;
}

/// Cuts a zone's outer faces whose flow does not go from an earlier level to a later one: those
/// that close a cycle, and the parts of a warped face that oppose the whole.
bool add_cuts(DomainView const& domain, std::uint32_t zone, Vec3 direction, std::uint32_t pair,
              std::vector<std::uint32_t> const& level, std::vector<Cut>& cuts) {
  std::size_t const before = cuts.size();
  for (auto c = domain.zones[zone].first_corner; c < domain.zones[zone + 1].first_corner; ++c) {
    for (auto s = domain.corners[c].first_side; s < domain.corners[c + 1].first_side; ++s) {
      Side const& side = domain.sides[s];
      double const flow = dot(direction, side.outer);
      if (side.across >= domain.corner_count || flow == 0) continue;
      std::uint32_t const other = level[domain.corners[side.across].zone];
      if (flow < 0 ? other >= level[zone] : other <= level[zone]) cuts.push_back({s, c, pair});
    }
  }
  return cuts.size() > before;
}

}  // namespace

Schedule::Schedule(Domain const& domain, Quadrature const& quadrature)
    : visits(quadrature.size() / 2 * domain.zone_count()) {
  DomainView const view = domain.view(InPlace{});
  std::vector<Link> const links = links_of(domain);
  for (std::uint32_t pair = 0; pair < quadrature.size() / 2; ++pair) {
    Vec3 const direction = quadrature[std::size_t{2} * pair].direction;
    std::vector<std::uint32_t> const level = Leveller(links, direction).levels();

    std::vector<std::uint32_t> next{0};
    for (std::uint32_t const number : level) {
      if (next.size() < number + 2) next.resize(number + 2);
      ++next[number + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    level_starts.insert(level_starts.end(), next.begin(), next.end());
    first_level.push_back(level_starts.size());

    for (std::uint32_t zone = 0; zone < view.zone_count; ++zone) {
      Visit& visit = visits[std::size_t{pair} * view.zone_count + next[level[zone]]++];
      visit = {zone, order_corners(view, zone, direction)};
      if (add_cuts(view, zone, direction, pair, level, cuts)) visit.plan |= Visit::has_cuts;
    }
    first_cut.push_back(cuts.size());
  }
}

std::uint32_t Schedule::depth() const {
  std::uint32_t most = 0;
  for (std::size_t pair = 0; pair + 1 < first_level.size(); ++pair) {
    most = max(most, first_level[pair + 1] - first_level[pair] - 1);
  }
  return most;
}

}  // namespace fluence::radiation
