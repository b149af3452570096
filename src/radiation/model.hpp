#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/sweep/schedule.hpp"

namespace fluence::radiation {

/// The tables that one rank builds from a problem, on the host. Ranks need not talk to build them.
struct Model {
  /// Throws InputError.
  Model(Problem const& source, int rank, int ranks);

  Problem const& problem;
  std::vector<int> owners;  ///< the rank of each zone
  Domain domain;
  Schedule schedule;
  double extent;           ///< the diagonal of the box round the mesh
  std::size_t host_bytes;  ///< that the process held when all this had been built
};

}  // namespace fluence::radiation
