#pragma once

#include "transport/geometry/optical_surface.hpp"
#include "transport/optical/curves.hpp"
#include "transport/optical/options.hpp"

namespace fluence::transport {

/// An OpticalSurface, as kernels see it. The default is the bare interface between two materials.
struct SurfaceModel {
  /// `reflectivity` is the chance that the model acts at all. The three after `efficiency` are the
  /// chances of the unified model's kinds of reflection, of which the rest is Lambertian.
  enum Column {
    reflectivity,
    transmittance,
    efficiency,
    spike,
    lobe,
    backscatter,
    gap_index,
    real_index,
    imaginary_index,
    column_count
  };
  using Row = CurveRow<column_count>;

  /// Paint at the back lies beyond a thin gap, with an index of its own.
  enum class Paint : std::uint8_t { none, front, back };

  Slice rows;
  float slope_spread = 0;  ///< of its facets: sigma alpha, or in the glisur model 1 - polish
  float roughness = 0;     ///< SURFACEROUGHNESS
  Paint paint = Paint::none;
  bool is_metal = false;
  bool is_unified = false;
  bool is_ground = false;          ///< of the paint, if there is any
  bool has_complex_index = false;  ///< from which its reflectivity then follows

  FLUENCE_FUNCTION bool is_polished() const { return !is_ground && paint == Paint::none; }
};

/// Adds to `rows`. Throws InputError.
SurfaceModel read_surface(OpticalSurface const& surface, OpticalOptions const& options,
                          std::vector<SurfaceModel::Row>& rows);

}  // namespace fluence::transport
