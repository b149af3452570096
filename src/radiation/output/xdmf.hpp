#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "radiation/output/results.hpp"
#include "radiation/problem/problem.hpp"

/// The file that tells ParaView where the mesh and the fields lie in the results.
namespace fluence::radiation {

/// A shape as XDMF knows it.
struct XdmfCell {
  std::int64_t type = 0;
  int nodes = 0;
  std::array<int, most_corners> order{};  ///< which of the zone's nodes comes in each place
};

/// A prism is a hexahedron with two edges collapsed. VTK 9.2 and 9.7 order a wedge's nodes in
/// opposite senses, so a true wedge has a negative volume in one or the other.
XdmfCell xdmf_cell(Shape shape);

/// The group of the results that holds a snapshot.
std::string snapshot_path(std::size_t index);

/// False if the file's own name has a colon, at which XDMF ends it, or what XML cannot hold.
bool xdmf_can_name(std::filesystem::path const& results_file);

std::filesystem::path xdmf_beside(std::filesystem::path results_file);

/// An XDMF file that shows ParaView the snapshots and the final state. It must lie beside
/// `results_file`, which must have been written with `problem.output.xdmf` set.
std::string xdmf_text(std::filesystem::path const& results_file, Problem const& problem,
                      Results const& results);

}  // namespace fluence::radiation
