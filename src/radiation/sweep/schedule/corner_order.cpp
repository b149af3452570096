#include "radiation/sweep/schedule/corner_order.hpp"

#include <array>

#include "radiation/mesh/mesh.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {
namespace {

/// Returns 0 unless the hexahedron is aligned.
std::uint32_t order_aligned(Side const* sides, Vec3 direction) {
  // For each axis, bits for the places of the lower corners of the edges that flow each way.
  std::array<unsigned, 3> rising{};
  std::array<unsigned, 3> falling{};
  for (std::uint32_t place = 0; place < 8; ++place) {
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      if ((place >> axis & 1) != 0) continue;
      double const flow = flow_through(direction, sides[3 * cube_place(place) + axis].inner);
      rising[axis] |= flow > 0 ? 1U << place : 0;
      falling[axis] |= flow < 0 ? 1U << place : 0;
    }
  }
  auto const is_mixed = [&](std::uint32_t axis) { return rising[axis] != 0 && falling[axis] != 0; };
  auto const step = [&](std::uint32_t axis, std::uint32_t count) {
    return (falling[axis] != 0 ? 1 - count : count) << axis;
  };
  for (std::uint32_t first = 0; first < 3; ++first) {
    std::uint32_t const next = (first + 1) % 3;
    std::uint32_t const last = (first + 2) % 3;
    if (is_mixed(next) || is_mixed(last)) continue;
    std::uint32_t plan = Visit::is_aligned;
    for (std::uint32_t edge = 0; edge < 4; ++edge) {
      std::uint32_t const lower = step(next, edge % 2) | step(last, edge / 2);
      std::uint32_t const upwind = lower | (falling[first] >> lower & 1) << first;
      plan |= (cube_place(upwind) | cube_place(upwind ^ 1U << first) << 3) << (6 * edge);
    }
    return plan;
  }
  return 0;
}

}  // namespace

std::uint32_t order_corners(DomainView const& domain, std::uint32_t zone, Vec3 direction) {
  std::uint32_t const first = domain.zones[zone].first_corner;
  std::uint32_t const count = domain.zones[zone + 1].first_corner - first;
  std::uint32_t plan = count == 8 ? order_aligned(domain.sides_of(first).data, direction) : 0;
  if (plan != 0) return plan;

  std::array<unsigned, most_corners> upwind{};
  for (std::uint32_t c = 0; c < count; ++c) {
    for (Side const& side : domain.sides_of(first + c)) {
      if (flow_through(direction, side.inner) < 0) upwind[c] |= 1U << (side.mate - first);
    }
  }
  unsigned left = (1U << count) - 1;
  for (std::uint32_t turn = 0; turn < count;) {
    std::uint32_t const before = turn;
    for (std::uint32_t c = 0; c < count; ++c) {
      bool const may_go = (upwind[c] & left) == 0 || (plan & Visit::is_cyclic) != 0;
      if ((left >> c & 1) == 0 || !may_go) continue;
      plan |= c << (3 * turn++);
      left &= ~(1U << c);
    }
    if (turn == before) plan |= Visit::is_cyclic;
  }
  return plan;
}

}  // namespace fluence::radiation
