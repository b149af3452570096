#pragma once

#include <functional>

#include "transport/field/field.hpp"

/// Fields, built in code.
namespace fluence::test {

inline std::vector<double> evenly(double low, double high, int cells) {
  std::vector<double> values(cells + 1);
  for (int i = 0; i <= cells; ++i) values[i] = low + (high - low) * i / cells;
  return values;
}

/// A map throughout a detector. With two axes, `formula` takes (r, 0, z) and gives (Br, Bphi, Bz).
inline transport::Field make_map(transport::Detector const& detector,
                                 std::vector<std::vector<double>> const& axes,
                                 std::function<Vec3(Vec3)> const& formula) {
  transport::MapFile file;
  std::vector<std::size_t> shape;
  for (std::vector<double> const& axis : axes) {
    file.coordinates.push_back({"axis", axis, {axis.size()}});
    shape.push_back(axis.size());
  }
  file.components.assign(3, {"component", {}, shape});
  for (double const x : axes.front()) {
    for (double const y : axes.size() == 3 ? axes[1] : std::vector{0.0}) {
      for (double const z : axes.back()) {
        Vec3 const value = formula({x, y, z});
        file.components[0].values.push_back(value.x);
        file.components[1].values.push_back(value.y);
        file.components[2].values.push_back(value.z);
      }
    }
  }
  transport::Field field;
  field.local_fields = {{{}, field.maps.add(file, 1, {})}};
  field.local_fields[0].grid.tolerance = transport::default_map_tolerance;
  field.volumes.assign(detector.volumes.size(), {0, 0});
  return field;
}

/// One field throughout a detector, for the helix or, as a map, for the integrator.
inline transport::Field make_constant(transport::Detector const& detector, Vec3 value,
                                      bool as_map) {
  if (!as_map) return {transport::UniformField::of(value)};
  std::vector const axis = evenly(-3000, 3000, 12);
  return make_map(detector, {axis, axis, axis}, [&](Vec3 /*point*/) { return value; });
}

}  // namespace fluence::test
