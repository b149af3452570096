#pragma once

#include "io/result_file.hpp"
#include "transport/model.hpp"

namespace fluence::transport {

/// Writes /tallies/pulse_heights.
void write_pulse_heights(io::ResultFile& file, Model const& model, Tallies const& tallies);

}  // namespace fluence::transport
