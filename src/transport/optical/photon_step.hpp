#pragma once

#include "transport/optical/boundary.hpp"
#include "transport/optical/optics_view.hpp"

namespace fluence::transport {

/// One flight of an optical photon, with the interaction or the surface that ends it.
template <SolidSet Known>
class OpticalStep {
 public:
  using Fate = OpticalOutcome::Fate;

  FLUENCE_FUNCTION OpticalStep(NavigatorFor<Known> const& navigator, OpticsView const& optics,
                               OpticalPhoton& photon, Rng& rng)
      : navigator_(navigator), optics_(optics), photon_(photon), rng_(rng) {}

  /// Moves the photon to its next interaction or surface.
  FLUENCE_FUNCTION void fly() {
    OpticalMedium::Row const row = optics_.row_of(medium(), photon_.energy);
    double const free_path = sample_interaction(row);
    index_ = row.values[OpticalMedium::index];
    Ray const ray{photon_.position, photon_.direction};
    double const length =
        navigator_.distance(navigator_.localise(photon_.nav.path, ray), free_path);
    photon_.position = ray.at(length);
    photon_.time += exec::quotient(length, row.values[OpticalMedium::velocity]);
    if (length < free_path) process_ = at_surface;
    // What a deposit on a surface makes starts there, and Geant4 lets it through.
    starts_on_surface_ = optics_.deposits_scintillate && length < 1 * units::nm &&
                         photon_.origin == DetectedPhoton::Origin::scintillation;
  }

  /// Does what happens there.
  FLUENCE_FUNCTION OpticalOutcome finish() {
    if (!(photon_.time < infinity)) return {Fate::lost};
    if (process_ == at_surface) return meet_surface();
    return medium().processes.interact(process_, photon_, rng_);
  }

  /// Gives an outcome the scintillation of the photon's energy, where that counts.
  FLUENCE_FUNCTION void add_scintillation(OpticalOutcome& outcome) {
    if (!optics_.deposits_scintillate || !outcome.deposits) return;
    Scintillation const& scintillation = medium().scintillation;
    outcome.emitted = sample_poisson(scintillation.yield * photon_.energy, rng_);
    if (outcome.emitted == 0) return;
    outcome.light = &scintillation.sample_component(rng_);
    photon_.position =
        multiply_add(-push_at(photon_.position), photon_.direction, photon_.position);
  }

  /// Where the sensor is, if the photon has been detected.
  FLUENCE_FUNCTION NavigationState const& beyond() const { return beyond_; }

 private:
  static constexpr int at_surface = -1;

  FLUENCE_FUNCTION OpticalMedium const& medium() const {
    return optics_.medium_of(photon_.nav.volume);
  }

  /// Chooses the process, and returns the free path.
  FLUENCE_FUNCTION double sample_interaction(OpticalMedium::Row const& row) {
    constexpr float shortest = 1e-20F;
    float sums[OpticalProcesses::size];
    float total = 0;
    FLUENCE_UNROLL
    for (int i = 0; i < OpticalProcesses::size; ++i) {
      sums[i] = total += 1 / max(row.values[OpticalMedium::first_length + i], shortest);
    }
    float const level = total * rng_.fraction();
    process_ = 0;
    FLUENCE_UNROLL
    for (int i = 0; i + 1 < OpticalProcesses::size; ++i) process_ += level > sums[i] ? 1 : 0;
    return rng_.exponential() / total;
  }

  FLUENCE_FUNCTION OpticalOutcome meet_surface() {
    using Result = BoundaryInteraction::Result;
    NavigationState const before = photon_.nav;
    Vec3 pushed = photon_.position;
    beyond_ = navigator_.cross(before, pushed, photon_.direction);
    if (!beyond_.in_world()) return {Fate::escaped};
    if (beyond_.is(before) || starts_on_surface_) return go_beyond(pushed);
    if (index_ == 0) return {Fate::absorbed, true};

    PathEnd const from = PathEnd::of(navigator_, before.path);
    SurfaceModel const& surface = optics_.surface_between(before.volume, from, beyond_.volume,
                                                          PathEnd::of(navigator_, beyond_.path));
    float index_beyond = 0;
    if (!surface.is_metal && surface.paint == SurfaceModel::Paint::none) {
      OpticalMedium const& next = optics_.medium_of(beyond_.volume);
      if (&next == &medium()) return go_beyond(pushed);
      index_beyond = optics_.row_of(next, photon_.energy).values[OpticalMedium::index];
    }
    BoundaryInteraction boundary(
        surface, row_at(optics_.surface_rows, surface.rows, photon_.energy), photon_, rng_);
    Result const result = boundary.take(index_, index_beyond, [&] {
      return facing_normal(crossed_solid(navigator_, before, from.bits, beyond_.path));
    });
    if (result == Result::transmitted) return go_beyond(pushed);
    if (result == Result::detected) return {Fate::detected, true};
    if (result == Result::lost) return {Fate::lost};
    if (result != Result::reflected) return {Fate::absorbed, result == Result::opaque};
    photon_.position = multiply_add(push_at(pushed), boundary.normal(), photon_.position);
    return {};
  }

  FLUENCE_FUNCTION OpticalOutcome go_beyond(Vec3 pushed) {
    photon_.nav = beyond_;
    photon_.position = pushed;
    return {};
  }

  FLUENCE_FUNCTION Vec3 facing_normal(Path solid) const {
    Vec3 const normal = outward_normal(navigator_, solid, photon_.position);
    double const cosine = dot(normal, photon_.direction);
    if (cosine < 0) return normal;
    return cosine > 0 ? -normal : -photon_.direction;  // at a corner, there may be no gradient
  }

  NavigatorFor<Known> const& navigator_;
  OpticsView const& optics_;
  OpticalPhoton& photon_;
  Rng& rng_;
  NavigationState beyond_;
  float index_ = 0;  ///< of refraction, where it flew
  int process_ = at_surface;
  bool starts_on_surface_ = false;
};

}  // namespace fluence::transport
