#pragma once

#include "io/result_file.hpp"
#include "transport/model.hpp"

/// The results of a run with light. Without it, these do nothing.
namespace fluence::transport {

/// Writes /tallies/optical, /tallies/sensors and the photons that each volume detects. Throws
/// std::runtime_error if photons went missing.
void write_light(io::ResultFile& file, Model const& model, Tallies const& tallies);

/// Its lines of the summary of a run that took so many `seconds`.
std::string summarise_light(Model const& model, Tallies const& tallies, double seconds);

}  // namespace fluence::transport
