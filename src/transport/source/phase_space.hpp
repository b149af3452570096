#pragma once

#include "transport/source/sources.hpp"

namespace fluence::transport {

/// Fills `sources` from an entry of [[source]] that names an MCPL file. An event is one history of
/// the run that made the file, and most may have no particle. Throws InputError.
void read_phase_space(io::Section const& entry, io::Section const& run, Solid const& world,
                      Sources& sources);

}  // namespace fluence::transport
