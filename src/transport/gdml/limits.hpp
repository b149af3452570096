#pragma once

namespace fluence::transport::gdml {

/// Limits, over all of a detector's files, on the things that take much memory but little text.
struct Limits {
  double looped_elements = 5e6;
  double assembled_parts = 3e6;   ///< assemblies are flattened
  double slices = 250'000;        ///< other than those in a row
  double sides = 1e7;             ///< of polyhedra
  double flattened_shapes = 5e6;  ///< each Boolean is flattened, even if it shares parts
};

}  // namespace fluence::transport::gdml
