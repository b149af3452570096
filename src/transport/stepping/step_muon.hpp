#pragma once

#include "transport/physics/fluctuation.hpp"
#include "transport/physics/muon_scattering.hpp"
#include "transport/physics/urban_step.hpp"
#include "transport/stepping/step.hpp"

namespace fluence::transport {

/// One step of a muon, within one volume (and see BinSurfaces).
/// Few tracks are muons, so this serves all solids and fields. One that circles in a vacuum needs
/// no limit on its turns, since it decays.
template <class Bins>
class MuonStep {
 public:
  FLUENCE_FUNCTION MuonStep(Params const& params, Track& track, float& free_paths, Rng rng,
                            Bins bins)
      : params_(params),
        navigator_(params.navigator<SolidSet::all>()),
        track_(track),
        free_paths_(free_paths),
        bins_(bins),
        medium_(params.medium_at(track.nav)),
        table_(params.physics.charged_table(medium_, track.particle.species)),
        energy_(track.particle.energy),
        start_(table_.slowing(energy_)),
        rng_(rng) {}

  FLUENCE_FUNCTION Step take() {
    if (track_.particle.energy <= medium_.tracking_cut) return stop({});
    // Where a step is shortened depends on the path proposed, so sampling this afresh would bias
    // it.
    if (free_paths_ <= 0) free_paths_ = rng_.exponential();
    float const free_path = free_paths_ / start_.majorant;
    float const proposed = min(min(free_path, loss_limit()), step_limit());
    Move const move = plan_move(proposed);
    Step step{.fate = finish_flight(navigator_, move.flight, track_),
              .length = move.path,
              .limit = move.planned < proposed              ? Step::Limit::scattering
                       : move.planned == medium_.step_limit ? Step::Limit::step_limit
                                                            : Step::Limit::loss,
              .flight_end = move.flight.ray.origin};
    if (step.fate == Step::Fate::lost) return step;

    auto const path = static_cast<float>(step.length);
    if (path >= start_.range) return stop(step);
    float const mean_loss = table_.exact_mean_loss(energy_, start_, path);
    if (params_.msc && mean_loss < energy_) scatter(move, mean_loss);
    float const loss = sample_loss(mean_loss, step.length, energy_ - 0.5F * mean_loss);
    if (track_.particle.energy - loss <= medium_.tracking_cut) return stop(step);
    step.deposit = loss;
    track_.particle.energy -= loss;

    free_paths_ -= path * start_.majorant;
    if (move.is_whole && move.planned == free_path) {
      free_paths_ = 0;
      step.process = choose_process(params_.physics.muon_cross_sections(medium_, track_.particle),
                                    start_.majorant, rng_.fraction());
    }
    return step;
  }

 private:
  struct Move {
    Flight flight;
    float planned = 0;
    double path = 0;        ///< the true one
    bool is_whole = false;  ///< whether nothing cut the planned path short
    double safety = 0;      ///< at the end, as far as a shift may need it
  };

  /// Over so short a step, the speed and the stopping power change by a few per cent.
  FLUENCE_FUNCTION float loss_limit() const {
    constexpr float share = 0.05F;
    constexpr float last_step = 20 * units::um;
    return min(share * start_.range + last_step, start_.range);
  }

  FLUENCE_FUNCTION float step_limit() const {
    if (!Bins::exist || !params_.has_bins()) return medium_.step_limit;
    return min(medium_.step_limit, params_.steps_across_bins[track_.nav.volume]);
  }

  /// Scattering shifts a track sideways at the end of a step, but never out of its volume. So a
  /// step that ends near a boundary is shortened, until its shift fits or is too small to matter.
  FLUENCE_FUNCTION Move plan_move(float planned) const {
    constexpr double negligible_shift = 10 * units::um;
    constexpr double widths = 3;
    Ray const ray{track_.position, track_.particle.direction};
    LocalRay const local = navigator_.localise(track_.nav.path, ray);
    for (float kept = 0.75F;; kept = 0.25F) {
      Move move = fly(ray, local, planned);
      if (!params_.msc) return move;
      double const shift = move.path * std::sqrt(2 * move.path / (3 * start_.transport_mfp));
      if (move.flight.end != Flight::End::boundary && move.path > 0) {
        move.safety = navigator_.safety(navigator_.localise(track_.nav.path, move.flight.ray),
                                        min(10 * widths * shift, move.path));
      }
      if (!(shift > max(negligible_shift, move.safety / widths))) return move;
      planned = kept * static_cast<float>(move.path);
    }
  }

  FLUENCE_FUNCTION Move fly(Ray const& ray, LocalRay const& local, float planned) const {
    PathConversion const winding =
        params_.msc ? PathConversion(planned, energy_, start_, table_) : PathConversion(planned);
    double advance = winding.advance();
    if constexpr (Bins::exist) {
      if (params_.ends_steps_at_bins(track_.nav.volume)) advance = bins_.distance(ray, advance);
    }
    Flight flight;
    if (params_.field.kind == FieldKind::none) {
      flight = fly_straight(navigator_, ray, local, 0, advance);
    } else {
      double const response =
          turn_per_tesla(properties_of(track_.particle.species).charge, mean_momentum(planned));
      flight = fly_curved(
          navigator_, track_.nav.path,
          params_.field.propagator<FieldKind::map>(navigator_, track_.nav, response, ray), local,
          navigator_.safety(local, advance), advance);
    }
    bool const is_whole = flight.end == Flight::End::arrived && advance == winding.advance();
    return {flight, planned, is_whole ? planned : winding.true_path(flight.length), is_whole};
  }

  /// Halfway along a path, so that a spectrometer of iron bends a muon as much as it should.
  FLUENCE_FUNCTION double mean_momentum(float path) const {
    Particle halfway = track_.particle;
    halfway.energy -= min<double>(0.5 * path / start_.inverse_loss, 0.5 * halfway.energy);
    return halfway.momentum();
  }

  FLUENCE_FUNCTION void scatter(Move const& move, float mean_loss) {
    double const energy = std::sqrt(double{energy_} * (energy_ - mean_loss));
    auto const [angle, shift] =
        MuonScattering(params_.physics, medium_, energy).sample(move.path, rng_);
    Vec3 const direction = track_.particle.direction;
    if (double const slope = norm(shift); slope > 0 && move.safety > 0) {
      constexpr double margin = 0.99;
      double const scale = min(move.path, margin * move.safety / slope);
      track_.position = track_.position + from_frame_of(direction, scale * shift);
    }
    if (double const polar = norm(angle); polar > 0) {
      Vec3 const turned = std::sin(polar) / polar * angle + Vec3{0, 0, std::cos(polar)};
      track_.particle.direction = unit(from_frame_of(direction, turned));
    }
  }

  /// A slow muon has so many collisions of every size that their sum is Bohr's Gaussian.
  FLUENCE_FUNCTION float sample_loss(float mean, double length, double energy) {
    MuonCollisions const collisions(energy);
    double const greatest = collisions.greatest_transfer();
    double const cut = min(medium_.electron_cut, greatest);
    if (mean < 10 * cut || greatest > 2 * cut) {
      return sample_energy_loss(mean, cut, medium_.mean_excitation, rng_);
    }
    double const variance = collisions.rutherford() * medium_.electron_density * length * cut *
                            (1 - 0.5 * collisions.beta_squared() * cut / greatest);
    return fluctuation::sample_sum(mean, variance, rng_);
  }

  FLUENCE_FUNCTION Step stop(Step step) {
    step.deposit = track_.particle.energy;
    track_.particle.energy = 0;
    if (step.fate == Step::Fate::alive) {
      step.process = process_at_rest(MuonProcesses{}, track_.particle.species);
    }
    return step;
  }

  Params const& params_;
  NavigatorFor<SolidSet::all> navigator_;
  Track& track_;
  float& free_paths_;  ///< see ChargedState
  Bins bins_;
  Medium const& medium_;
  ChargedTable table_;
  float energy_;  ///< at the start
  Slowing start_;
  Rng rng_;
};

}  // namespace fluence::transport
