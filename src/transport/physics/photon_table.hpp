#pragma once

#include "core/span.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/processes.hpp"

namespace fluence::transport {

/// From 122 eV to 134 TeV, with 106 bins in a decade: absorption falls as steeply as 1/E^3.
using PhotonGrid = OctaveGrid<5, -13, 27>;

using PhotonCrossSections = CrossSections<PhotonProcesses, double>;

struct PhotonKnot {
  double energy = 0;
  PhotonCrossSections cross_sections;
};

/// One element's part of each process's cross section.
using ElementShare = CrossSections<PhotonProcesses, float>;

/// Photons in one medium. The knots are the edges of PhotonGrid, the pair threshold, and points on
/// both sides of each absorption edge; cross sections are linear in energy between them.
struct PhotonTable {
  Span<PhotonKnot const> knots;
  Span<std::uint32_t const> first_knots;  ///< of each bin of PhotonGrid
  Span<ElementShare const> shares;        ///< [knot][element]
  std::uint32_t elements = 0;

  /// A place in the table: `part` of the way from a knot to the next.
  struct Position {
    std::uint32_t knot;
    double part;
  };

  FLUENCE_FUNCTION Position find(double energy) const {
    std::uint32_t knot = first_knots[PhotonGrid::bin(energy)];
    while (knots[knot + 1].energy <= energy) ++knot;
    double const low = knots[knot].energy;
    return {knot, max(energy - low, 0.0) / (knots[knot + 1].energy - low)};
  }

  FLUENCE_FUNCTION PhotonCrossSections cross_sections(double energy) const {
    auto const [knot, part] = find(energy);
    return PhotonCrossSections::between(knots[knot].cross_sections, knots[knot + 1].cross_sections,
                                        part);
  }

  /// The index, within the medium, of the element that a process acts on; `u` is uniform.
  template <class Type>
  FLUENCE_FUNCTION std::uint32_t choose_element(double energy, double u) const {
    if (elements == 1) return 0;
    auto const [knot, part] = find(energy);
    std::uint32_t element = 0;
    for (; element + 1 < elements; ++element) {
      std::uint32_t const index = knot * elements + element;
      u -= interpolate(shares[index].of<Type>(), shares[index + elements].of<Type>(), part);
      if (u < 0) break;
    }
    return element;
  }
};

}  // namespace fluence::transport
