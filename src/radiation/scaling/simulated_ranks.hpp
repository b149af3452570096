#pragma once

#include "radiation/mesh/topology.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// A mesh that one process has whole, divided as a run on many ranks would divide it. It may stand
/// for a finer mesh, which has `refinement` times its zones along each axis.
struct SimulatedRanks {
  /// With no `zones_per_rank`, the mesh is as it is.
  SimulatedRanks(Problem const& problem, int ranks, std::optional<double> zones_per_rank,
                 Machine const& machine);

  struct Part {
    std::vector<std::uint32_t> zones;
    std::vector<FaceId> shared;  ///< its faces on other ranks
    std::vector<int> neighbours;
    double corners = 0;
    double refined_corners = 0;
  };

  double zones_per_zone() const { return std::pow(refinement, dimensions); }
  double faces_per_face() const { return std::pow(refinement, dimensions - 1); }

  /// The most that any rank has, of the refined mesh.
  double most_corners() const;
  double most_shared_faces() const;

  std::vector<int> owners;  ///< of each zone
  ProcessGrid grid{};
  int dimensions = 3;
  double refinement = 1;
  std::vector<Part> parts;
};

}  // namespace fluence::radiation
