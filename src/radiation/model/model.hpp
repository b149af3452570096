#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/sweep/schedule/schedule.hpp"

namespace fluence::radiation {

/// The tables that one rank builds from a problem, on the host.
struct Model {
  /// All ranks call this together. Throws InputError.
  explicit Model(Problem const& source, parallel::World const& world = parallel::World::alone());

  Problem const& problem;
  Domain domain;
  Schedule schedule;
  double extent;           ///< the diagonal of the box round the mesh
  std::size_t host_bytes;  ///< that the process held when all this had been built
};

/// Says what the mirrors have done to the ordinates, if anything. All ranks call this together.
std::string describe_mirrors(Model const& model, parallel::World const& world);

/// What this problem's boundaries do otherwise than in the release of format 1. Likewise.
std::vector<std::string> boundary_corrections(Model const& model, parallel::World const& world);

}  // namespace fluence::radiation
