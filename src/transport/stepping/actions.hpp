#pragma once

#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/options.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport {

/// The actions that every step has. They refer to `params` and `state`, and see later changes.
std::vector<Action> standard_actions(Params const& params, State const& state, bool rayleigh);

/// Orders the tracks that are about to advance. It permutes slot numbers, not the tracks.
Action sort_action(State const& state, SortKey key);

}  // namespace fluence::transport
