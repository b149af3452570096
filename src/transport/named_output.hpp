#pragma once

#include "io/result_file.hpp"
#include "transport/model.hpp"

namespace fluence::transport {

/// These two write the mean at `path`, and its error beside it.
void write_estimate(io::ResultFile& file, std::string const& path, Estimate estimate,
                    char const* units);
void write_estimates(io::ResultFile& file, std::string const& path, Estimates const& estimates,
                     std::vector<std::size_t> const& shape, char const* units);

/// Writes /tallies/cells, events, meshes, spectra, fluences and times.
void write_named_tallies(io::ResultFile& file, Model const& model, Tallies const& tallies);

}  // namespace fluence::transport
