#pragma once

#include "transport/stepping/action_graph.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"

namespace fluence::transport {

/// The actions that every step has. They refer to `params` and `state`, and see later changes.
std::vector<Action> standard_actions(Params const& params, State const& state, bool rayleigh);

}  // namespace fluence::transport
