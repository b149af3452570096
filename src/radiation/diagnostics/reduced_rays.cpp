#include "radiation/diagnostics/reduced_rays.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

/// A straight ray in the coordinates of a mesh, where it is a hyperbola if x is a radius.
class MappedRay {
 public:
  MappedRay(Vec3 point, Vec3 direction, Geometry geometry) : is_curved_(is_curvilinear(geometry)) {
    if (geometry != Geometry::spherical) {
      start_.y = std::exchange(point.y, 0);
      slope_.y = std::exchange(direction.y, 0);
    }
    slope_.x = is_curved_ ? norm(direction) : direction.x;
    if (is_curved_ && slope_.x > 1e-12) nearest_ = -dot(point, direction) / square(slope_.x);
    start_.x = is_curved_ ? norm(point + nearest_ * direction) : point.x;
    start_.y += nearest_ * slope_.y;
  }

  Vec3 at(double depth) const {
    double const way = depth - nearest_;
    return {is_curved_ ? std::hypot(start_.x, way * slope_.x) : start_.x + way * slope_.x,
            start_.y + way * slope_.y};
  }

  bool meets(Vec3 low, Vec3 high) const {
    if (slope_.y == 0)
      return start_.y >= low.y && start_.y <= high.y && (!is_curved_ || start_.x <= high.x);
    double const a = nearest_ + (low.y - start_.y) / slope_.y;
    double const b = nearest_ + (high.y - start_.y) / slope_.y;
    auto const [least, most] =
        std::minmax({at(a).x, at(b).x, at(clamp(nearest_, min(a, b), max(a, b))).x});
    return least <= high.x && most >= low.x;
  }

  /// The depths at which it crosses a line through a point, or that line's mirror image in the
  /// axis. Those that it lacks are not finite.
  std::array<double, 2> crossings(Vec3 point, Vec3 normal) const {
    double const rise = normal.y * slope_.y;
    if (!is_curved_) return {dot(normal, point - start_) / (normal.x * slope_.x + rise), infinity};
    double const offset = normal.x * point.x + normal.y * (point.y - start_.y);
    // The discriminant is factored, so that it is exactly 0 for a disc.
    double const root =
        std::abs(normal.x) *
        std::sqrt(square(slope_.x) * (square(offset) - square(normal.x * start_.x)) +
                  square(start_.x * rise));
    double const sum = -(offset * rise + std::copysign(root, offset * rise));
    return {nearest_ + sum / (square(normal.x * slope_.x) - square(rise)),
            nearest_ + (square(normal.x * start_.x) - square(offset)) / sum};
  }

 private:
  bool is_curved_;
  double nearest_ = 0;  ///< the depth at which it is nearest to the axis or the centre
  Vec3 start_;          ///< where it is then
  Vec3 slope_;          ///< far from there
};

bool is_inside(Mesh const& mesh, std::uint32_t zone, Vec3 point) {
  bool inside = false;  // by the count of faces beyond the point along x
  for (int face = 0; face < face_count(mesh.zones[zone].shape); ++face) {
    FaceNodes const nodes = face_nodes(mesh, face_id(zone, face));
    Vec3 on_face = mesh.nodes[nodes[0]];
    if (nodes[1] != no_node) {
      Vec3 const end = mesh.nodes[nodes[1]];
      if ((on_face.y > point.y) == (end.y > point.y)) continue;
      on_face = on_face + (point.y - on_face.y) / (end.y - on_face.y) * (end - on_face);
    }
    if (on_face.x > point.x) inside = !inside;
  }
  return inside;
}

/// With the lines that a zone's faces lie on, in order.
std::vector<Crossing> find_crossings(Mesh const& mesh, std::uint32_t zone, MappedRay const& ray) {
  std::vector<Crossing> crossings;
  for (int face = 0; face < face_count(mesh.zones[zone].shape); ++face) {
    FaceNodes const nodes = face_nodes(mesh, face_id(zone, face));
    Vec3 const from = mesh.nodes[nodes[0]];
    for (double const depth : ray.crossings(from, unit(face_area(mesh, face_id(zone, face))))) {
      if (!std::isfinite(depth)) continue;
      double share = 0;
      if (nodes[1] != no_node) {
        Vec3 const edge = mesh.nodes[nodes[1]] - from;
        share = clamp(dot(ray.at(depth) - from, edge) / dot(edge, edge), 0.0, 1.0);
      }
      crossings.push_back({depth, face, {1 - share, share}});
    }
  }
  std::ranges::sort(crossings, {}, &Crossing::depth);
  return crossings;
}

}  // namespace

ReducedRays::ReducedRays(Model const& model) : model_(model) {
  std::vector<Box> leaves(model.domain.zone_count());
  for (std::uint32_t z = 0; z < leaves.size(); ++z) {
    Zone const& zone = model.problem.mesh.zones[model.domain.mesh_zones[z]];
    leaves[z].zone = z;
    for (int c = 0; c < corner_count(zone.shape); ++c)
      leaves[z].hold(model.problem.mesh.nodes[zone.nodes[c]]);
  }
  if (!leaves.empty()) add_tree(leaves);
}

void ReducedRays::add_tree(std::span<Box> leaves) {
  if (leaves.size() == 1) return boxes_.push_back(leaves[0]);
  Box all{.count = static_cast<std::uint32_t>(2 * leaves.size() - 1)};
  for (Box const& leaf : leaves) {
    all.hold(leaf.low);
    all.hold(leaf.high);
  }
  boxes_.push_back(all);
  auto const axis = all.high.x - all.low.x > all.high.y - all.low.y ? &Vec3::x : &Vec3::y;
  std::size_t const half = leaves.size() / 2;
  std::ranges::nth_element(leaves, leaves.begin() + half, {},
                           [&](Box const& leaf) { return leaf.low.*axis + leaf.high.*axis; });
  add_tree(leaves.first(half));
  add_tree(leaves.subspan(half));
}

void ReducedRays::cross(std::uint32_t pixel, Vec3 point, Vec3 direction,
                        std::vector<RaySegment>& segments) const {
  Mesh const& mesh = model_.problem.mesh;
  MappedRay const ray(point, direction, mesh.geometry);
  for (std::size_t i = 0; i < boxes_.size();) {
    Box const& box = boxes_[i];
    bool const is_met = ray.meets(box.low, box.high);
    i += is_met ? 1 : box.count;
    if (!is_met || box.zone == no_zone) continue;
    std::uint32_t const zone = model_.domain.mesh_zones[box.zone];
    std::vector const crossings = find_crossings(mesh, zone, ray);
    bool was_inside = false;
    for (std::size_t k = 1; k < crossings.size(); ++k) {
      bool const inside =
          is_inside(mesh, zone, ray.at((crossings[k - 1].depth + crossings[k].depth) / 2));
      if (inside && !was_inside) segments.push_back({pixel, box.zone, crossings[k - 1], {}});
      if (inside) segments.back().exit = crossings[k];
      was_inside = inside;
    }
  }
}

}  // namespace fluence::radiation
