#include "transport/field/field.hpp"

namespace fluence::transport {

Field read_field(io::Section const& input, Detector const& /*detector*/) {
  constexpr double weakest = 1e-30 * units::tesla;
  constexpr double strongest = 1e6 * units::tesla;
  input.allow({"uniform"});
  input.set_default("uniform", "0 0 0 T");
  Vec3 const vector = input.vector("uniform", io::Dimension::magnetic_field);
  double const strength = norm(vector);
  if (strength > strongest) input.refuse("uniform", "is over a million tesla", "check its unit");
  return {strength > weakest ? UniformField{unit(vector), strength} : UniformField{}};
}

}  // namespace fluence::transport
