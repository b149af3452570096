#include "radiation/diagnostics/ray_segments.hpp"

#include <algorithm>

#include "radiation/diagnostics/reduced_rays.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

/// A zone as the detector sees it: x and y count pixels, and z is the depth.
class ProjectedZone {
 public:
  ProjectedZone(Zone const& zone, std::vector<Vec3> const& projected_nodes) : zone_(zone) {
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      Vec3 const node = nodes_[c] = projected_nodes[zone.nodes[c]];
      low_ = {min(low_.x, node.x), min(low_.y, node.y)};
      high_ = {max(high_.x, node.x), max(high_.y, node.y)};
    }
  }

  Vec3 low() const { return low_; }
  Vec3 high() const { return high_; }

  /// Fills in the first and last crossings of a ray, and says whether it has two.
  bool cross_with(double x, double y, RaySegment& segment) const {
    segment.entry.depth = infinity;
    segment.exit.depth = -infinity;
    for (int face = 0; face < face_count(zone_.shape); ++face) {
      FaceCorners const& around = face_corners(zone_.shape, face);
      Vec3 middle;
      for (int k = 0; k < around.count; ++k)
        middle = middle + (1.0 / around.count) * nodes_[around.corners[k]];
      for (int k = 0; k < around.count; ++k) {
        int const next = (k + 1) % around.count;
        std::array const triangle{middle, nodes_[around.corners[k]], nodes_[around.corners[next]]};
        std::optional const shares = locate(x, y, triangle);
        if (!shares) continue;
        Crossing crossing{dot(*shares, {middle.z, triangle[1].z, triangle[2].z}), face};
        crossing.weights.fill(shares->x / around.count);
        crossing.weights[k] += shares->y;
        crossing.weights[next] += shares->z;
        if (crossing.depth < segment.entry.depth) segment.entry = crossing;
        if (crossing.depth > segment.exit.depth) segment.exit = crossing;
      }
    }
    return segment.exit.depth > segment.entry.depth;
  }

 private:
  /// The barycentric coordinates of a ray in a triangle, if it passes through. An edge's area
  /// changes only its sign with the edge's sense, so no ray passes between two triangles.
  static std::optional<Vec3> locate(double x, double y, std::array<Vec3, 3> const& triangle) {
    auto const area = [&](Vec3 a, Vec3 b) { return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x); };
    Vec3 const areas{area(triangle[1], triangle[2]), area(triangle[2], triangle[0]),
                     area(triangle[0], triangle[1])};
    double const sum = areas.x + areas.y + areas.z;
    if (sum == 0 || areas.x * sum < 0 || areas.y * sum < 0 || areas.z * sum < 0) return {};
    return (1 / sum) * areas;
  }

  Zone const& zone_;
  std::array<Vec3, most_corners> nodes_;
  Vec3 low_{infinity, infinity};
  Vec3 high_{-infinity, -infinity};
};

/// Where a ray lies in its pixel. It is a little off the centre, which is often in the plane of a
/// mesh's faces.
constexpr double in_column = 0.500000618034;
constexpr double in_row = 0.500000271828;

/// Rays pass through the whole numbers.
std::vector<Vec3> project(Detector const& detector, Isometry const& copy, Mesh const& mesh) {
  std::vector<Vec3> nodes;
  nodes.reserve(mesh.nodes.size());
  for (Vec3 const node : mesh.nodes) {
    Vec3 const point = copy(node);
    nodes.push_back(
        {(dot(point, detector.right) - detector.columns.start) / detector.columns.width - in_column,
         (dot(point, detector.up) - detector.rows.start) / detector.rows.width - in_row,
         dot(point, detector.direction)});
  }
  return nodes;
}

std::vector<RaySegment> cross_solids(Detector const& detector, Model const& model,
                                     std::uint32_t first_row, std::uint32_t end_row) {
  Mesh const& mesh = model.problem.mesh;
  auto const next_whole = [](double place, std::uint32_t low, std::uint32_t high) {
    return static_cast<std::uint32_t>(clamp<double>(std::ceil(place), low, high));
  };
  std::vector<RaySegment> segments;
  for (Isometry const& copy : detector.copies) {
    std::vector<Vec3> const nodes = project(detector, copy, mesh);
    for (std::uint32_t z = 0; z < model.domain.zone_count(); ++z) {
      ProjectedZone const zone(mesh.zones[model.domain.mesh_zones[z]], nodes);
      std::uint32_t const top = next_whole(zone.high().y, first_row, end_row);
      std::uint32_t const left = next_whole(zone.low().x, 0, detector.columns.count);
      std::uint32_t const right = next_whole(zone.high().x, 0, detector.columns.count);
      for (std::uint32_t row = next_whole(zone.low().y, first_row, end_row); row < top; ++row) {
        for (std::uint32_t column = left; column < right; ++column) {
          RaySegment segment{row * detector.columns.count + column, z, {}, {}};
          if (zone.cross_with(column, row, segment)) segments.push_back(segment);
        }
      }
    }
  }
  return segments;
}

std::vector<RaySegment> cross_reduced_zones(Detector const& detector, Model const& model,
                                            std::uint32_t first_row, std::uint32_t end_row) {
  ReducedRays const rays(model);
  std::vector<RaySegment> segments;
  for (std::uint32_t pixel = first_row * detector.columns.count;
       pixel < end_row * detector.columns.count; ++pixel) {
    std::uint32_t const row = pixel / detector.columns.count;
    std::uint32_t const column = pixel % detector.columns.count;
    Vec3 const point =
        (detector.columns.start + (column + in_column) * detector.columns.width) * detector.right +
        (detector.rows.start + (row + in_row) * detector.rows.width) * detector.up;
    // The copies are a group, so their inverses are the same set.
    for (Isometry const& copy : detector.copies)
      rays.cross(pixel, copy(point), copy.turned(detector.direction), segments);
  }
  return segments;
}

}  // namespace

std::vector<RaySegment> find_segments(Detector const& detector, Model const& model,
                                      std::uint32_t first_row, std::uint32_t end_row) {
  auto const find =
      model.problem.mesh.geometry == Geometry::xyz ? cross_solids : cross_reduced_zones;
  std::vector<RaySegment> segments = find(detector, model, first_row, end_row);
  std::ranges::sort(segments, {}, [](RaySegment const& segment) {
    return std::pair{segment.pixel, segment.entry.depth + segment.exit.depth};
  });
  return segments;
}

}  // namespace fluence::radiation
