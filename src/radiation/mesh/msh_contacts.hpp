#pragma once

#include "radiation/mesh/msh_groups.hpp"

namespace fluence::radiation::msh {

/// If zones of any ranks touch without sharing their nodes, merges the nodes that are within a
/// millionth of the shortest edge of each other, and makes `held` and its `records` anew. Returns
/// whether it did. Throws InputError if any zones still touch or overlap, or if a named boundary
/// lies between them, which may be meant as a wall. All ranks call this together.
bool join_touching_zones(std::vector<ZoneRecord>& records, Piece& held,
                         std::vector<Membership> const& boundaries, Stream const& stream);

}  // namespace fluence::radiation::msh
