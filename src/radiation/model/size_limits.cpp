#include "radiation/model/size_limits.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/host_memory.hpp"
#include "radiation/state/state.hpp"

namespace fluence::radiation {
namespace {

void check_count(Problem const& problem, double count, int bits, char const* things,
                 char const* remedy) {
  if (count < std::ldexp(1.0, bits)) return;
  throw InputError(
      problem.sweep.where,
      fmt::format("one rank would have {:.3g} {}, and the limit is 2^{}", count, things, bits),
      remedy);
}

/// The most that any rank has.
struct RankSizes {
  double zones = 0;
  double corners = 0;
  double shared_faces = 0;
};

RankSizes largest_sizes(Problem const& problem, parallel::World const& world) {
  RankSizes own;
  for (std::size_t z = 0; z < problem.mesh.zones.size(); ++z) {
    if (!problem.share.owns(z)) continue;
    ++own.zones;
    own.corners += corner_count(problem.mesh.zones[z].shape);
    for (std::uint32_t const other : problem.mesh.zones[z].neighbours) {
      if (other != no_zone && !problem.share.owns(other)) ++own.shared_faces;
    }
  }
  std::array most{own.zones, own.corners, own.shared_faces};
  world.largest(most);
  return {most[0], most[1], most[2]};
}

/// The rest of the memory is planned from these tables, so they are checked before they are built.
void check_room_for_tables(double corners, double visits, parallel::World const& world) {
  double const bytes = corners * (sizeof(Corner) + 3 * sizeof(Side)) + visits * sizeof(Visit);
  std::array lack{-1.0 * available_host_bytes()};
  world.largest(lack);
  if (bytes <= -lack[0]) return;
  throw std::runtime_error(
      fmt::format("a rank needs {:.1f} GB of host memory for its geometry and sweep order alone, "
                  "and {:.1f} GB are free; use more nodes",
                  1e-9 * bytes, -1e-9 * lack[0]));
}

}  // namespace

void check_sizes(Problem const& problem, parallel::World const& world) {
  auto const [zones, corners, shared_faces] = largest_sizes(problem, world);
  double const groups = problem.groups();
  double const angles = problem.quadrature.size();
  char const* const fewer_groups = "use more ranks, or fewer zones or groups";

  check_count(problem, corners, 29, "corners", "use more ranks, or fewer zones");  // of 4 sides
  check_count(problem, corners * groups, 31, "corners x groups", fewer_groups);
  // So the ghosts after the corners stay within 32 bits, and any message of flux within 31.
  check_count(problem, shared_faces * groups, 29, "faces on other ranks x groups", fewer_groups);
  check_count(problem, zones * angles, 33, "zones x angles",  // a visit for each pair of them
              "use more ranks, or fewer zones or angles");
  check_count(problem, groups * max(problem.materials.size(), problem.boundaries.size()), 31,
              "materials or boundaries x groups", "use fewer of them");
  check_room_for_tables(corners, zones * angles / 2, world);
}

void check_sizes(Problem const& problem, Domain const& domain, Schedule const& schedule) {
  check_count(problem, flux_size(problem, domain, schedule.cuts.size()), 31,
              "numbers of scalar flux and lagged inflow (at mirrors, faces x angles x groups)",
              "use more ranks, or fewer mirrors, angles or groups");
  // Every zone of a level has a slot to itself, so a WorkItem has room for its place too.
  static_assert(WorkItem::place_bits >= Visit::slot_bits);
  check_count(problem, schedule.most.slots - 1, Visit::slot_bits, "faces in a sweep's front",
              "use more ranks, or fewer zones");
}

}  // namespace fluence::radiation
