#pragma once

#include "radiation/state/flux_change.hpp"

namespace fluence::radiation {

/// Queues `to += factor * from`, as a kernel of this name.
void add_scaled(char const* name, Span<double> to, Span<double> from, double factor = 1);

/// Queues `values *= factor`.
void scale(char const* name, Span<double> values, double factor);

/// Queues a change to the corners' scalar flux.
void change_scalar_flux(StateView const& state, FluxChange const& change);

/// The GJ/ns that the state's `zone_source` gives on this rank.
double zone_source_power(StateView const& state);

}  // namespace fluence::radiation
