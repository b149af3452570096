#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Where a [[material]] applies: in a box, in a round shape, or else in what has this name.
struct Region {
  struct Box {
    Vec3 min;
    Vec3 max;
  };

  /// The points within a range of distances from a centre, or from an axis between two ends.
  struct Round {
    Vec3 start;
    std::optional<Vec3> end;  ///< none for a sphere
    double inner_radius = 0;
    double radius = 0;
  };

  std::string name;
  std::optional<Box> box = {};
  std::optional<Round> round = {};
};

Region read_region(io::Section const& entry, Geometry geometry);

/// Adds to the mesh each boundary of `mesh.boundaries`: the exterior faces with their centres in a
/// box.
void add_boxed_boundaries(io::Section const& mesh_input, parallel::World const& world,
                          Problem& problem);

class ZoneFinder {
 public:
  explicit ZoneFinder(Mesh const& mesh) : mesh_(mesh) {}

  /// Refuses, as the region of `entry`, one that is unknown.
  std::vector<std::uint32_t> zones_in(Region const& region, io::Section const& entry);

 private:
  struct Centroid {
    Vec3 point;
    Vec3 rounding;  ///< of each coordinate, which must not split a layer of zones on a surface
  };

  std::vector<std::uint32_t> zones_in_shape(Region const& region);

  Mesh const& mesh_;
  std::vector<Centroid> centroids_;  ///< found on first use
};

/// The set with this name. Otherwise refuses `key` with a suggestion; `kinds` says what the sets
/// are, and `keyword` is the word that may stand in place of a name.
NamedSet const& find_set(std::vector<NamedSet> const& sets, std::string const& name,
                         std::string_view kinds, std::string const& keyword,
                         io::Section const& input, std::string const& key);

}  // namespace fluence::radiation
