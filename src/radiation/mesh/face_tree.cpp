#include "radiation/mesh/face_tree.hpp"

#include <algorithm>
#include <limits>

namespace fluence::radiation {
namespace {

constexpr std::uint32_t leaf_size = 4;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A triangle's last point is repeated.
std::array<Vec3, 4> points_of(Mesh const& mesh, FaceId face) {
  auto const [a, b, c, d] = face_nodes(mesh, face);
  return {mesh.nodes[a], mesh.nodes[b], mesh.nodes[c], mesh.nodes[d == no_node ? c : d]};
}

/// The face's normal, and the directions across and along its longest edge.
std::array<Vec3, 3> axes_of(std::array<Vec3, 4> const& points) {
  Vec3 longest;
  for (std::size_t k = 0; k < 4; ++k) {
    Vec3 const edge = points[(k + 1) % 4] - points[k];
    if (dot(edge, edge) > dot(longest, longest)) longest = edge;
  }
  std::optional const normal = direction_along(cross(points[2] - points[0], points[3] - points[1]));
  std::optional const across = direction_along(cross(normal.value_or(Vec3{}), longest));
  if (!normal || !across) return {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  return {*normal, *across, cross(*normal, *across)};
}

/// How far the further of two points is from the line through `from` and `to`.
double spread(Vec3 from, Vec3 to, Vec3 left, Vec3 right) {
  std::optional const along = direction_along(to - from);
  if (!along) return infinity;
  return max(norm(cross(left - from, *along)), norm(cross(right - from, *along)));
}

/// The least and greatest of some numbers.
struct Range {
  double low = infinity;
  double high = -infinity;

  void include(double value, double reach = 0) {
    low = min(low, value - reach);
    high = max(high, value + reach);
  }
};

}  // namespace

FaceTree::FaceTree(Mesh const& mesh, std::vector<FaceId> const& faces, double margin) {
  items_.reserve(faces.size());
  for (FaceId const face : faces) {
    auto const [a, b, c, d] = points_of(mesh, face);
    items_.push_back(
        {face, 0.25 * (a + b + c + d), margin * min(spread(a, c, b, d), spread(b, d, a, c))});
  }
  build(mesh, 0, static_cast<std::uint32_t>(items_.size()));
}

void FaceTree::build(Mesh const& mesh, std::uint32_t begin, std::uint32_t end) {
  std::uint32_t const middle = begin + (end - begin) / 2;
  std::array const axes = axes_of(points_of(mesh, items_[middle].face));
  std::array<Range, 3> extents;
  std::array<Range, 3> centres;
  for (std::uint32_t item = begin; item < end; ++item) {
    std::array const points = points_of(mesh, items_[item].face);
    for (std::size_t k = 0; k < 3; ++k) {
      for (Vec3 const point : points) extents[k].include(dot(axes[k], point), items_[item].reach);
      centres[k].include(dot(axes[k], items_[item].centre));
    }
  }

  std::size_t const index = boxes_.size();
  Box box{{}, begin, end};
  std::size_t widest = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    box.slabs[k] = {axes[k], extents[k].low, extents[k].high};
    if (centres[k].high - centres[k].low > centres[widest].high - centres[widest].low) widest = k;
  }
  boxes_.push_back(box);
  if (end - begin <= leaf_size) return;

  std::nth_element(items_.begin() + begin, items_.begin() + middle, items_.begin() + end,
                   [axis = axes[widest]](Item const& a, Item const& b) {
                     return dot(axis, a.centre) < dot(axis, b.centre);
                   });
  build(mesh, begin, middle);
  boxes_[index].second_child = static_cast<std::uint32_t>(boxes_.size());
  build(mesh, middle, end);
}

std::uint32_t FaceTree::find_below(std::uint32_t box, std::span<Vec3 const> points,
                                   std::vector<FaceId>& found) const {
  auto const& [slabs, begin, end, second_child] = boxes_[box];
  for (Slab const& slab : slabs) {
    Range range;
    for (Vec3 const point : points) range.include(dot(slab.axis, point));
    if (range.high < slab.low || range.low > slab.high) return 1;
  }
  if (second_child == 0) {
    for (std::uint32_t item = begin; item < end; ++item) found.push_back(items_[item].face);
    return 1;
  }
  std::uint32_t const tested = 1 + find_below(box + 1, points, found);
  return tested + find_below(second_child, points, found);
}

}  // namespace fluence::radiation
