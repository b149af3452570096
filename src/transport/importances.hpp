#pragma once

#include <vector>

#include "io/input.hpp"
#include "transport/geometry/detector.hpp"
#include "transport/stepping/importance_view.hpp"
#include "transport/tally/requests.hpp"

namespace fluence::transport {

/// The importance of each volume, by which tracks are split or play Russian roulette.
struct Importances {
  std::vector<VolumeImportance> volumes;  ///< none in an analogue run
  bool varies_by_copy = false;

  template <class Place = InPlace>
  ImportanceView view(Place&& place = {}) const {
    return {place(volumes), varies_by_copy};
  }
};

/// Reads each [[importance]]. Throws InputError.
Importances read_importances(io::Section const& input, Detector const& detector,
                             TallyRequests const& tallies);

}  // namespace fluence::transport
