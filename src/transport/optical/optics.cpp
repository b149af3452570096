#include "transport/optical/optics.hpp"

#include <bit>
#include <map>

namespace fluence::transport {

Optics::Optics(Detector const& detector, OpticalOptions const& options)
    : deposits_scintillate_(options.deposits_scintillate) {
  add_media(detector, options);
  add_surfaces(detector, options);
}

/// Only the materials of placed volumes are read, so no other is refused.
void Optics::add_media(Detector const& detector, OpticalOptions const& options) {
  std::map<std::uint32_t, std::uint32_t> known;
  for (Volume const& volume : detector.volumes) {
    auto const [entry, is_new] = known.try_emplace(volume.material.value(), media_.size());
    volumes_.push_back({entry->second});
    if (!is_new) continue;
    OpticalMedium const& medium = media_.emplace_back(
        read_medium(detector.materials[entry->first], options, medium_rows_, spectra_));
    greatest_yield_ = max(greatest_yield_, medium.scintillation.yield);
    multiplies_photons_ = multiplies_photons_ ||
                          medium.processes.WavelengthShifting<1>::mean_count > 0 ||
                          medium.processes.WavelengthShifting<2>::mean_count > 0 ||
                          (deposits_scintillate_ && medium.scintillation.yield > 0);
  }
}

void Optics::add_surfaces(Detector const& detector, OpticalOptions const& options) {
  surfaces_.push_back(read_surface(OpticalSurface(), options, surface_rows_));
  std::map<std::uint32_t, std::uint32_t> known;
  auto const model_of = [&](std::uint32_t surface) {
    auto const [entry, is_new] = known.try_emplace(surface, surfaces_.size());
    if (is_new) {
      surfaces_.push_back(read_surface(detector.surfaces.at(surface), options, surface_rows_));
    }
    return entry->second;
  };

  std::vector<std::uint32_t> first_placements{0};
  for (std::size_t i = 0; i < volumes_.size(); ++i) {
    Volume const& volume = detector.volumes[i];
    if (volume.skin) volumes_[i].skin = model_of(*volume.skin);
    first_placements.push_back(first_placements.back() + volume.daughters.size());
  }
  auto const index_of = [&](BorderSurface::Placement one) {
    return one.mother == BorderSurface::Placement::no_mother
               ? first_placements.back()
               : first_placements.at(one.mother) + one.daughter;
  };
  auto const volume_of = [&](BorderSurface::Placement one) -> std::uint32_t {
    return one.mother == BorderSurface::Placement::no_mother
               ? volumes_.size() - 1
               : detector.volumes.at(one.mother).daughters.at(one.daughter).volume;
  };
  borders_.resize(std::bit_ceil(2 * detector.borders.size() + 1));
  for (auto const& [from, to, surface] : detector.borders) {
    if (!is_transparent(volume_of(from))) continue;  // no light comes that way
    OpticsView::Border const border{index_of(from), index_of(to), model_of(surface)};
    OpticsView::Border& entry = borders_[view().find_border(border.from, border.to)];
    if (entry.surface == OpticsView::bare) entry = border;  // Geant4 keeps the first too
  }
}

bool Optics::is_transparent(std::uint32_t volume) const {
  return medium_rows_[view().medium_of(volume).rows.first].values[OpticalMedium::index] > 0;
}

double Optics::step_limit(std::uint32_t volume) const {
  constexpr double most_photons = 100;
  constexpr double fast = 1e6;
  if (volumes_.empty()) return infinity;
  double const rate = view().medium_of(volume).cherenkov.candidates(1, fast);
  return rate > 0 ? most_photons / rate : infinity;
}

}  // namespace fluence::transport
