#pragma once

#include "app/fluence.hpp"
#include "app/identity.hpp"
#include "io/result_file.hpp"

namespace fluence {

/// What a run was asked to do, as it stood when the run began.
struct Origin {
  std::string input_hash;
  Identity identity;
};

/// Records the program, the machines and the files from which a result came. On all ranks together.
void write_provenance(io::ResultFile& file, parallel::World const& world, RunRequest const& request,
                      Origin const& origin);

}  // namespace fluence
