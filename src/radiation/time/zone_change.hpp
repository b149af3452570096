#pragma once

#include "radiation/model/monitor.hpp"

/// The change in a zone by which adaptive "euler" steps are chosen.
namespace fluence::radiation {

/// Of its matter or its radiation.
FLUENCE_FUNCTION double higher_temperature(ZoneMeans const& zone) {
  return max(zone.temperature, radiation_temperature(zone.radiation_energy));
}

/// The larger relative change in those two temperatures. A zone counts as no colder than half the
/// `hottest`, which is above 0, or else a front would shrink the steps without end.
FLUENCE_FUNCTION double relative_change(ZoneMeans const& old, ZoneMeans const& now,
                                        double hottest) {
  auto const change = [&](double before, double after) {
    return std::abs(after - before) / max(after, 0.5 * hottest);
  };
  return max(change(old.temperature, now.temperature),
             change(radiation_temperature(old.radiation_energy),
                    radiation_temperature(now.radiation_energy)));
}

}  // namespace fluence::radiation
