#pragma once

#include "fluence/app/fluence.hpp"
#include "transport/geometry/detector.hpp"

/// What the commands that look at a detector share.
namespace fluence {

/// Reads a GDML file, and prints its warnings.
transport::Detector load_detector(std::filesystem::path const& file);

/// Prints a detector's overlaps. Throws InputError if there are any and the check is strict.
void check_overlaps(transport::Detector const& detector, CheckOptions const& options);

/// The value of a flag that holds `count` lengths. Throws InputError.
std::vector<double> lengths_in(char const* flag, std::string const& text, std::size_t count);

}  // namespace fluence
