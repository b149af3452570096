#pragma once

#include "exec/hints.hpp"
#include "transport/physics/charged_table.hpp"

namespace fluence::transport {

/// The visible part of a deposit under Birks' law (Proc. Phys. Soc. A 64 (1951) 874), with the
/// step's mean dE/dx. A deposit on the spot, such as a photon's, is spread over the range of an
/// electron of that energy. Both are as in Geant4's G4EmSaturation.
FLUENCE_FUNCTION double visible_energy(double deposit, double length, double constant,
                                       ChargedTable const& electrons) {
  if (constant == 0 || deposit == 0) return deposit;
  if (length <= 0) {
    double const below_table = min(deposit / ChargedGrid::edge(0), 1.0);
    length = electrons.slowing(deposit).range * std::sqrt(below_table);
  }
  return exec::quotient(deposit * length, length + constant * deposit);
}

}  // namespace fluence::transport
