#pragma once

#include "fluence/problem.hpp"
#include "io/result_file.hpp"
#include "library/identity.hpp"

namespace fluence {

/// What a run was asked to do, as it stood when the run began.
struct Origin {
  Problem::Source source;
  Identity identity;
};

/// Records the format, the solver, the program, the machines and the files from which a result
/// came. On all ranks together.
void write_provenance(io::ResultFile& file, parallel::World const& world, Origin const& origin,
                      std::uint64_t restarts);

}  // namespace fluence
