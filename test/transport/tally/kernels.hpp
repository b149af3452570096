#pragma once

#include <vector>

#include "transport/tally/tallies.hpp"

namespace fluence::test {

/// Scores each value, on the device, as one primary's deposit in the only volume.
transport::Tallies score_deposits(std::vector<double> const& values);

}  // namespace fluence::test
