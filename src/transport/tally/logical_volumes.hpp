#pragma once

#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// The volumes that results list: those of a detector, each together with its variants.
struct LogicalVolumes {
  std::vector<std::vector<std::uint32_t>> entries;  ///< of each, in Detector::volumes
  std::vector<std::uint32_t> numbers;               ///< by entry, an index in `entries`

  explicit LogicalVolumes(Detector const& detector) {
    for (Volume const& volume : detector.volumes) {
      if (!volume.is_variant) entries.emplace_back();
      entries.back().push_back(numbers.size());
      numbers.push_back(entries.size() - 1);
    }
  }
};

}  // namespace fluence::transport
