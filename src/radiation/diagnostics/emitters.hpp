#pragma once

#include <map>

#include "radiation/time/stepper.hpp"

namespace fluence::radiation {

/// What a ray meets in a rank's zones, with groups fastest.
struct Emitters {
  std::vector<double> opacity;  ///< by zone: absorption and scattering, 1/cm
  std::vector<double> source;   ///< by corner: all that is emitted and scattered, GJ/cm^3/ns/sr

  /// The mean intensity that comes in at each face of a wall, GJ/cm^2/ns/sr, by the face's number
  /// in the mesh. Faces to a vacuum have none.
  std::map<std::uint32_t, std::vector<double>> walls;
};

/// Between steps.
Emitters find_emitters(Model const& model, Stepper& stepper, double time);

/// The net power that each zone's matter takes from the radiation of a steady solve, in
/// GJ/cm^3/ns.
std::vector<double> steady_heating(Model const& model, Stepper& stepper);

}  // namespace fluence::radiation
