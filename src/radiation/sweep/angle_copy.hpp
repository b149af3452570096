#pragma once

#include "radiation/sweep/angular_flux.hpp"
#include "radiation/sweep/batch_sweep.hpp"

namespace fluence::radiation {

/// One angle's flux in device memory, by corner and group: an order that no plan changes.
struct AngleSheet {
  void* values = nullptr;
  bool is_single = false;
  double stored_per_value = 1;  ///< when it is copied to the stored flux
};

/// Copies between such a sheet and the stored flux, which is in the order of a sweep.
struct AngleCopy {
  AngularFlux& flux;
  bool is_single;  ///< whether the stored flux is
  Itinerary const& itinerary;
  Schedule const& schedule;
  Visit const* visits;  ///< the schedule's, on the device
  StateView const& state;

  /// `access` says whether the stored flux is read, or replaced.
  void operator()(std::uint32_t angle, AngleSheet const& sheet, AngularFlux::Access access) const;
};

}  // namespace fluence::radiation
