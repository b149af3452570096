#include "radiation/scaling/simulated_ranks.hpp"

#include <algorithm>

#include "radiation/mesh/distribute.hpp"

namespace fluence::radiation {
namespace {

std::vector<ZoneSite> sites_of(Problem const& problem) {
  std::vector<ZoneSite> sites;
  sites.reserve(problem.mesh.zones.size());
  for (std::uint32_t z = 0; z < problem.mesh.zones.size(); ++z) {
    Zone const& zone = problem.mesh.zones[z];
    ZoneRecord record{.number = z, .shape = zone.shape, .site = problem.share.sites[z]};
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      record.points[c] = problem.mesh.nodes[zone.nodes[c]];
    }
    sites.push_back(site_of(record));
  }
  return sites;
}

}  // namespace

SimulatedRanks::SimulatedRanks(Problem const& problem, int ranks,
                               std::optional<double> zones_per_rank, Machine const& machine)
    : parts(ranks) {
  parallel::World const& alone = parallel::World::alone();
  std::vector<ZoneSite> const sites = sites_of(problem);
  MeshExtent const extent = extent_of(sites, alone);
  dimensions = extent.dimensions();
  if (zones_per_rank)
    refinement = std::pow(*zones_per_rank * ranks / sites.size(), 1.0 / dimensions);
  Partition divided =
      partition(sites, ranks, partition_costs(machine, problem.quadrature.size(), problem.groups()),
                alone, refinement);
  grid = divided.grid;
  owners = std::move(divided.owners);

  for (std::uint32_t zone = 0; zone < sites.size(); ++zone) {
    Part& part = parts[owners[zone]];
    part.zones.push_back(zone);
    part.corners += sites[zone].corners;
    for (int face = 0; face < most_faces; ++face) {
      std::uint32_t const beyond = problem.mesh.zones[zone].neighbours[face];
      if (beyond == no_zone || owners[beyond] == owners[zone]) continue;
      part.shared.push_back(face_id(zone, face));
      part.neighbours.push_back(owners[beyond]);
    }
  }
  double const mean = extent.corners / ranks;
  for (Part& part : parts) {
    std::ranges::sort(part.neighbours);
    part.neighbours.erase(std::unique(part.neighbours.begin(), part.neighbours.end()),
                          part.neighbours.end());
    // Cuts follow layers of zones, so parts differ by less on a finer mesh.
    part.refined_corners = zones_per_zone() * (mean + (part.corners - mean) / max(refinement, 1.0));
  }
}

double SimulatedRanks::most_corners() const {
  double most = 0;
  for (Part const& part : parts) most = max(most, part.refined_corners);
  return most;
}

double SimulatedRanks::most_shared_faces() const {
  std::size_t most = 0;
  for (Part const& part : parts) most = max(most, part.shared.size());
  return most * faces_per_face();
}

}  // namespace fluence::radiation
