#pragma once

#include "transport/source/hepmc.hpp"
#include "transport/source/hepmc_lines.hpp"

/// The formats in which an event is a table of particles, in GeV and mm. Each reader starts at the
/// file's first line.
namespace fluence::transport {

/// Whether the line heads an event of HEPEVT.
bool starts_hepevt(EventLines const& line);

/// The HEPEVT common block, as HepMC3 writes it or as Geant4's G4HEPEvtInterface reads it.
void read_hepevt(EventLines& lines, EventTaker const& take);

/// A Les Houches event file (hep-ph/0609017). It has no positions, and its events count from 0.
void read_lhef(EventLines& lines, EventTaker const& take);

}  // namespace fluence::transport
