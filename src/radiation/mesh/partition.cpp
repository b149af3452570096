#include "radiation/mesh/partition.hpp"

#include <algorithm>
#include <utility>

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

constexpr std::array axes_in_order{&Vec3::x, &Vec3::y, &Vec3::z};

double hyperplanes_in_part(ProcessGrid grid, MeshExtent const& mesh) {
  return mesh.zones[0] / grid[0] + mesh.zones[1] / grid[1] + mesh.zones[2] / grid[2];
}

/// The ranks in the middle of the grid wait for the first flux to reach them, and those outside for
/// the last to come back. Stages that have
/// `w` of work, and take `s` more, then cost `work s / w + waited (w + s)`, which is least as
/// below. The work hides about half of the time on the wire, as faces leave in bursts. The work
/// itself is left out.
double sweep_seconds(ProcessGrid grid, MeshExtent const& mesh, int parts,
                     PartitionCosts const& costs) {
  double const zones = mesh.zones[0] * mesh.zones[1] * mesh.zones[2] / parts;
  double waited = 0;  // hyperplanes
  double messages = 0;
  double faces = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double const width = mesh.zones[axis] / grid[axis];
    int const outside = (grid[axis] - 1) / 2;
    waited += 2 * outside * width;
    messages += 2 * outside;
    faces += min(grid[axis] - 1, 2) * zones / width;
  }
  double const work = mesh.corners / parts * costs.corner;
  double const launches = waited * costs.hyperplane;
  return launches + 2 * std::sqrt(work * launches) + messages * costs.message +
         faces * (costs.face_copy + costs.face_wire / 2);
}

/// Two parts that share a layer of zones feed each other, and may wait for a message at every
/// hyperplane. This is the imbalance that it is worth to avoid that, up to 4%.
double leeway_of(ProcessGrid grid, MeshExtent const& mesh, int parts, PartitionCosts const& costs) {
  constexpr double most = 0.04;
  if (costs.is_polled) return most;
  double const waiting = hyperplanes_in_part(grid, mesh) * costs.message;
  return waiting > 0 ? min(waiting / (mesh.corners / parts * costs.corner), most) : 0;
}

/// The lowest and highest of some coordinates, over all ranks.
std::array<double, 2> range_of(std::span<ZoneSite const> sites, Vec3 ZoneSite::*low,
                               Vec3 ZoneSite::*high, double Vec3::*axis,
                               parallel::World const& world) {
  std::array reach{-infinity, -infinity};
  for (ZoneSite const& site : sites) {
    reach = {max(reach[0], -(site.*low.*axis)), max(reach[1], site.*high.*axis)};
  }
  world.largest(reach);
  return {-reach[0], reach[1]};
}

/// A zone's place along an axis, and then its number, which settles ties. Places that differ only
/// by rounding mostly tie, so that a cut through a layer of zones is not ragged.
std::vector<std::uint64_t> keys_along(std::span<ZoneSite const> sites, double Vec3::*axis,
                                      parallel::World const& world) {
  auto const [low, high] = range_of(sites, &ZoneSite::place, &ZoneSite::place, axis, world);
  std::vector<std::uint64_t> keys;
  keys.reserve(sites.size());
  for (ZoneSite const& site : sites) {
    double const fraction = high > low ? (site.place.*axis - low) / (high - low) : 0;
    keys.push_back(static_cast<std::uint64_t>(std::llround(0x1p30 * fraction)) << 32 | site.number);
  }
  return keys;
}

/// Divides groups of parts further, and their zones with them. A group is known by its first part.
class Multisection {
 public:
  Multisection(std::span<ZoneSite const> sites, int parts, double leeway,
               parallel::World const& world)
      : sites_(sites), leeway_(leeway), world_(world), groups_(sites.size()), firsts_{0, parts} {}

  /// Cuts each group into at most so many along an axis.
  void cut(double Vec3::*axis, int pieces) {
    if (pieces == 1) return;
    sort_zones(keys_along(sites_, axis, world_));
    std::vector<Cut> cuts = list_cuts(pieces);
    find_keys(cuts);
    round_keys(cuts, 1, infinity);
    round_keys(cuts, std::uint64_t{1} << 32, leeway_);  // to the side of a layer of zones
    auto cut = cuts.begin();
    for (Entry const& zone : sorted_) {
      while (cut + 1 != cuts.end() && std::pair{cut[1].group, cut[1].key} <= zone.order) ++cut;
      groups_[zone.site] = cut->first;
    }
    firsts_.erase(firsts_.begin(), firsts_.end() - 1);
    for (Cut const& each : cuts) firsts_.insert(firsts_.end() - 1, each.first);
  }

  std::vector<int> owners() && { return std::move(groups_); }

 private:
  struct Load {
    double zones = 0;
    double corners = 0;
  };

  struct Entry {
    std::pair<int, std::uint64_t> order;  ///< its group and key
    std::uint32_t site = 0;
    Load before = {};
  };

  /// The zones of a group from `key` on go to the parts from `first` on.
  struct Cut {
    int group = 0;
    int first = 0;
    double corners = 0;       ///< that should lie below it
    double fewest_zones = 0;  ///< below it, so that no part is empty while another has two
    double most_zones = 0;
    std::uint64_t key = 0;
  };

  void sort_zones(std::vector<std::uint64_t> const& keys) {
    sorted_.clear();
    for (std::uint32_t i = 0; i < keys.size(); ++i) sorted_.push_back({{groups_[i], keys[i]}, i});
    std::ranges::sort(sorted_, {}, &Entry::order);
    total_ = {};
    for (Entry& zone : sorted_) {
      zone.before = total_;
      total_.zones += sites_[zone.site].corners > 0 ? 1 : 0;
      total_.corners += sites_[zone.site].corners;
    }
  }

  /// What all ranks have in each cut's group, below the key that a function gives for it.
  template <class KeyOf>
  std::vector<Load> loads_below(std::vector<Cut> const& cuts, KeyOf const& key_of) const {
    auto const before = [&](int group, std::uint64_t key) {
      auto const zone = std::ranges::lower_bound(sorted_, std::pair{group, key}, {}, &Entry::order);
      return zone == sorted_.end() ? total_ : zone->before;
    };
    std::vector<double> sums;
    for (Cut const& cut : cuts) {
      Load const start = before(cut.group, 0);
      Load const end = before(cut.group, key_of(cut));
      sums.insert(sums.end(), {end.zones - start.zones, end.corners - start.corners});
    }
    world_.sum(sums);
    std::vector<Load> loads(cuts.size());
    for (std::size_t i = 0; i < loads.size(); ++i) loads[i] = {sums[2 * i], sums[2 * i + 1]};
    return loads;
  }

  /// With one at the start of each group.
  std::vector<Cut> list_cuts(int pieces) const {
    std::vector<Cut> groups(firsts_.size() - 1);
    for (std::size_t i = 0; i < groups.size(); ++i) groups[i].group = firsts_[i];
    std::vector<Load> const totals = loads_below(groups, [](Cut const&) { return UINT64_MAX; });
    std::vector<Cut> cuts;
    for (std::size_t i = 0; i < totals.size(); ++i) {
      std::int64_t const parts = firsts_[i + 1] - firsts_[i];
      std::int64_t const count = min<std::int64_t>(pieces, parts);
      auto const [zones, corners] = totals[i];
      for (std::int64_t piece = 0; piece < count; ++piece) {
        auto const below = static_cast<int>(parts * piece / count);
        double const fewest = min<double>(below, zones);
        cuts.push_back({firsts_[i], firsts_[i] + below, corners * below / parts, fewest,
                        max(zones - (parts - below), fewest)});
      }
    }
    return cuts;
  }

  /// Bit by bit, the highest key that leaves no more than its share below each cut.
  void find_keys(std::vector<Cut>& cuts) const {
    for (std::uint64_t bit = std::uint64_t{1} << 62; bit > 0; bit /= 2) {
      std::vector const below = loads_below(cuts, [&](Cut const& cut) { return cut.key | bit; });
      for (std::size_t i = 0; i < cuts.size(); ++i) {
        Cut& cut = cuts[i];
        if (cut.first == cut.group || below[i].zones > cut.most_zones) continue;
        if (below[i].zones <= cut.fewest_zones || below[i].corners <= cut.corners) cut.key |= bit;
      }
    }
  }

  /// Moves each key down or up to a multiple of `step`, whichever is the more even, if that misses
  /// by no more than this share of a piece.
  void round_keys(std::vector<Cut>& cuts, std::uint64_t step, double leeway) const {
    auto const lower = [&](Cut const& cut) { return cut.key / step * step; };
    std::vector const down = loads_below(cuts, lower);
    std::vector const up = loads_below(cuts, [&](Cut const& cut) { return lower(cut) + step; });
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      Cut& cut = cuts[i];
      if (cut.first == cut.group) continue;
      auto const miss = [&](Load load) {
        bool const is_allowed = load.zones >= cut.fewest_zones && load.zones <= cut.most_zones;
        return is_allowed ? std::abs(load.corners - cut.corners) : infinity;
      };
      double const least = min(miss(down[i]), miss(up[i]));
      if (least < leeway * (cut.corners - cuts[i - 1].corners)) {
        cut.key = lower(cut) + (least < miss(down[i]) ? step : 0);
      }
    }
  }

  std::span<ZoneSite const> sites_;
  double leeway_;  ///< the share of a piece by which a cut may move
  parallel::World const& world_;
  std::vector<int> groups_;  ///< of each site
  std::vector<int> firsts_;  ///< of each group, and the end
  std::vector<Entry> sorted_;
  Load total_;
};

}  // namespace

/// A plane across an axis cuts, on average, the sum of the zones' extents over that of the mesh.
MeshExtent extent_of(std::span<ZoneSite const> sites, parallel::World const& world) {
  std::array<double, 5> sums{};  // the zones in a plane across each axis; all zones; their corners
  for (std::size_t i = 0; i < 3; ++i) {
    auto const axis = axes_in_order[i];
    auto const [low, high] = range_of(sites, &ZoneSite::low, &ZoneSite::high, axis, world);
    if (high == low) continue;  // an axis that a reduced geometry lacks
    for (ZoneSite const& site : sites) sums[i] += (site.high.*axis - site.low.*axis) / (high - low);
  }
  sums[3] = sites.size();
  for (ZoneSite const& site : sites) sums[4] += site.corners;
  world.sum(sums);
  MeshExtent mesh{{}, sums[4]};
  for (std::size_t i = 0; i < 3; ++i) {
    // It is rounded, so that the order of the sums cannot change the grid.
    mesh.zones[i] = sums[i] > 0 ? std::round(sums[3] / sums[i]) : 1;
  }
  return mesh;
}

ProcessGrid choose_grid(MeshExtent const& mesh, int parts, PartitionCosts const& costs) {
  ProcessGrid best{};
  std::pair least{infinity, infinity};
  for (int x = parts; x >= 1; --x) {
    for (int y = (parts + x - 1) / x; y >= 1; --y) {
      ProcessGrid const grid{x, y, (parts + x * y - 1) / (x * y)};
      double excess = 1;  // of parts over zones, along the axis where that is worst
      for (std::size_t i = 0; i < 3; ++i) excess = max(excess, grid[i] / mesh.zones[i]);
      std::pair const cost{excess, sweep_seconds(grid, mesh, parts, costs)};
      if (cost >= least) continue;
      least = cost;
      best = grid;
    }
  }
  return best;
}

Partition partition(std::span<ZoneSite const> sites, int parts, PartitionCosts const& costs,
                    parallel::World const& world, double refinement) {
  if (parts == 1) return {.owners = std::vector<int>(sites.size())};
  MeshExtent mesh = extent_of(sites, world);
  for (double& zones : mesh.zones) {
    if (zones == 1) continue;
    zones *= refinement;
    mesh.corners *= refinement;
  }
  ProcessGrid const grid = choose_grid(mesh, parts, costs);
  double const leeway = min(refinement * leeway_of(grid, mesh, parts, costs), 0.3);
  Multisection sections(sites, parts, leeway, world);
  for (std::size_t i = 0; i < 3; ++i) sections.cut(axes_in_order[i], grid[i]);
  return {grid, std::move(sections).owners()};
}

}  // namespace fluence::radiation
