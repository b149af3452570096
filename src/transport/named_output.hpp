#pragma once

#include "io/result_file.hpp"
#include "transport/model.hpp"
#include "transport/tally/cells.hpp"

namespace fluence::transport {

/// These two write the mean at `path`, and its error beside it.
void write_estimate(io::ResultFile& file, std::string const& path, Estimate estimate,
                    char const* units);
void write_estimates(io::ResultFile& file, std::string const& path, Estimates const& estimates,
                     std::vector<std::size_t> const& shape, char const* units);

/// Writes which and where the cells that `kept` marks are. `path` ends in a slash.
void write_cell_labels(io::ResultFile& file, std::string const& path, Cells const& cells,
                       std::vector<bool> const& kept);

/// Writes /tallies/cells, events, meshes, spectra, fluences and times.
void write_named_tallies(io::ResultFile& file, Model const& model, Tallies const& tallies);

}  // namespace fluence::transport
