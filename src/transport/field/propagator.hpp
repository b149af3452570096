#pragma once

#include "transport/field/field_map.hpp"
#include "transport/field/helix.hpp"

/// A propagator integrates the path of a charge of constant momentum in a field, and knows nothing
/// of boundaries. It gives the path in pieces (substeps), each a displacement and a new direction.
/// `fly_curved` in flight.hpp chooses their lengths, and tests them against the geometry.
namespace fluence::transport {

/// How far a path has turned about the field, which is used to find looping tracks.
struct Circling {
  float turn = 0;   ///< radians
  float drift = 0;  ///< the same, weighted by the cosine of the angle to the field

  /// The same, after a further arc of a helix.
  FLUENCE_FUNCTION Circling plus(Helix const& helix, Vec3 direction, double arc) const {
    double const more = helix.turn_rate() * arc;
    return {static_cast<float>(turn + more),
            static_cast<float>(drift + more * dot(helix.axis(), direction))};
  }
};

/// The propagator in a uniform field. Its comments describe the interface of every propagator.
class HelixPropagator {
 public:
  FLUENCE_FUNCTION HelixPropagator(Helix const& helix, Ray const& ray) : helix_(helix), ray_(ray) {}

  /// Where the next piece starts, and the helix that it starts on.
  FLUENCE_FUNCTION Ray const& ray() const { return ray_; }
  FLUENCE_FUNCTION Helix const& helix() const { return helix_; }

  /// The greatest curvature expected on the next piece, and the longest that the piece may be.
  FLUENCE_FUNCTION float curvature() const { return helix_.curvature(ray_.direction); }
  FLUENCE_FUNCTION static double longest() { return infinity; }

  /// The longest piece that stays within `reach` of its start.
  FLUENCE_FUNCTION double path_within(double reach) const {
    return helix_.path_within(reach, ray_.direction);
  }

  /// Computes the next piece, of length `arc`. If it cannot, it updates `curvature` or `longest`
  /// and returns false. A piece that goes `beyond_safety` fails if it curves more than was
  /// expected.
  FLUENCE_FUNCTION bool try_piece(double arc, bool /*beyond_safety*/, Ray& piece) const {
    piece = helix_.advance(ray_.direction, arc);
    return true;
  }

  /// The direction at `arc` along the piece that was just computed.
  FLUENCE_FUNCTION Vec3 direction_after(double arc) const {
    return helix_.advance(ray_.direction, arc).direction;
  }

  /// Accepts a piece, and moves to its end.
  FLUENCE_FUNCTION void move_to(Ray const& ray, double /*arc*/) { ray_ = ray; }

  /// The turning over the accepted pieces, whose length is `flown`, and `arc` of the next.
  FLUENCE_FUNCTION Circling circling(double flown, double arc) const {
    return Circling{}.plus(helix_, ray_.direction, flown + arc);
  }

 private:
  Helix helix_;
  Ray ray_;
};

/// The propagator in a field map. Each piece is the helix of the field at its start, corrected for
/// the change of the field by the fourth-order Runge-Kutta-Nystrom rule: an integrating-factor
/// method. It is exact where the field is constant, so a piece may then be many turns long.
class MapPropagator {
 public:
  /// Where `map` is empty, the field is `uniform`. `response` is the particle's `turn_per_tesla`.
  FLUENCE_FUNCTION MapPropagator(FieldMap const& map, UniformField const& uniform, double response,
                                 Ray const& ray)
      : map_(map), response_(response), helix_(uniform, response) {
    start_at(ray);
  }

  FLUENCE_FUNCTION Ray const& ray() const { return ray_; }
  FLUENCE_FUNCTION Helix const& helix() const { return helix_; }
  FLUENCE_FUNCTION float curvature() const { return static_cast<float>(curvature_); }
  FLUENCE_FUNCTION double longest() const { return longest_; }

  /// It uses only half of `reach`, since the true path strays from the helix.
  FLUENCE_FUNCTION double path_within(double reach) const {
    return max(reach, helix_.path_within(reach / 2, ray_.direction));
  }

  FLUENCE_FUNCTION bool try_piece(double arc, bool beyond_safety, Ray& piece) {
    auto const [end, error, curvature] = integrate(arc);
    piece = end;
    if (!on_map_) return true;

    double const allowed = shortest() * peak_rate();
    double const slack = error > 0 ? 0.9 * std::cbrt(allowed / error) : infinity;
    if (error > allowed && arc > shortest()) {
      longest_ = accurate_ = max(arc * max(slack, 0.2), shortest());
      return false;
    }
    if (beyond_safety && curvature > 1.5 * curvature_) {
      curvature_ = curvature;
      return false;
    }
    // A piece that something else cut short says little about longer ones.
    accurate_ = max(arc * min(slack, 4.0), slack > 1 ? accurate_ : shortest());
    return true;
  }

  FLUENCE_FUNCTION Vec3 direction_after(double arc) const { return integrate(arc).end.direction; }

  FLUENCE_FUNCTION void move_to(Ray const& ray, double arc) {
    circling_ = circling_.plus(helix_, ray_.direction, arc);
    start_at(ray);
  }

  FLUENCE_FUNCTION Circling circling(double /*flown*/, double arc) const {
    return circling_.plus(helix_, ray_.direction, arc);
  }

 private:
  struct Solution {
    Ray end;
    double error = 0;      ///< radians: the difference from the midpoint rule's direction
    double curvature = 0;  ///< the greater of those at its middle and its end
  };

  FLUENCE_FUNCTION void start_at(Ray const& ray) {
    ray_ = ray;
    if (map_.empty()) {
      curvature_ = helix_.curvature(ray.direction);
      return;
    }
    on_map_ = map_.covers(ray.origin);
    helix_ = {UniformField::of(map_.at(ray.origin)), response_};
    curvature_ = helix_.curvature(ray.direction);
    if (!on_map_) {
      longest_ = map_.distance_in(ray) + push_at(ray.origin);
      accurate_ = 0;
      return;
    }
    // Over whole turns the samples could all find the same field, so pieces start under one turn.
    if (accurate_ == 0) accurate_ = max(2 / helix_.turn_rate(), shortest());
    // `room` may end at the map's edge, where the field jumps. So a piece stops just short of that,
    // and one of the shortest length crosses it.
    double const room = map_.room_ahead(ray);
    double const clear = room * max(1 - curvature_ * room, 0.5) - shortest() / 2;
    longest_ = min(accurate_, max(clear, shortest()));
  }

  FLUENCE_FUNCTION double peak_rate() const { return std::fabs(response_) * map_.grid->peak; }

  /// A length so short that a piece meets the tolerance whatever the field does along it.
  FLUENCE_FUNCTION double shortest() const {
    MapGrid const& grid = *map_.grid;
    return max(grid.tolerance * min(grid.cell_size, 1 / peak_rate()), 0.1 * push_at(ray_.origin));
  }

  FLUENCE_FUNCTION Vec3 rotation_at(Vec3 displacement) const {
    return response_ * map_.at(ray_.origin + displacement);
  }

  FLUENCE_FUNCTION Solution integrate(double arc) const {
    if (!on_map_) return {helix_.advance(ray_.direction, arc)};
    double const half = arc / 2;
    Ray const middle = helix_.advance(ray_.direction, half);
    Vec3 const middle_rotation = rotation_at(middle.origin);
    Vec3 const excess = middle_rotation - helix_.rotation();
    Vec3 const first_kick = cross(excess, middle.direction);
    Vec3 const second_kick = cross(excess, middle.direction + half * first_kick);

    Ray const rough = helix_.advance(middle.direction + arc * second_kick, half);
    Vec3 const end_rotation = rotation_at(middle.origin + rough.origin);
    Vec3 const last_kick = cross(end_rotation - helix_.rotation(), rough.direction);

    Ray const fine =
        helix_.advance(middle.direction + (arc / 3) * (first_kick + second_kick), half);
    Vec3 const direction = fine.direction + (arc / 6) * last_kick;
    return {
        {middle.origin + fine.origin, unit(direction)},
        norm(direction - rough.direction),
        max(norm(cross(middle_rotation, middle.direction)), norm(cross(end_rotation, direction)))};
  }

  FieldMap map_;
  double response_;
  Helix helix_;
  Ray ray_;
  double curvature_ = 0;
  double longest_ = infinity;
  double accurate_ = 0;  ///< the longest piece expected to meet the tolerance; zero if not known
  Circling circling_;
  bool on_map_ = false;
};

}  // namespace fluence::transport
