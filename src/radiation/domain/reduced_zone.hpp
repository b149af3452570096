#pragma once

#include <cstdint>

namespace fluence::radiation {

struct alignas(16) Vec2 {
  double x = 0;
  double y = 0;
};

/// All that the sweep needs of the shape of a polygon or a shell, in one piece.
struct alignas(16) ReducedZone {
  static constexpr int most_corners = 4;
  static constexpr int most_sides = 2;  ///< of a corner

  Vec2 outer[most_corners][most_sides];  ///< as in Side

  /// A corner's volume times its gradient is the sum of these times the rises to the other corners,
  /// taken in turn from the one after it.
  Vec2 gradient[most_corners][most_corners - 1];

  double volume[most_corners] = {};
  double net_radial_area[most_corners] = {};

  /// The angular derivative is weighted by the matrix diag(net_radial_area) - u u^T, with this as
  /// u.
  double unlumping[most_corners] = {};

  double inverse_volume = 0;  ///< of the zone
  double longest_edge = 0;
  std::uint32_t across[most_corners][most_sides] = {};  ///< as in Side

  /// A bit for each side in turn: the FaceNode::node of its outer face.
  std::uint32_t at_second_node = 0;
};

}  // namespace fluence::radiation
