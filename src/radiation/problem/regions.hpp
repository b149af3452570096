#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Where a [[material]] applies: in a box, or else in what has this name.
struct Region {
  struct Box {
    Vec3 min;
    Vec3 max;
  };

  std::string name;
  std::optional<Box> box;
};

Region read_region(io::Section const& entry);

class ZoneFinder {
 public:
  explicit ZoneFinder(Mesh const& mesh) : mesh_(mesh) {}

  /// Refuses, as the region of `entry`, one that is unknown.
  std::vector<std::uint32_t> zones_in(Region const& region, io::Section const& entry);

 private:
  std::vector<std::uint32_t> zones_in(Region::Box const& box);

  Mesh const& mesh_;
  std::vector<Region::Box> centroids_;  ///< each widened by its rounding; found on first use
};

/// The set with this name. Otherwise refuses `key` with a suggestion; `kinds` says what the sets
/// are, and `keyword` is the word that may stand in place of a name.
NamedSet const& find_set(std::vector<NamedSet> const& sets, std::string const& name,
                         std::string_view kinds, std::string const& keyword,
                         io::Section const& input, std::string const& key);

}  // namespace fluence::radiation
