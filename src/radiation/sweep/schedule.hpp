#pragma once

#include "radiation/domain/domain.hpp"
#include "radiation/sweep/schedule_view.hpp"

namespace fluence::radiation {

/// The order in which each pair of opposite ordinates visits a domain's zones and their corners.
/// It rests on the host and the device finding the same sign for each direction . area, which they
/// do because neither may fuse a multiplication with an addition.
struct Schedule {
  Schedule(Domain const& domain, Quadrature const& quadrature);

  template <class Place>
  ScheduleView view(Place&& place) const {
    return {place(visits).data, place(level_starts), place(first_level), place(cuts),
            place(first_cut)};
  }

  /// The most levels that any ordinate has.
  std::uint32_t depth() const;

  std::vector<Visit> visits;
  std::vector<std::uint32_t> level_starts;
  std::vector<std::uint32_t> first_level{0};
  std::vector<Cut> cuts;
  std::vector<std::uint32_t> first_cut{0};
};

}  // namespace fluence::radiation
