#include "transport/optical/surface.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "transport/optical/property_reader.hpp"

namespace fluence::transport {
namespace {

/// The place of a surface's model, type or finish among those that are implemented.
std::size_t choice_among(std::vector<std::string> const& known, std::string const& given,
                         char const* what, OpticalSurface const& surface) {
  auto const found = std::ranges::find(known, given);
  if (found != known.end()) return found - known.begin();
  throw InputError(
      surface.where,
      fmt::format("the {} '{}' of surface '{}' is not implemented", what, given, surface.name),
      fmt::format("use one of {}", fmt::join(known, ", ")));
}

SurfaceModel read_kind(OpticalSurface const& surface) {
  SurfaceModel model;
  model.is_unified = choice_among({"glisur", "unified"}, surface.model, "model", surface) == 1;
  model.is_metal = choice_among({"dielectric_dielectric", "dielectric_metal"}, surface.type, "type",
                                surface) == 1;
  std::size_t const finish =
      choice_among({"polished", "polishedfrontpainted", "polishedbackpainted", "ground",
                    "groundfrontpainted", "groundbackpainted"},
                   surface.finish, "finish", surface);
  model.paint = static_cast<SurfaceModel::Paint>(finish % 3);
  model.is_ground = finish >= 3;
  if (model.is_polished()) return model;
  double const value = model.is_unified ? surface.sigma_alpha : surface.polish;
  if (!(value >= 0 && value < 1e3)) {
    throw InputError(surface.where,
                     fmt::format("surface '{}' has the value {:g}", surface.name, value),
                     model.is_unified ? "give sigma alpha in radians" : "give a polish of 0 to 1");
  }
  model.slope_spread = static_cast<float>(model.is_unified ? value : max(1 - value, 0.0));
  return model;
}

}  // namespace

SurfaceModel read_surface(OpticalSurface const& surface, OpticalOptions const& options,
                          std::vector<SurfaceModel::Row>& rows) {
  SurfaceModel model = read_kind(surface);
  PropertyReader properties(surface.properties, fmt::format("surface '{}'", surface.name),
                            options.ignored);
  std::vector columns(SurfaceModel::column_count, OpticalCurve::level(0));
  columns[SurfaceModel::reflectivity] = OpticalCurve::level(1);
  auto const read = [&](SurfaceModel::Column column, char const* name,
                        PropertyReader::Kind kind = PropertyReader::share) {
    std::optional const curve = properties.curve(name, kind);
    if (curve) columns[column] = *curve;
    return curve.has_value();
  };
  bool const has_reflectivity = read(SurfaceModel::reflectivity, "REFLECTIVITY");
  read(SurfaceModel::transmittance, "TRANSMITTANCE");
  read(SurfaceModel::efficiency, "EFFICIENCY");
  read(SurfaceModel::spike, "SPECULARSPIKECONSTANT");
  read(SurfaceModel::lobe, "SPECULARLOBECONSTANT");
  read(SurfaceModel::backscatter, "BACKSCATTERCONSTANT");
  bool const has_gap = read(SurfaceModel::gap_index, "RINDEX", {1e-3, 1e3});
  bool const has_real = read(SurfaceModel::real_index, "REALRINDEX", {0, 1e3});
  bool const has_imaginary = read(SurfaceModel::imaginary_index, "IMAGINARYRINDEX", {0, 1e3});
  model.roughness = static_cast<float>(
      properties.constant("SURFACEROUGHNESS", PropertyReader::length).value_or(0));
  properties.curve("GROUPVEL", PropertyReader::amount);  // Geant4 writes it beside any RINDEX
  properties.refuse_unread();

  if (has_real != has_imaginary && !has_reflectivity) {
    properties.refuse(has_real ? "REALRINDEX" : "IMAGINARYRINDEX", "is half of a complex index",
                      "give both REALRINDEX and IMAGINARYRINDEX");
  }
  if (model.paint == SurfaceModel::Paint::back && !has_gap) {
    throw InputError(surface.where,
                     fmt::format("surface '{}' is back-painted, and has no RINDEX", surface.name),
                     "give it that of the gap before the paint, such as 1 for air");
  }
  model.has_complex_index = has_real && !has_reflectivity;
  model.rows = add_rows(rows, columns);
  return model;
}

}  // namespace fluence::transport
