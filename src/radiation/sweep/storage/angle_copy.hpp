#pragma once

#include "radiation/sweep/cell/batch_sweep.hpp"
#include "radiation/sweep/storage/angular_flux.hpp"

namespace fluence::radiation {

/// Values of the angular flux, in either precision.
struct FluxNumbers {
  void* values;
  bool is_single;

  FLUENCE_FUNCTION double get(std::size_t i) const {
    return is_single ? static_cast<float*>(values)[i] : static_cast<double*>(values)[i];
  }
  FLUENCE_FUNCTION void set(std::size_t i, double value) const {
    if (is_single) {
      static_cast<float*>(values)[i] = static_cast<float>(value);
    } else {
      static_cast<double*>(values)[i] = value;
    }
  }
};

/// One angle's flux in device memory, by corner and group: an order that no plan changes.
struct AngleArray {
  void* values = nullptr;
  bool is_single = false;
  double stored_per_value = 1;  ///< when it is copied to the stored flux
};

/// Copies between such an array and the stored flux, which is in the order of a sweep.
struct AngleCopy {
  AngularFlux& flux;
  bool is_single;  ///< whether the stored flux is
  SweepPlan const& sweep_plan;
  Visit const* visits;  ///< the Schedule's, on the device
  StateView const& state;

  /// `access` says whether the stored flux is read, or replaced.
  void operator()(std::uint32_t angle, AngleArray const& array, AngularFlux::Access access) const;
};

}  // namespace fluence::radiation
