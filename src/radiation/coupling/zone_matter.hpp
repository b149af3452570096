#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/problem/heat_capacity.hpp"

namespace fluence::radiation {

/// The densities and heat capacities of a problem's zones, as a host code has left them.
struct ZoneMatter {
  bool varies_by_zone = false;
  std::vector<MatterState> states;
  std::vector<HeatLaw> heat;
  bool has_given_capacities = false;  ///< which then no longer follow the densities
};

/// Changes those in a problem. The values are for the domain's zones.
class MatterEditor {
 public:
  MatterEditor(Problem& problem, Domain const& domain);

  /// As they are now.
  ZoneMatter matter() const;

  /// As they would be with these values. Throws InputError for a density that a table lacks.
  ZoneMatter with_densities(std::vector<double> const& densities);
  ZoneMatter with_capacities(std::vector<double> const& capacities);

  void set(ZoneMatter matter);

 private:
  ZoneMatter by_zone() const;

  Problem& problem_;
  Domain const& domain_;
  HeatLawBuilder laws_;
  std::vector<double> electrons_per_gram_;   ///< of each zone, if there is Compton scattering
  std::optional<std::uint32_t> unit_curve_;  ///< of a heat capacity of 1
  bool has_given_capacities_ = false;
};

}  // namespace fluence::radiation
