#pragma once

#include "core/units.hpp"
#include "transport/source/hepmc.hpp"
#include "transport/source/hepmc_lines.hpp"

namespace fluence::transport {

/// What holds for the events of a HepMC listing until a line changes it.
struct Listing {
  int version = 0;  ///< 2 or 3; 0 outside a listing
  double energy_unit = units::gev;
  double length_unit = units::mm;
  std::size_t nominal_weight = 0;  ///< its index among an event's
};

/// Reads from an event's "E" line, and stops at the first line that is not the event's.
GeneratorEvent read_hepmc_event(EventLines& lines, Listing& listing);

/// Takes a line that names the weights: "W" in version 3, and "N" in version 2.
void read_weight_names(EventLines& line, Listing& listing);

/// Passes over a line that tells nothing of the final state. Refuses what may be a damaged one that
/// does.
void skip_hepmc_line(EventLines& line);

}  // namespace fluence::transport
