#include "radiation/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/host_memory.hpp"
#include "radiation/mesh/partition.hpp"
#include "radiation/problem/opacity_law.hpp"
#include "radiation/state/state.hpp"

namespace fluence::radiation {
namespace {

/// Kernels count their items in 31 bits. Only the angular flux, which is batched, may be longer.
void check_length(Problem const& problem, double length) {
  if (length < 0x1p31) return;
  throw InputError(problem.sweep.where,
                   fmt::format("one rank would hold an array of {:.3g} numbers besides its angular "
                               "flux, and the limit is 2^31",
                               length),
                   "use more ranks, or fewer zones or groups");
}

bool has_open_face(Problem const& problem) {
  for (std::size_t z = 0; z < problem.mesh.zones.size(); ++z) {
    Zone const& zone = problem.mesh.zones[z];
    for (int face = 0; face < face_count(zone.shape); ++face) {
      if (zone.neighbours[face] != no_zone) continue;
      if (!problem.boundaries[problem.face_boundary[most_faces * z + face]].reflects) return true;
    }
  }
  return false;
}

void check_steady_state_exists(Problem const& problem) {
  if (problem.time || has_open_face(problem)) return;
  std::vector<double> most(problem.groups());
  std::vector<double> absorption(problem.groups());
  for (Material const& material : problem.materials) {
    material.absorption->fill(material.temperature, absorption);
    for (std::size_t g = 0; g < most.size(); ++g) most[g] = std::max(most[g], absorption[g]);
  }
  auto const trapped = std::find(most.begin(), most.end(), 0.0);
  if (trapped == most.end()) return;
  throw InputError({problem.sweep.where.file},
                   fmt::format("there is no steady state, as every boundary reflects and nothing "
                               "absorbs group {}",
                               trapped - most.begin() + 1),
                   "open a boundary, add absorption, or give a [time]");
}

std::vector<int> share_zones(Problem const& problem, int rank, int /*ranks*/) {
  check_steady_state_exists(problem);
  std::vector<int> owners = problem.share.owners;
  double corners = 0;
  for (std::size_t z = 0; z < owners.size(); ++z) {
    if (owners[z] == rank) corners += corner_count(problem.mesh.zones[z].shape);
  }
  check_length(problem, corners * std::max(problem.groups(), 4U));

  // The rest of the memory is planned from these tables, so they are checked before they are built.
  double const visits =
      std::count(owners.begin(), owners.end(), rank) * 0.5 * problem.quadrature.size();
  double const bytes = corners * (sizeof(Corner) + 3 * sizeof(Side)) + visits * sizeof(Visit);
  if (bytes > available_host_bytes()) {
    throw std::runtime_error(
        fmt::format("a rank needs {:.1f} GB of host memory for its geometry and sweep order alone, "
                    "and {:.1f} GB are free; use more nodes",
                    1e-9 * bytes, 1e-9 * available_host_bytes()));
  }
  return owners;
}

double extent_of(Mesh const& mesh) {
  Vec3 low = mesh.nodes[0];
  Vec3 high = low;
  for (Vec3 const node : mesh.nodes) {
    low = {min(low.x, node.x), min(low.y, node.y), min(low.z, node.z)};
    high = {max(high.x, node.x), max(high.y, node.y), max(high.z, node.z)};
  }
  return norm(high - low);
}

}  // namespace

Model::Model(Problem const& source, int rank, int ranks)
    : problem(source),
      owners(share_zones(source, rank, ranks)),
      domain(source, owners, rank),
      schedule(source, owners, domain),
      extent(extent_of(source.mesh)),
      host_bytes(resident_host_bytes()) {
  check_length(problem, flux_size(problem, domain, schedule.cuts.size()));
  // Every zone of a level has a slot to itself, so a call has room for its place too.
  static_assert(Call::place_bits >= Visit::slot_bits);
  if (schedule.most.slots > 1U << Visit::slot_bits) {
    throw InputError(
        problem.sweep.where,
        fmt::format("one rank would have {} faces in a sweep's front, and the limit is 2^{}",
                    schedule.most.slots, Visit::slot_bits),
        "use more ranks, or fewer zones");
  }
}

}  // namespace fluence::radiation
