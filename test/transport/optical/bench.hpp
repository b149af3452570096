#pragma once

#include <algorithm>
#include <functional>

#include "support/catch.hpp"
#include "support/detectors.hpp"
#include "support/device.hpp"
#include "support/statistics.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/optical/light_transport.hpp"
#include "transport/optical/optics.hpp"

namespace fluence::test {

using namespace transport;
using units::ev;

/// Properties are in Geant4's units, so their lengths are in mm.
inline PropertyTable::Curve level(double value) { return {{2 * ev, 4 * ev}, {value, value}}; }

/// What became of some light.
struct Light {
  PhotonCounts counts;
  std::vector<DetectedPhoton> detected;
  int batches = 0;

  /// Of all that were generated.
  double share(std::function<bool(DetectedPhoton const&)> const& counted) const {
    return static_cast<double>(std::ranges::count_if(detected, counted)) / counts.generated;
  }

  Moments moments(std::function<double(DetectedPhoton const&)> const& value) const {
    return moments_of([&, i = 0]() mutable { return value(detected[i++]); }, detected.size());
  }

  /// See chi_square_sigmas.
  double sigmas(std::function<double(DetectedPhoton const&)> const& value, Function const& density,
                std::vector<double> const& edges) const {
    return chi_square_sigmas([&, i = 0]() mutable { return value(detected[i++]); }, density, edges,
                             detected.size());
  }

  /// Four standard deviations of a share.
  auto about(double expected) const {
    return WithinAbs(expected, 4 * std::sqrt(expected * (1 - expected) / counts.generated) + 1e-9);
  }
};

/// A sample in a ball of 1 m, whose wall detects all light. The sample is volume 0 and the ball 1.
struct OpticalBench {
  Detector detector;
  OpticalOptions options;

  explicit OpticalBench(Solid const& shape, double index = 1, double outer_index = 1) {
    add_volume(detector, "G4_WATER", shape);
    add_volume(detector, "G4_AIR", make_sphere({0, 100}, {0, 2 * pi}, {0, pi}), {{0, {}}});
    add_volume(detector, "G4_Galactic", make_box({200, 200, 200}), {{1, {}}});
    sample().curves["RINDEX"] = level(index);
    detector.materials[1].properties.curves["RINDEX"] = level(outer_index);
    detector.surfaces.push_back({.name = "wall", .type = "dielectric_metal"});
    detector.surfaces[0].properties.curves = {{"REFLECTIVITY", level(0)}, {"EFFICIENCY", level(1)}};
    detector.borders.push_back({{2, 0}, {}, 0});
  }

  PropertyTable& sample() { return detector.materials[0].properties; }

  /// Gives the sample a skin.
  OpticalSurface& wrap(std::string const& model, std::string const& finish,
                       std::string const& type) {
    detector.volumes[0].skin = detector.surfaces.size();
    return detector.surfaces.emplace_back(OpticalSurface{"wrapping", {}, model, finish, type});
  }

  /// Transports `count` copies of a step, each with a history of its own.
  Light shine(EmittingStep step, std::uint32_t count, std::uint32_t most_steps = 1 << 16) const {
    use_device();
    Geometry const geometry(detector);
    NavigationState const nav = geometry.view().locate(step.from);
    step.path = nav.path;
    step.volume = nav.volume;
    std::vector<EmittingStep> steps(count, step);
    for (std::uint32_t i = 0; i < count; ++i) steps[i].history = i;

    exec::Uploader device;
    LightTransport transport(Optics(detector, options).view(device), geometry.view(device),
                             geometry.solid_set(), 1, most_steps);
    Light light;
    auto& [generated, absorbed, detected, escaped, lost] = light.counts;
    transport.transport(device(steps), [&](LightBatch const& batch) {
      ++light.batches;
      for (PhotonCounts const& one : copy_of(batch.counts)) {
        light.counts = {light.counts.generated + one.generated,
                        light.counts.absorbed + one.absorbed, light.counts.detected + one.detected,
                        light.counts.escaped + one.escaped, light.counts.lost + one.lost};
      }
      std::ranges::copy(copy_of(batch.detected), std::back_inserter(light.detected));
    });
    CHECK(generated == absorbed + detected + escaped + lost);
    CHECK(detected == light.detected.size());
    return light;
  }

 private:
  template <class T>
  static std::vector<T> copy_of(Span<T const> on_device) {
    std::vector<T> values(on_device.size);
    exec::copy_bytes(values.data(), on_device.data, values.size() * sizeof(T));
    return values;
  }
};

/// One of 3 eV.
inline EmittingStep photon_from(Vec3 position, Vec3 direction, Vec3 field = {}) {
  Float3 const rounded = Float3::of(field);
  return {.from = position,
          .to = direction,
          .start_energy = float{3 * ev},
          .kind = EmittingStep::Kind::photon,
          .polarisation = {rounded.x, rounded.y, rounded.z}};
}

inline Vec3 vector_of(float const (&parts)[3]) { return {parts[0], parts[1], parts[2]}; }

}  // namespace fluence::test
