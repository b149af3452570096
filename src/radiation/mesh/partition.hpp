#pragma once

#include <span>

#include "radiation/mesh/whole.hpp"

namespace fluence::radiation {

/// Divides a mesh into sectors: cones from its middle.
///
/// A sweep's front, of all angles together, closes in on the middle from every side and then
/// spreads again. So each sector has about the same work in every stage, where compact parts would
/// take turns to be idle.
///
/// Parts have nearly equal numbers of corners, and none is empty unless there are fewer zones than
/// parts. The cuts come from a sample of the zones, and are the same on every rank.
class Partition {
 public:
  /// `mesh` must outlive this.
  Partition(WholeMesh const& mesh, int parts);

  int owner(std::uint32_t zone) const;

 private:
  /// A zone's height along a cut's normal, and its number, which settles ties.
  using Key = std::pair<float, std::uint32_t>;

  /// Parts from this cut's own number on lie at `key` or above.
  struct Cut {
    Vec3 normal;
    Key key;
  };

  struct Sample {
    Vec3 bearing;
    std::uint32_t zone = 0;
    int corners = 0;
  };

  static Key key_of(Vec3 bearing, std::uint32_t zone, Vec3 normal) {
    return {static_cast<float>(dot(bearing, normal)), zone};
  }
  static Vec3 widest_normal(std::span<Sample const> samples);

  void find_middle(std::vector<Sample> const& samples);
  Vec3 bearing(std::uint32_t zone) const;
  void divide(std::span<Sample> samples, int first, int parts);

  WholeMesh const& mesh_;
  int parts_;
  Vec3 middle_;
  Vec3 squeeze_;  ///< along each axis, which makes the mesh about as wide in all three
  std::vector<Cut> cuts_;
};

}  // namespace fluence::radiation
