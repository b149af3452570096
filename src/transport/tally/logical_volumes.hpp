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

  /// The `entries` of those that rising indices in Detector::volumes belong to.
  std::vector<std::vector<std::uint32_t>> among(std::vector<std::uint32_t> const& volumes) const {
    std::vector<std::vector<std::uint32_t>> found;
    for (std::uint32_t const volume : volumes) {
      if (found.empty() || found.back().back() < volume) found.push_back(entries[numbers[volume]]);
    }
    return found;
  }
};

}  // namespace fluence::transport
