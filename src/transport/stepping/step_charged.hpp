#pragma once

#include "transport/physics/fluctuation.hpp"
#include "transport/physics/urban_scatter.hpp"
#include "transport/physics/wentzel.hpp"
#include "transport/stepping/step.hpp"
#include "transport/tally/bin_surfaces.hpp"

namespace fluence::transport {

/// One step of an electron or positron, within one volume (and see BinSurfaces). Unless it is
/// compiled to be `Precise`, every step is a condensed history.
template <SolidSet Known, FieldKind Kind, class Bins = NoBinSurfaces, bool Precise = false>
class ChargedStep {
 public:
  FLUENCE_FUNCTION ChargedStep(Params const& params, Track& track, ChargedState& state, Rng rng,
                               Bins bins = {})
      : params_(params),
        track_(track),
        state_(state),
        bins_(bins),
        medium_(params.medium_at(track.nav)),
        table_(params.physics.charged_table(medium_, track.particle.species)),
        energy_(track.particle.energy),
        start_(table_.slowing(energy_)),
        rng_(rng) {}

  FLUENCE_FUNCTION Step take() {
    if (track_.particle.energy <= medium_.tracking_cut) return stop({});

    NavigatorFor<Known> const navigator = params_.navigator<Known>();
    LocalRay const local =
        navigator.localise(track_.nav.path, {track_.position, track_.particle.direction});
    // A safety beyond the range would change nothing.
    double const safety =
        state_.on_boundary ? 0 : safety_at(navigator, local, 1.01F * start_.range);

    // The scattering limit depends on the path proposed, so sampling this afresh would bias it.
    if (state_.free_paths <= 0) state_.free_paths = rng_.exponential();
    float const free_path = state_.free_paths / start_.majorant;

    bool const is_precise = Precise && params_.msc && medium_.list == PhysicsList::precise;
    if constexpr (Precise) {
      // A particle that can reach no boundary leaves its energy here, however it scatters.
      if (is_precise && start_.range >= safety) return take_flights(navigator, safety, free_path);
    }
    bool const contained = is_precise || stays_within(medium_.urban, start_.range, safety);
    return take_condensed(navigator, local, safety, contained, free_path);
  }

 private:
  static constexpr float least_length = 0.05 * units::nm;  ///< for scattering, or for a shift
  static constexpr double drifting_weight = 1.0 / 64;      ///< see is_looping

  /// Chooses a length, flies straight, loses energy, and then scatters as the whole path would
  /// have.
  FLUENCE_FUNCTION Step take_condensed(NavigatorFor<Known> const& navigator, LocalRay const& local,
                                       double safety, bool contained, float free_path) {
    Ray const ray{track_.position, track_.particle.direction};
    float const proposed = min(min(free_path, loss_step_limit(start_.range)), step_limit());
    float const planned =
        params_.msc && !contained ? limit_by_scattering(proposed, safety) : proposed;
    PathConversion const winding =
        params_.msc ? PathConversion(planned, energy_, start_, table_) : PathConversion(planned);

    double const advance = within_bin(ray, winding.advance(), safety);
    Flight const flight = fly(navigator, ray, local, safety, advance);
    bool const changes_bin =
        Bins::exist && advance < winding.advance() && flight.end == Flight::End::arrived;
    bool const arrived = flight.end == Flight::End::arrived && !changes_bin;
    state_.on_boundary = flight.end == Flight::End::boundary || changes_bin;
    Step step{.fate = finish_flight(navigator, flight, track_),
              .length = arrived ? planned : winding.true_path(flight.length),
              .limit = limit_of(planned, planned < proposed),
              .flight_end = flight.ray.origin};
    if (step.fate == Step::Fate::lost) return step;
    auto const path = static_cast<float>(step.length);
    if (path >= start_.range) return stop(step);

    float const mean_loss = table_.mean_loss(energy_, start_, path);
    if (params_.msc && path > least_length && mean_loss < energy_ - float{1 * units::ev}) {
      float const azimuth = rng_.angle();
      if (!contained && !state_.on_boundary) {
        displace(navigator, local, flight.length, lateral_distance(step.length, flight.length),
                 azimuth, safety - flight.length);
      }
      scatter(path, energy_ - mean_loss, azimuth);
    }
    float const loss = sample_loss(mean_loss);
    return lose_energy(step, loss, flight.circling, arrived && planned == free_path);
  }

  /// Flies straight from each deflection of the ElasticRow to the next, up to any boundary, and
  /// then loses the energy of the whole path. No boundary or bin changes how it scatters.
  FLUENCE_FUNCTION Step take_flights(NavigatorFor<Known> const& navigator, double safety,
                                     float free_path) {
    constexpr int most_flights = 16;
    constexpr float range_share = 0.15F;
    ElasticRow const& row = params_.physics.elastic_row(medium_, species(), energy_);
    ElasticRow::Split const split = row.split_with(deflections_in_beam());
    float const mean_flight = start_.transport_mfp / split.deflections;
    float planned = min(min(free_path, range_share * start_.range), step_limit());
    if (split.deflections > row.usual.deflections)
      planned = min(planned, 0.5F * most_flights * mean_flight);
    float const end_energy = energy_ - table_.mean_loss(energy_, start_, planned);
    FlightLengths const lengths(
        mean_flight, start_.transport_mfp / table_.slowing(end_energy).transport_mfp, planned);
    Step step;
    Circling circling;
    bool arrived = false;
    state_.limits = {};
    for (int i = 0; i < most_flights && !arrived; ++i) {
      double const remaining = max(planned - step.length, 0.0);
      double const length = min<double>(lengths.sample(step.length, rng_), remaining);
      Ray const ray{track_.position, track_.particle.direction};
      bool const is_clear = Kind == FieldKind::none && length < safety;
      double const advance = within_bin(ray, length, safety);
      Flight const flight =
          fly(navigator, ray, is_clear ? LocalRay{} : navigator.localise(track_.nav.path, ray),
              safety, advance);
      step.fate = finish_flight(navigator, flight, track_);
      step.length += flight.length;
      step.flight_end = flight.ray.origin;
      safety = max(safety - flight.length, 0.0);
      circling = flight.circling;
      state_.on_boundary = flight.end == Flight::End::boundary ||
                           (flight.end == Flight::End::arrived && advance < length);
      if (state_.on_boundary || flight.end == Flight::End::paused) break;
      if (step.fate != Step::Fate::alive) break;
      arrived = length == remaining;
      if (!arrived) deflect_by(row.sample_deflection(split, rng_), rng_.angle());
    }
    if (step.fate == Step::Fate::lost) return step;
    step.limit = limit_of(planned, !arrived);
    state_.scattering += static_cast<float>(step.length) / start_.transport_mfp;
    float const loss = sample_loss(table_.exact_mean_loss(energy_, start_, step.length));
    return lose_energy(step, loss, circling, arrived && planned == free_path);
  }

  /// A beam that has hardly spread sends its bremsstrahlung forward in a narrow cone, which wide
  /// deflections would distort. So a primary's start as narrow as that cone, and grow with the
  /// spread. This gives the fewest that it needs in a transport mean free path.
  FLUENCE_FUNCTION float deflections_in_beam() const {
    constexpr float deflections_in_spread = 6;
    float const cone = square(float{electron_mass} / (energy_ + float{electron_mass}));
    return deflections_in_spread / (cone + state_.scattering);
  }

  /// Ends a step. It `is_due` to interact if it has gone the whole of its sampled free path.
  FLUENCE_FUNCTION Step lose_energy(Step step, float loss, Circling circling, bool is_due) {
    if (track_.particle.energy - loss <= medium_.tracking_cut) return stop(step);
    step.deposit = loss;
    track_.particle.energy -= loss;

    if (Kind != FieldKind::none && step.fate == Step::Fate::alive && is_looping(circling, loss)) {
      step.fate = Step::Fate::looping;
    }
    state_.free_paths -= static_cast<float>(step.length) * start_.majorant;
    if (is_due) {
      state_.free_paths = 0;
      step.process = choose_process(table_.cross_sections(track_.particle.energy), start_.majorant,
                                    rng_.fraction());
    }
    return step;
  }

  FLUENCE_FUNCTION Species species() const { return track_.particle.species; }

  FLUENCE_FUNCTION Step::Limit limit_of(float planned, bool by_scattering) const {
    if (by_scattering) return Step::Limit::scattering;
    return planned == medium_.step_limit ? Step::Limit::step_limit : Step::Limit::loss;
  }

  FLUENCE_FUNCTION float step_limit() const {
    if constexpr (Bins::exist) {
      if (params_.has_bins())
        return min(medium_.step_limit, params_.steps_across_bins[track_.nav.volume]);
    }
    return medium_.step_limit;
  }

  /// At the track's position, which is `local` in the frame of its volume.
  FLUENCE_FUNCTION double safety_at(NavigatorFor<Known> const& navigator, LocalRay const& local,
                                    double limit) const {
    double safety = navigator.safety(local, limit);
    if constexpr (Bins::exist) {
      if (params_.ends_steps_at_bins(track_.nav.volume))
        safety = min(safety, bins_.safety(track_.position));
    }
    return safety;
  }

  /// Shortens an advance to end in the next bin. In a field it ends only near that bin's surface,
  /// which does no harm, since a deposit is shared among all the bins on its path.
  FLUENCE_FUNCTION double within_bin([[maybe_unused]] Ray const& ray, double advance,
                                     [[maybe_unused]] double safety) const {
    if constexpr (Bins::exist) {
      if (advance >= safety && params_.ends_steps_at_bins(track_.nav.volume))
        return bins_.distance(ray, advance);
    }
    return advance;
  }

  FLUENCE_FUNCTION Flight fly(NavigatorFor<Known> const& navigator, Ray const& ray,
                              LocalRay const& local, double safety, double length) const {
    if constexpr (Kind == FieldKind::none) {
      return fly_straight(navigator, ray, local, safety, length);
    } else {
      double const response =
          turn_per_tesla(properties_of(species()).charge, track_.particle.momentum());
      return fly_curved(navigator, track_.nav.path,
                        params_.field.propagator<Kind>(navigator, track_.nav, response, ray), local,
                        safety, length, may_graze());
    }
  }

  /// A spiral that leaves a wall at a slight angle dips into it again on every turn, by too little
  /// for chords to notice, and would drift on for thousands of turns. So the second and third idle
  /// turns look for that.
  FLUENCE_FUNCTION bool may_graze() const {
    constexpr float turn = 2 * pi * drifting_weight;
    return state_.heading != 0 && state_.idle_turn >= turn && state_.idle_turn < 3 * turn;
  }

  FLUENCE_FUNCTION float limit_by_scattering(float path, float safety) {
    if (state_.on_boundary || state_.limits.longest == 0) {
      state_.limits = urban_limits(medium_.urban, track_.particle.species, energy_, start_);
    }
    return limit_path(path, state_.limits, start_.range, safety, rng_);
  }

  FLUENCE_FUNCTION float sample_loss(float mean) {
    // Of two electrons, the faster counts as the incident one.
    float const greatest_transfer = species() == Species::electron ? energy_ / 2 : energy_;
    return sample_energy_loss(mean, min<float>(medium_.electron_cut, greatest_transfer),
                              medium_.mean_excitation, rng_);
  }

  /// Shifts the track sideways, but never out of its volume. It has `flown` from `start`, and
  /// `safety` is a bound already known.
  FLUENCE_FUNCTION void displace(NavigatorFor<Known> const& navigator, LocalRay const& start,
                                 double flown, float distance, float azimuth, float safety) {
    constexpr float margin = 0.99F;
    if (distance <= least_length) return;
    Vec3 const direction = track_.particle.direction;
    if (distance > margin * safety) {
      LocalRay const end = Kind == FieldKind::none
                               ? LocalRay{{start.ray.at(flown), {}}, start.volume, start.solid}
                               : navigator.localise(track_.nav.path, {track_.position, {}});
      distance = margin * static_cast<float>(safety_at(navigator, end, distance / margin));
    }
    track_.position =
        track_.position + sideways(direction, distance, azimuth + sample_lateral_azimuth(rng_));
  }

  FLUENCE_FUNCTION void scatter(float path, float end_energy, float azimuth) {
    UrbanStep const step{species(),
                         path,
                         state_.limits.shortest,
                         energy_,
                         end_energy,
                         start_.transport_mfp,
                         table_.slowing(end_energy).transport_mfp};
    if (energy_ <= medium_.coulomb_energy) {
      return deflect_by(UrbanAngles(medium_.urban, step).sample_versine(rng_), azimuth);
    }
    WentzelAngles const angles(params_.physics.elastic_row(medium_, species(), energy_),
                               step.tau());
    deflect_by(angles.sample_versine(rng_), azimuth);
  }

  FLUENCE_FUNCTION void deflect_by(float versine, float azimuth) {
    track_.particle.direction = scatter_by(track_.particle.direction, versine, azimuth);
  }

  /// A track loops if it circles on and on in a vacuum. Each loss of energy takes turns off its
  /// count in proportion, so a thin foil on the orbit does not keep it alive.
  FLUENCE_FUNCTION bool is_looping(Circling circling, double loss) {
    constexpr double least_loss_per_radian = 1e-6;
    constexpr double most_turns = 256;
    double const idle = min(circling.turn - loss / (least_loss_per_radian * energy_), 2 * pi);
    double const weight = idle > 0 && is_drifting_away(circling) ? drifting_weight : 1;
    state_.idle_turn = max(state_.idle_turn + weight * idle, 0.0);
    if (state_.idle_turn == 0) state_.bounces = 0;
    return state_.idle_turn > most_turns * 2 * pi;
  }

  /// Whether a spiral is on its way along the field, and not going to and fro between mirrors.
  FLUENCE_FUNCTION bool is_drifting_away(Circling circling) {
    constexpr double least_cosine = 0.01;
    constexpr int most_bounces = 8;
    if (state_.bounces == most_bounces) return false;
    if (std::fabs(circling.drift) < least_cosine * circling.turn) return false;
    std::int8_t const heading = circling.drift > 0 ? 1 : -1;
    if (state_.heading == -heading) ++state_.bounces;
    state_.heading = heading;
    return true;
  }

  /// Deposits all the kinetic energy. The track lives on if a process acts on it at rest.
  FLUENCE_FUNCTION Step stop(Step step) {
    step.deposit = track_.particle.energy;
    track_.particle.energy = 0;
    if (step.fate != Step::Fate::alive) return step;
    step.process = process_at_rest(ChargedProcesses{}, species());
    if (step.process == Process::none) step.fate = Step::Fate::stopped;
    return step;
  }

  Params const& params_;
  Track& track_;
  ChargedState& state_;
  Bins bins_;
  Medium const& medium_;
  ChargedTable table_;
  float energy_;  ///< at the start
  Slowing start_;
  Rng rng_;
};

}  // namespace fluence::transport
