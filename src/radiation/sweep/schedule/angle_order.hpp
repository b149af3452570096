#pragma once

#include "radiation/sweep/schedule/levels.hpp"
#include "radiation/sweep/schedule/schedule.hpp"
#include "radiation/sweep/schedule/task_order.hpp"

/// In RZ and in a sphere, a zone is swept for the ordinates of a ring in turn. Each ordinate
/// follows the one before it through the mesh, as closely as their hyperplanes allow.
namespace fluence::radiation {

/// Sets PairLevels::previous for a rank that has these `zones` of its mesh.
void link_angles(std::vector<AngularTerm> const& terms, std::vector<Levels> const& hyperplanes,
                 std::vector<std::uint32_t> const& zones, std::vector<PairLevels>& pairs);

/// For a rank that waits for no other: each stage has the next level of every angle that may go on.
TaskOrder order_linked_angles(std::vector<PairLevels> const& pairs);

}  // namespace fluence::radiation
