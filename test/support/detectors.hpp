#pragma once

#include "transport/geometry/detector.hpp"
#include "transport/material/nist.hpp"
#include "transport/solid/simple.hpp"

/// Small detectors, built in code.
namespace fluence::test {

/// Adds a volume of a NIST material, and returns its index.
inline std::uint32_t add_volume(transport::Detector& detector, std::string const& material,
                                transport::Solid const& solid,
                                std::vector<transport::Daughter> const& daughters = {}) {
  transport::Volume& volume = detector.volumes.emplace_back();
  volume.name = material;
  volume.solid = solid;
  volume.material = detector.materials.size();
  volume.daughters = daughters;
  detector.materials.push_back(transport::nist_material(material).value());
  return detector.volumes.size() - 1;
}

/// `layers` copies of volume 0, touching along x from x = 0, in a vacuum world that is volume 1.
inline transport::Detector make_stack(std::string const& material, double thickness, int layers,
                                      double half_width = 50) {
  transport::Detector detector;
  add_volume(detector, material, transport::make_box({thickness / 2, half_width, half_width}));
  std::vector<transport::Daughter> copies(layers);
  for (int i = 0; i < layers; ++i) copies[i].transform.origin.x = (i + 0.5) * thickness;
  double const reach = 2 * max(half_width, layers * thickness);
  add_volume(detector, "G4_Galactic", transport::make_box({reach, reach, reach}), copies);
  return detector;
}

}  // namespace fluence::test
