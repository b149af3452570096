#pragma once

#include "transport/stepping/step.hpp"

namespace fluence::transport {

/// One flight of a photon. The distribution of its free path has no memory, so each samples that
/// afresh. If the client `SeesEveryStep`, it ends at the next interaction or boundary.
template <SolidSet Known, bool SeesEveryStep>
class PhotonStep {
 public:
  FLUENCE_FUNCTION PhotonStep(Params const& params, Track& track, Rng rng)
      : params_(params),
        navigator_(params.navigator<Known>()),
        track_(track),
        ray_{track.position, track.particle.direction},
        local_(navigator_.in_world(ray_)),
        rng_(rng) {}

  FLUENCE_FUNCTION Step take() {
    // Go down to the track's volume, or to the Woodcock region that holds it.
    float majorant = 0;
    std::uint32_t bits = 0;
    for (Path rest = track_.nav.path;;) {
      if constexpr (!SeesEveryStep) majorant = majorant_at(local_.ray.origin);
      if (majorant > 0 || rest == 0) break;
      bits += navigator_.volumes[local_.volume].path_bits;
      navigator_.localise_next(rest, local_);
    }

    Flight const flight = majorant > 0 ? fly_through(bits, majorant) : fly_within();
    Step step{.fate = finish_flight(navigator_, flight, track_),
              .process = process_,
              .is_photon_flight = true,
              .flight_end = flight.ray.origin};
    if (!SeesEveryStep && params_.stops_short_electrons && process_ != Process::none) {
      step.safety = static_cast<float>(navigator_.safety(local_, final_range));
    }
    return step;
  }

 private:
  /// These two leave `local_` at the interaction, if there is one.
  FLUENCE_FUNCTION Flight fly_within() {
    PhotonCrossSections const sigma = cross_sections();
    double const free_path = length_of(rng_.exponential(), sigma.total());
    Flight const flight = fly_straight(navigator_, ray_, local_, 0, free_path);
    if (flight.end == Flight::End::arrived) {
      process_ = choose_process(sigma, rng_.uniform() * sigma.total());
    }
    local_.ray.origin = local_.ray.at(flight.length);
    return flight;
  }

  /// Through the region of `local_`, whose path has so many `bits`. It pauses after a few landings,
  /// since the other threads of a warp wait for it.
  FLUENCE_FUNCTION Flight fly_through(std::uint32_t bits, float majorant) {
    constexpr int most_landings = 3;
    LocalRay const region = local_;
    Path const path = first_levels(track_.nav.path, bits);
    double const room = navigator_.solids().distance_out(region.solid, region.ray);
    double flown = 0;
    for (int landing = 1;; ++landing) {
      flown += rng_.exponential() / majorant;
      if (flown >= room) {
        track_.nav = {path, region.volume};
        return {{ray_.at(room), ray_.direction}, room, Flight::End::boundary};
      }
      Vec3 const point = region.ray.at(flown);
      Descent at{point, region.volume, region.solid, bits};
      track_.nav = navigator_.locate_within(at, path);
      PhotonCrossSections const sigma = cross_sections();
      double const level = rng_.uniform() * majorant;
      if (level < sigma.total()) {
        process_ = choose_process(sigma, level);
        local_ = {{at.point, {}}, at.volume, at.solid};
        break;
      }
      if (landing == most_landings || majorant_at(point) == 0) break;
    }
    return {{ray_.at(flown), ray_.direction}, flown};
  }

  FLUENCE_FUNCTION float majorant_at(Vec3 point) const {
    return params_.woodcock.majorant_at(local_.volume, point, track_.particle.energy);
  }

  FLUENCE_FUNCTION PhotonCrossSections cross_sections() const {
    return params_.physics.photon_table(params_.medium_at(track_.nav))
        .cross_sections(track_.particle.energy);
  }

  Params const& params_;
  NavigatorFor<Known> navigator_;
  Track& track_;
  Ray ray_;
  LocalRay local_;
  Process process_ = Process::none;
  Rng rng_;
};

}  // namespace fluence::transport
