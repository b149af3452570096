#pragma once

#include "transport/optical/fresnel.hpp"
#include "transport/optical/surface.hpp"

namespace fluence::transport {

/// What a surface does to a photon, in Geant4's glisur model or in the unified model of Levin and
/// Moisan (IEEE Nuclear Science Symposium (1996) 702). A rough surface is made of small facets, and
/// a photon may meet several of them.
class BoundaryInteraction {
 public:
  enum class Result : std::uint8_t { reflected, transmitted, opaque, absorbed, detected, lost };

  FLUENCE_FUNCTION BoundaryInteraction(SurfaceModel const& surface, SurfaceModel::Row const& row,
                                       OpticalPhoton& photon, Rng& rng)
      : surface_(surface), row_(row), photon_(photon), rng_(rng) {}

  /// The indices are those of the two materials, and 0 for one that is opaque. `find_normal()`
  /// gives the normal that faces the photon, and is called only if that is needed.
  template <class FindNormal>
  FLUENCE_FUNCTION Result take(float index_before, float index_beyond, FindNormal find_normal) {
    using Paint = SurfaceModel::Paint;
    Paint const paint = surface_.is_metal ? Paint::none : surface_.paint;
    if (!surface_.is_metal && paint == Paint::none && index_beyond == 0) return Result::opaque;
    bool const is_screened = paint != Paint::back && !surface_.has_complex_index;
    if (is_screened) {
      if (Result const result = screen(); result != Result::reflected) return result;
    }
    normal_ = find_normal();
    index_before_ = index_before;
    if (surface_.has_complex_index) {
      facet_ = surface_.is_ground && surface_.paint == Paint::none ? sample_facet() : normal_;
      Incidence const incidence(photon_, facet_);
      row_.values[SurfaceModel::reflectivity] = metal_factors_at(incidence).reflectance(incidence);
      if (paint != Paint::back) {
        if (Result const result = screen(); result != Result::reflected) return result;
      }
    }
    if (surface_.is_metal) return reflect_from_metal();
    if (paint == Paint::front) {
      reflect_from_paint();
      return Result::reflected;
    }
    return refract_or_reflect(paint == Paint::back ? row_.values[SurfaceModel::gap_index]
                                                   : index_beyond);
  }

  /// The one that `take` found, if its result is `reflected`.
  FLUENCE_FUNCTION Vec3 normal() const { return normal_; }

 private:
  enum class Reflection : std::uint8_t { spike, lobe, backscatter, lambertian };

  static constexpr int most_facets = 1000;

  /// Applies REFLECTIVITY, TRANSMITTANCE and EFFICIENCY. A photon that is `reflected` has yet to
  /// be.
  FLUENCE_FUNCTION Result screen() {
    float const beyond = rng_.fraction() - row_.values[SurfaceModel::reflectivity];
    if (beyond < 0) return Result::reflected;
    return beyond < row_.values[SurfaceModel::transmittance] ? Result::transmitted : absorb();
  }

  FLUENCE_FUNCTION Result absorb() {
    return rng_.fraction() < row_.values[SurfaceModel::efficiency] ? Result::detected
                                                                   : Result::absorbed;
  }

  FLUENCE_FUNCTION FresnelFactors metal_factors_at(Incidence const& incidence) const {
    return metal_factors(row_.values[SurfaceModel::real_index] / index_before_,
                         row_.values[SurfaceModel::imaginary_index] / index_before_,
                         incidence.cosine);
  }

  FLUENCE_FUNCTION Result reflect_from_metal() {
    bool const has_facets = surface_.is_ground && surface_.paint == SurfaceModel::Paint::none;
    Reflection kind = has_facets ? Reflection::lobe : Reflection::spike;
    if (surface_.is_unified && !surface_.is_polished()) kind = choose_reflection();
    for (int met = 0; met < most_facets; ++met) {
      bool const is_new = met > 0 || !surface_.has_complex_index;
      if (kind == Reflection::lobe && is_new) facet_ = sample_facet();
      if (surface_.has_complex_index && kind <= Reflection::lobe) {
        if (kind == Reflection::spike) facet_ = normal_;
        Incidence const incidence(photon_, facet_);
        FresnelFactors const factors = metal_factors_at(incidence);
        if (is_new && rng_.fraction() >= factors.reflectance(incidence)) return absorb();
        reflect_from_facet(incidence, factors);
      } else {
        reflect(kind);
      }
      if (dot(photon_.direction, normal_) >= 0) return Result::reflected;
    }
    return Result::lost;
  }

  FLUENCE_FUNCTION void reflect_from_paint() {
    reflect(surface_.is_ground ? Reflection::lambertian : Reflection::spike);
  }

  /// The photon meets facets, and any paint beyond them, until it is on one side and moves away.
  FLUENCE_FUNCTION Result refract_or_reflect(float index_beyond) {
    bool const is_smooth = surface_.roughness == 0 || index_before_ <= index_beyond ||
                           rng_.fraction() < coherent_share();
    double ratio = exec::quotient(index_beyond, index_before_);
    bool is_beyond = false;
    for (int met = 0; met < most_facets; ++met) {
      if (meet_facet(ratio, is_smooth)) {
        is_beyond = !is_beyond;
        ratio = exec::quotient(1, ratio);
        normal_ = -normal_;  // it still points to the photon's side
      }
      if (dot(photon_.direction, normal_) < 0) continue;
      if (!is_beyond) return Result::reflected;
      if (surface_.paint != SurfaceModel::Paint::back) return Result::transmitted;
      if (Result const result = screen(); result != Result::reflected) {
        photon_.polarise(photon_.polarisation, rng_);
        return result;
      }
      reflect_from_back_paint();
    }
    return Result::lost;
  }

  /// In Geant4 this turns the photon and not its field, which sends more of it out of the gap.
  /// Reflectivities are fitted with that model, and a wrapped crystal compounds the difference.
  FLUENCE_FUNCTION void reflect_from_back_paint() {
    Vec3 const field = photon_.polarisation;
    normal_ = -normal_;
    reflect_from_paint();
    normal_ = -normal_;
    photon_.polarisation = field;
  }

  /// Of the light that a slightly rough surface reflects (Bennett and Porteus, J. Opt. Soc. Am. 51
  /// (1961) 123).
  FLUENCE_FUNCTION float coherent_share() const {
    double const phase = 4 * pi * surface_.roughness * index_before_ * photon_.energy / planck_c *
                         dot(photon_.direction, normal_);
    return single::exp(-static_cast<float>(square(phase)));
  }

  /// Returns whether it was refracted. `ratio` is the index beyond over that on its side.
  FLUENCE_FUNCTION bool meet_facet(double ratio, bool is_smooth) {
    facet_ = surface_.is_polished() ? normal_ : sample_facet();
    Incidence const incidence(photon_, facet_);
    double const refracted2 = 1 - exec::quotient(1 - square(incidence.cosine), square(ratio));
    FresnelFactors factors;
    if (refracted2 > 0) {
      double const refracted = std::sqrt(refracted2);
      factors = dielectric_factors(ratio, incidence.cosine, refracted);
      if (rng_.uniform() >= factors.reflectance(incidence)) {
        photon_.direction =
            unit(multiply_add(incidence.cosine - ratio * refracted, facet_, photon_.direction));
        photon_.polarisation =
            incidence.field(photon_.direction, 1 + factors.s, exec::quotient(1 + factors.p, ratio));
        return true;
      }
    }
    Reflection kind = is_smooth ? Reflection::lobe : Reflection::lambertian;
    if (surface_.is_unified && !surface_.is_polished()) kind = choose_reflection();
    kind == Reflection::lobe ? reflect_from_facet(incidence, factors) : reflect(kind);
    return false;
  }

  FLUENCE_FUNCTION Reflection choose_reflection() {
    float level = rng_.fraction() - row_.values[SurfaceModel::spike];
    if (level < 0) return Reflection::spike;
    level -= row_.values[SurfaceModel::lobe];
    if (level < 0) return Reflection::lobe;
    return level < row_.values[SurfaceModel::backscatter] ? Reflection::backscatter
                                                          : Reflection::lambertian;
  }

  FLUENCE_FUNCTION void reflect_from_facet(Incidence const& incidence, FresnelFactors factors) {
    photon_.direction = unit(multiply_add(2 * incidence.cosine, facet_, photon_.direction));
    photon_.polarisation = incidence.field(photon_.direction, factors.s, factors.p);
  }

  /// As from a perfect mirror, which is tilted as that kind of reflection needs.
  FLUENCE_FUNCTION void reflect(Reflection kind) {
    Vec3 mirror = kind == Reflection::spike ? normal_ : facet_;
    if (kind == Reflection::backscatter) mirror = -photon_.direction;
    if (kind == Reflection::lambertian) {
      double const versine = 1 - std::sqrt(rng_.fraction());
      mirror = unit(deflect(normal_, versine, rng_.angle()) - photon_.direction);
    }
    auto const image = [&](Vec3 v) { return multiply_add(-2 * dot(v, mirror), mirror, v); };
    photon_.direction = unit(image(photon_.direction));
    photon_.polarisation = -image(photon_.polarisation);
  }

  /// The normal of one that faces the photon.
  FLUENCE_FUNCTION Vec3 sample_facet() {
    if (surface_.slope_spread == 0) return normal_;
    for (int tried = 0; tried < most_facets; ++tried) {
      Vec3 const facet = surface_.is_unified ? sample_tilted() : sample_smeared();
      if (dot(facet, photon_.direction) < 0) return facet;
    }
    return normal_;
  }

  /// The tilt alpha has the density sin(alpha) exp(-alpha^2 / 2 sigma^2), up to a right angle. This
  /// samples it with alpha in place of its sine, and then corrects that.
  FLUENCE_FUNCTION Vec3 sample_tilted() {
    float const width = 2 * square(surface_.slope_spread);
    float const below_right_angle = -single::expm1(-float{pi * pi / 4} / width);
    while (true) {
      float const alpha = std::sqrt(-width * single::log1p(-below_right_angle * rng_.fraction()));
      float const a2 = square(alpha);
      if (rng_.fraction() > polynomial(a2, 1, -1 / 6., 1 / 120., -1 / 5040.)) continue;
      float const versine = a2 * polynomial(a2, 1 / 2., -1 / 24., 1 / 720., -1 / 40320.);
      return deflect(normal_, versine, rng_.angle());
    }
  }

  /// The glisur model adds a random point of a ball to the normal.
  FLUENCE_FUNCTION Vec3 sample_smeared() {
    float const radius = surface_.slope_spread * single::exp(-rng_.exponential() / 3);
    return unit(multiply_add(radius, sample_isotropic(rng_), normal_));
  }

  SurfaceModel const& surface_;
  SurfaceModel::Row row_;
  OpticalPhoton& photon_;
  Rng& rng_;
  Vec3 normal_;
  Vec3 facet_;
  float index_before_ = 1;
};

}  // namespace fluence::transport
