#pragma once

#include <cmath>
#include <stdexcept>

#include "transport/gdml/limits.hpp"
#include "transport/geometry/geometry.hpp"

namespace fluence::test {

inline constexpr transport::gdml::Limits low_limits{.looped_elements = 2000,
                                                    .assembled_parts = 2000,
                                                    .slices = 500,
                                                    .sides = 20000,
                                                    .flattened_shapes = 2000};

/// Builds a detector's geometry, and follows a few rays some way from each of the world's first
/// daughters. Throws std::logic_error for a distance or a material that transport could not use.
inline void exercise(transport::Detector const& detector) {
  for (transport::Material const& material : detector.materials) {
    double const sum = material.radiation_length + material.electron_density +
                       std::log(material.mean_excitation) + material.density_effect(1);
    if (!std::isfinite(sum)) throw std::logic_error("a material is not finite");
  }
  for (auto const& [from, to, surface] : detector.borders) {
    for (auto const& [mother, daughter] : {from, to}) {
      bool const is_placed = mother == transport::BorderSurface::Placement::no_mother ||
                             daughter < detector.volumes.at(mother).daughters.size();
      if (!is_placed || surface >= detector.surfaces.size()) {
        throw std::logic_error("a border has no placement or no surface");
      }
    }
  }
  transport::Geometry const geometry(detector);
  transport::Navigator const navigator = geometry.view();
  auto const follow = [&](transport::Ray ray) {
    transport::NavigationState nav = navigator.locate(ray.origin);
    for (int step = 0; step < 8 && nav.in_world(); ++step) {
      transport::LocalRay const local = navigator.localise(nav.path, ray);
      double const length = navigator.distance(local, infinity);
      if (!(length >= 0) || !std::isfinite(length + navigator.safety(local))) {
        throw std::logic_error("a distance is negative or not finite");
      }
      ray.origin = ray.at(length);
      nav = navigator.cross(nav, ray.origin, ray.direction);
    }
  };
  follow({{}, {1, 0, 0}});
  std::vector<transport::Daughter> const& daughters = detector.volumes.back().daughters;
  for (std::size_t i = 0; i < daughters.size() && i < 64; ++i) {
    follow({daughters[i].transform.origin, {0.48, -0.6, 0.64}});
  }
}

}  // namespace fluence::test
