#include "radiation/sweep/schedule/pair_schedule.hpp"

#include <algorithm>
#include <numeric>

#include "radiation/sweep/schedule/corner_order.hpp"

namespace fluence::radiation {
namespace {

/// Hands out the slots of the front, level by level. A face holds its slot from the level of one
/// of its zones to that of the other, which serves the sweeps in both directions.
class SlotPool {
 public:
  explicit SlotPool(std::size_t levels) : freed_after_(levels) {}

  std::uint32_t take() {
    if (free_.empty()) return size_++;
    std::uint32_t const slot = free_.back();  // the likeliest to be still in a cache
    free_.pop_back();
    return slot;
  }
  void free_after(std::uint32_t level, std::uint32_t slot) { freed_after_[level].push_back(slot); }
  void end_level(std::uint32_t level) {
    std::vector<std::uint32_t> const freed = std::move(freed_after_[level]);
    free_.insert(free_.end(), freed.rbegin(), freed.rend());
  }
  std::uint32_t size() const { return size_; }

 private:
  std::vector<std::vector<std::uint32_t>> freed_after_;
  std::vector<std::uint32_t> free_;
  std::uint32_t size_ = 0;
};

/// Finds the schedule of one pair.
class PairScheduler {
 public:
  PairLevels found;
  std::vector<Cut> cuts;
  Schedule::Extremes most;

  PairScheduler(DomainGraph const& mesh, DomainView const& domain, Vec3 direction, Levels levels,
                std::span<Visit> visits)
      : mesh_(mesh),
        domain_(domain),
        visits_(visits),
        depth_(std::move(levels.of_zone)),
        level_at_(levels.depth, no_zone),
        open_faces_(domain.zone_count) {
    found.depth = levels.depth;
    for (std::uint32_t zone = 0; zone < domain.zone_count; ++zone) level_at_[own_depth(zone)] = 0;
    for (std::uint32_t& level : level_at_) {
      if (level != no_zone) level = most.levels++;
    }

    std::vector<std::uint32_t> plans(domain.zone_count);
    for (std::uint32_t zone = 0; zone < domain.zone_count; ++zone) {
      plans[zone] = order_corners(domain, zone, direction) | find_lagged(zone, direction);
    }
    sort_visits(plans);
    assign_slots();
    list_shared_faces();
  }

 private:
  std::uint32_t own_depth(std::uint32_t zone) const { return depth_[mesh_.mesh_zones[zone]]; }
  std::uint32_t own_level(std::uint32_t zone) const { return level_at_[own_depth(zone)]; }

  bool is_shared(FaceId id) const {
    FaceId const far = mesh_.far_side(id);
    return far != ZoneGraph::exterior && mesh_.own[zone_of(far)] == no_zone;
  }

  /// Of the zone beyond a face. A boundary, or a rank that is lagged, has that of the zone itself.
  std::uint32_t depth_beyond(FaceId id) const {
    FaceId const far = mesh_.far_side(id);
    bool const is_apart = far == ZoneGraph::exterior || (mesh_.lags_ranks && is_shared(id));
    return is_apart ? own_depth(zone_of(id)) : depth_[zone_of(far)];
  }

  /// Likewise for a face that no flux crosses within the sweep, so that no rank waits for it.
  std::uint32_t other_depth(FaceId id) const {
    bool const is_open = (open_faces_[zone_of(id)] >> face_of(id) & 1) != 0;
    return is_open || !is_shared(id) ? depth_beyond(id) : own_depth(zone_of(id));
  }

  std::uint32_t corners_of(std::uint32_t zone) const {
    return domain_.zones[zone + 1].first_corner - domain_.zones[zone].first_corner;
  }

  /// Cuts a zone's outer faces whose flow does not go from an earlier level to a later one: those
  /// that close a cycle, and the parts of a warped face that oppose the whole. Returns the plan's
  /// bits for the faces with cuts, and for boundaries.
  std::uint32_t find_lagged(std::uint32_t zone, Vec3 direction) {
    std::uint32_t const depth = own_depth(zone);
    std::array<std::uint32_t, most_faces> beyond{};
    for (int face = 0; face < most_faces; ++face) beyond[face] = depth_beyond(face_id(zone, face));
    std::uint32_t faces = 0;
    for (auto c = domain_.zones[zone].first_corner; c < domain_.zones[zone + 1].first_corner; ++c) {
      for (auto s = domain_.corners[c].first_side; s < domain_.corners[c + 1].first_side; ++s) {
        double const flow = flow_through(direction, domain_.sides[s].outer);
        std::uint32_t const face = domain_.face_nodes[s].face();
        if (flow == 0) continue;
        if (flow < 0 ? beyond[face] < depth : beyond[face] > depth) {
          open_faces_[zone] |= 1U << face;
          continue;
        }
        faces |= 1U << face;
        if (domain_.is_interior(domain_.sides[s])) cuts.push_back({s, c});
      }
    }
    return faces << Visit::first_boundary_face;
  }

  void sort_visits(std::vector<std::uint32_t> const& plans) {
    constexpr std::size_t kinds = visit_kinds;
    auto const key = [&](std::uint32_t zone) {
      return kinds * own_level(zone) + kind_of({.zone = zone, .plan = plans[zone]}, domain_);
    };
    std::vector<std::uint32_t> next(kinds * most.levels + 1);
    for (std::uint32_t zone = 0; zone < domain_.zone_count; ++zone) ++next[key(zone) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t i = 0; i + 1 < next.size(); i += kinds) {
      found.levels.push_back({next[i], next[i + kinds] - next[i]});
    }
    for (std::uint32_t zone = 0; zone < domain_.zone_count; ++zone) {
      visits_[next[key(zone)]++] = {zone, domain_.zones[zone].first_corner, 0, plans[zone]};
    }
    for (Level& level : found.levels) {
      for (Visit& visit : visits_.subspan(level.first_visit, level.visits)) {
        visit.corners_before = level.corners;
        level.corners += corners_of(visit.zone);
      }
      level.depth = own_depth(visits_[level.first_visit].zone);
      most.zones = max(most.zones, level.visits);
      most.corners = max(most.corners, level.corners);
    }
  }

  /// A shared face is received at the start of the round in which its zone is swept, or sent at the
  /// end, so it keeps its slot for as many levels as a round may have.
  void assign_slots() {
    std::vector<std::vector<FaceId>> arriving(most.levels);
    for (auto const& [neighbour, number, id] : mesh_.shared) {
      if (other_depth(id) >= own_depth(zone_of(id))) continue;
      std::uint32_t const level = own_level(zone_of(id));
      arriving[level - min(level, most_round_stages - 1)].push_back(id);
    }
    slots_.resize(std::size_t{most_faces} * domain_.zone_count);
    SlotPool pool(most.levels);
    for (std::uint32_t number = 0; number < most.levels; ++number) {
      for (FaceId const id : arriving[number]) slots_[id] = pool.take();
      Level const level = found.levels[number];
      for (Visit& visit : visits_.subspan(level.first_visit, level.visits)) {
        assign_slots(visit, number, pool);
      }
      pool.end_level(number);
    }
    most.slots = max(pool.size(), 1U);  // a face with no flow has slot 0
  }

  /// A face with lagged sides has flow both ways, or is copied to and from its slot, so it shares
  /// with none of the zone's others.
  void assign_slots(Visit& visit, std::uint32_t level, SlotPool& pool) {
    auto const is_boundary = [&](int face) { return (visit.boundary_faces() >> face & 1) != 0; };
    std::array<std::uint32_t, most_faces> spare{};
    std::size_t spares = 0;
    std::uint32_t const depth = own_depth(visit.zone);
    for (int face = most_faces - 1; face >= 0; --face) {
      FaceId const id = face_id(visit.zone, face);
      if (other_depth(id) >= depth) continue;
      visit.set_slot(face, slots_[id]);
      if (is_boundary(face)) {
        pool.free_after(level, slots_[id]);
      } else {
        spare[spares++] = slots_[id];
      }
    }
    for (int face = 0; face < most_faces; ++face) {
      FaceId const id = face_id(visit.zone, face);
      std::uint32_t const other = other_depth(id);
      if (other < depth || (other == depth && !is_boundary(face))) continue;
      slots_[id] = spares > 0 && !is_boundary(face) ? spare[--spares] : pool.take();
      visit.set_slot(face, slots_[id]);
      if (other == depth) {
        pool.free_after(level, slots_[id]);
      } else if (is_shared(id)) {
        pool.free_after(min(level + most_round_stages, most.levels) - 1, slots_[id]);
      } else {
        FaceId const far = mesh_.far_side(id);
        slots_[face_id(mesh_.own[zone_of(far)], face_of(far))] = slots_[id];
      }
    }
    while (spares > 0) pool.free_after(level, spare[--spares]);
  }

  void list_shared_faces() {
    std::uint32_t leaving = 0;
    for (auto const& [neighbour, number, id] : mesh_.shared) {
      if (other_depth(id) == own_depth(zone_of(id))) continue;
      found.shared_faces.push_back(
          {neighbour, slots_[id], own_level(zone_of(id)), other_depth(id)});
      leaving += found.flows_out(0, found.shared_faces.back()) ? 1 : 0;
    }
    most.shared_faces = max<std::uint32_t>(leaving, found.shared_faces.size() - leaving);
  }

  DomainGraph const& mesh_;
  DomainView const& domain_;
  std::span<Visit> visits_;
  std::vector<std::uint32_t> depth_;      ///< the hyperplane of each zone of the mesh
  std::vector<std::uint32_t> level_at_;   ///< of each hyperplane that the domain has zones in
  std::vector<std::uint8_t> open_faces_;  ///< bits for a zone's faces with flux that is not lagged
  std::vector<std::uint32_t> slots_;      ///< of each face of the domain
};

}  // namespace

DomainGraph::DomainGraph(Problem const& problem, Domain const& domain)
    : zones(problem.mesh, problem.share),
      mesh_zones(domain.mesh_zones),
      own(problem.mesh.zones.size(), no_zone),
      lags_ranks(problem.sweep.lags_ranks) {
  for (std::uint32_t z = 0; z < mesh_zones.size(); ++z) own[mesh_zones[z]] = z;
  for (FaceId id = 0; id < face_id(mesh_zones.size(), 0); ++id) {
    FaceId const far = far_side(id);
    if (far == ZoneGraph::exterior || own[zone_of(far)] != no_zone) continue;
    auto const neighbour = std::ranges::lower_bound(
        domain.neighbours, problem.share.owners[zone_of(far)], {}, &parallel::Neighbour::rank);
    shared.emplace_back(neighbour - domain.neighbours.begin(), min(far, zones.beyond[far]), id);
  }
  std::sort(shared.begin(), shared.end());
}

PairSchedule schedule_pair(DomainGraph const& mesh, DomainView const& domain, Vec3 direction,
                           Levels levels, std::span<Visit> visits) {
  PairScheduler scheduler(mesh, domain, direction, std::move(levels), visits);
  return {std::move(scheduler.found), std::move(scheduler.cuts), scheduler.most};
}

}  // namespace fluence::radiation
