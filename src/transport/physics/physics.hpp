#pragma once

#include <map>
#include <vector>

#include "transport/material/material.hpp"
#include "transport/physics/physics_view.hpp"

namespace fluence::transport {

/// What makes a medium of a material.
struct MediumSettings {
  double photon_cut = 0;  ///< these two are energies
  double electron_cut = 0;
  PhysicsOptions options = {};
  double step_limit = infinity;
  double thickness = infinity;  ///< of its volumes, which the precise list resolves

  auto operator<=>(MediumSettings const&) const = default;
};

/// Builds and owns the physics tables on the host.
class Physics {
 public:
  /// No medium may have more than these.
  explicit Physics(PhysicsOptions options) : options_(options) {}

  /// Tabulates a material, and returns the index of its medium. Throws std::invalid_argument if the
  /// material is not one that the models can describe.
  std::uint32_t add_medium(Material const& material, MediumSettings const& settings);

  template <class Place = InPlace>
  PhysicsView view(Place&& place = {}) const {
    return {{place(media_),
             place(radiators_),
             place(element_edges_),
             place(edges_),
             {place(log_energies_), place(fractions_), place(spectra_), place(peaks_)},
             shells_.view(place)},
            options_,
            place(charged_rows_),
            place(first_rows_),
            place(photon_knots_),
            place(first_knots_),
            place(shares_),
            place(element_tables_),
            place(element_values_),
            place(elastic_rows_),
            place(muon_rows_)};
  }

 private:
  std::uint32_t element_index(int z);
  void add_muons(Material const& material, Medium& medium);

  PhysicsOptions options_;
  std::map<int, std::uint32_t> element_indices_;
  std::vector<Medium> media_;
  std::vector<Slice> element_edges_;
  std::vector<Radiator> radiators_;
  std::vector<ChargedRow> charged_rows_;
  std::vector<std::uint16_t> first_rows_;
  std::vector<PhotonKnot> photon_knots_;
  std::vector<std::uint32_t> first_knots_;
  std::vector<ElementShare> shares_;
  std::vector<AbsorptionEdge> edges_;
  ShellTables shells_;
  std::vector<Slice> element_tables_;
  std::vector<double> element_values_;
  std::vector<ElasticRow> elastic_rows_;
  std::vector<MuonCrossSections> muon_rows_;
  std::vector<double> log_energies_;  // this and the rest: SeltzerBergerTables
  std::vector<double> fractions_;
  std::vector<double> spectra_;
  std::vector<double> peaks_;
};

}  // namespace fluence::transport
