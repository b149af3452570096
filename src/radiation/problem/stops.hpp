#pragma once

#include "radiation/problem/formula.hpp"
#include "radiation/problem/table.hpp"
#include "radiation/problem/waveform.hpp"

/// Finds the times at which steps must end, so that each sees a nearly constant source or wall.
/// Between two of them, the root of its power changes by no more than `time.tolerance` of the root
/// of its peak. With "euler" steps these functions do nothing.
namespace fluence::radiation {

/// What a function of time gives. A wall's power goes as the fourth power of its temperature.
enum class Drive { source, wall };

/// For the sum of some formulas, during a span of the run.
void add_stops(TimeControl& time, Drive drive, std::vector<Formula> const& formulas, Interval span);

/// For a table, whose knots are stops too.
void add_stops(TimeControl& time, Drive drive, Table const& table, Interval span);

/// For the ends of a source's window.
void add_stops(TimeControl& time, Interval window);

}  // namespace fluence::radiation
