#pragma once

#include "core/span.hpp"

namespace fluence::radiation {

/// Queues `to += factor * from`, as a kernel of this name.
void add_scaled(char const* name, Span<double> to, Span<double> from, double factor = 1);

/// Queues `values *= factor`.
void scale(char const* name, Span<double> values, double factor);

}  // namespace fluence::radiation
