#pragma once

#include <vector>

#include "io/input.hpp"
#include "transport/tally/mesh.hpp"

/// Reads the edges of bins. Each function throws InputError.
namespace fluence::transport {

inline constexpr std::int64_t most_axis_bins = 100000;

/// The rising values that a key lists.
std::vector<double> read_edge_list(io::Section const& input, std::string_view key,
                                   io::Dimension dimension);

/// The edges of energies, wavelengths or times, as `edges` or as `min`, `max`, `bins` and `scale`.
/// One more bin takes all below them, from 0 but for times, and one all above.
std::vector<double> read_histogram_edges(io::Section const& input, io::Dimension dimension);

/// An axis with these edges, which it appends to `table`.
MeshAxis add_uneven_axis(std::vector<double> const& edges, std::vector<double>& table);

/// An axis from a key that holds a list of edges, or a table of `min`, `max`, `bins` and `scale`.
MeshAxis read_mesh_axis(io::Section const& input, std::string_view key, io::Dimension dimension,
                        std::vector<double>& table);

/// Appends what a cylindrical mesh needs to find its sectors.
void add_sectors(Mesh& mesh, std::vector<double>& table);

}  // namespace fluence::transport
