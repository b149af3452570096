#pragma once

#include "transport/geometry/detector.hpp"
#include "transport/optical/optics_view.hpp"

namespace fluence::transport {

/// A detector's optical properties and surfaces, as the flat arrays that kernels read.
class Optics {
 public:
  /// Those of a run without light.
  Optics() = default;

  /// Throws InputError, which names any property or model that is not implemented.
  explicit Optics(Detector const& detector, OpticalOptions const& options = {});

  template <class Place = InPlace>
  OpticsView view(Place&& place = {}) const {
    return {place(volumes_),     place(media_),        place(medium_rows_), place(spectra_),
            place(surfaces_),    place(surface_rows_), place(borders_),     greatest_yield_,
            multiplies_photons_, deposits_scintillate_};
  }

  bool emits(std::uint32_t volume) const { return view().emits(volume); }

  /// Whether the material of a volume has an index of refraction.
  bool is_transparent(std::uint32_t volume) const;

  /// The step in which a fast electron makes about 100 Cherenkov photons, which is Geant4's limit.
  /// A step's cone lies about its chord, so longer ones would not follow scattering or a field.
  double step_limit(std::uint32_t volume) const;

 private:
  void add_media(Detector const& detector, OpticalOptions const& options);
  void add_surfaces(Detector const& detector, OpticalOptions const& options);

  std::vector<OpticsView::LogicalVolume> volumes_;
  std::vector<OpticalMedium> media_;
  std::vector<OpticalMedium::Row> medium_rows_;
  std::vector<SpectrumPoint> spectra_;
  std::vector<SurfaceModel> surfaces_;
  std::vector<SurfaceModel::Row> surface_rows_;
  std::vector<OpticsView::Border> borders_;
  float greatest_yield_ = 0;
  bool multiplies_photons_ = false;
  bool deposits_scintillate_ = false;
};

}  // namespace fluence::transport
