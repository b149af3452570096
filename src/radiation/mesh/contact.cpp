#include "radiation/mesh/contact.hpp"

#include <algorithm>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/face_tree.hpp"

// Each exterior face is lifted a little off its zone, and should then be in empty space. A zone
// that only touches it along a line takes a strip about as wide as the lift, far less than
// least_cover.
namespace fluence::radiation {
namespace {

constexpr double lift = 1e-6;         // as a fraction of the face's width
constexpr double least_cover = 2e-3;  // as a fraction of a facet's area

// A step is the test of a box, a facet or a tetrahedron. Each zone has an allowance, and what the
// zones before it did not need, up to a limit.
constexpr std::int64_t steps_per_zone = 20'000;
constexpr std::int64_t most_saved_steps = 10'000'000;

using Triangle = std::array<Vec3, 3>;

/// Twice the area vector.
Vec3 normal_of(Triangle const& t) { return cross(t[1] - t[0], t[2] - t[0]); }

/// The flat pieces of a face, relative to `origin`. As for corners, a quadrilateral is four
/// triangles about its centre.
class Facets {
 public:
  Facets(Mesh const& mesh, FaceId face, Vec3 origin) {
    FaceNodes const nodes = face_nodes(mesh, face);
    auto const point = [&](std::size_t k) { return mesh.nodes[nodes[k % 4]] - origin; };
    if (nodes[3] == no_node) {
      triangles_[count_++] = {point(0), point(1), point(2)};
    } else {
      Vec3 const centre = 0.25 * (point(0) + point(1) + point(2) + point(3));
      for (std::size_t k = 0; k < 4; ++k) triangles_[count_++] = {centre, point(k), point(k + 1)};
    }
  }

  Triangle const* begin() const { return triangles_.data(); }
  Triangle const* end() const { return triangles_.data() + count_; }

 private:
  std::array<Triangle, 4> triangles_;
  std::size_t count_ = 0;
};

/// A convex polygon, cut down from a triangle.
class Polygon {
 public:
  explicit Polygon(Triangle const& triangle) : points_{triangle[0], triangle[1], triangle[2]} {}

  /// Keeps the part behind the plane through `point`. Returns whether there is any.
  bool clip(Vec3 point, Vec3 normal) {
    std::array<double, capacity> heights{};
    std::size_t behind = 0;
    for (std::size_t k = 0; k < count_; ++k) {
      heights[k] = dot(points_[k] - point, normal);
      if (heights[k] < 0) ++behind;
    }
    if (behind == 0 || behind == count_) return behind > 0;

    Polygon const whole = *this;
    count_ = 0;
    for (std::size_t k = 0; k < whole.count_; ++k) {
      std::size_t const next = (k + 1) % whole.count_;
      Vec3 const from = whole.points_[k];
      if (heights[k] < 0) points_[count_++] = from;
      if ((heights[k] < 0) != (heights[next] < 0)) {
        double const fraction = heights[k] / (heights[k] - heights[next]);
        points_[count_++] = from + fraction * (whole.points_[next] - from);
      }
    }
    return true;
  }

  double area() const {
    Vec3 sum;
    for (std::size_t k = 2; k < count_; ++k) {
      sum = sum + normal_of({points_[0], points_[k - 1], points_[k]});
    }
    return 0.5 * norm(sum);
  }

 private:
  /// Four cuts would leave 7 points, but with rounding each can add up to half as many again.
  static constexpr std::size_t capacity = 13;

  std::array<Vec3, capacity> points_;
  std::size_t count_ = 3;
};

/// The area of `triangle` in the tetrahedron of `base` and `apex`. It is negative if that is inside
/// out, so that the sum over a zone is right even if the zone is not convex.
double area_in_tetrahedron(Triangle const& triangle, Triangle const& base, Vec3 apex) {
  Vec3 const normal = normal_of(base);
  double const sign = dot(normal, base[0] - apex) < 0 ? -1 : 1;
  Polygon polygon(triangle);
  if (!polygon.clip(base[0], sign * normal)) return 0;
  for (std::size_t k = 0; k < 3; ++k) {
    if (!polygon.clip(apex, sign * normal_of({apex, base[(k + 1) % 3], base[k]}))) return 0;
  }
  return sign * polygon.area();
}

/// A zone. Its tests work relative to its first node, to keep their precision.
class Solid {
 public:
  Solid(Mesh const& mesh, std::uint32_t zone)
      : mesh_(mesh), zone_(zone), corners_(corner_count(mesh.zones[zone].shape)) {
    for (int k = 0; k < corners_; ++k) nodes_[k] = mesh.nodes[mesh.zones[zone].nodes[k]];
  }

  std::span<Vec3 const> nodes() const { return {nodes_.begin(), nodes_.begin() + corners_}; }

  std::int64_t steps() const { return steps_; }

  bool covers(FaceId face) {
    Facets const facets(mesh_, face, nodes_[0]);
    Vec3 outward;
    for (Triangle const& facet : facets) outward = outward + normal_of(facet);

    for (auto const& [a, b, c] : facets) {
      ++steps_;
      Vec3 const normal = normal_of({a, b, c});
      if (dot(normal, outward) <= 0) continue;  // a concave quadrilateral folds a facet back
      Vec3 const step = lift / std::max({norm(b - a), norm(c - b), norm(a - c)}) * normal;
      Triangle const lifted{a + step, b + step, c + step};
      if (may_meet(lifted, normal) && area_inside(lifted) > least_cover * 0.5 * norm(normal)) {
        return true;
      }
    }
    return false;
  }

 private:
  /// Most zones near a face are wholly behind it.
  bool may_meet(Triangle const& triangle, Vec3 normal) const {
    return std::ranges::any_of(
        nodes(), [&](Vec3 node) { return dot(node - nodes_[0] - triangle[0], normal) > 0; });
  }

  double area_inside(Triangle const& triangle) {
    Vec3 centre;
    for (Vec3 const node : nodes()) centre = centre + (1.0 / corners_) * (node - nodes_[0]);
    double area = 0;
    for (int face = 0; face < face_count(mesh_.zones[zone_].shape); ++face) {
      for (Triangle const& base : Facets(mesh_, face_id(zone_, face), nodes_[0])) {
        ++steps_;
        area += area_in_tetrahedron(triangle, base, centre);
      }
    }
    return area;
  }

  Mesh const& mesh_;
  std::uint32_t zone_;
  int corners_;
  std::array<Vec3, most_corners> nodes_;
  std::int64_t steps_ = 0;
};

}  // namespace

std::optional<Contact> find_split_quadrilateral(Mesh const& mesh) {
  std::vector<FaceId> triangles;
  std::vector<FaceId> quadrilaterals;
  for (FaceId const face : exterior_faces(mesh)) {
    (face_nodes(mesh, face)[3] == no_node ? triangles : quadrilaterals).push_back(face);
  }
  FaceIndex const index(mesh, triangles);
  for (FaceId const face : quadrilaterals) {
    for (std::size_t omitted = 0; omitted < 4; ++omitted) {
      FaceNodes nodes = face_nodes(mesh, face);
      nodes[omitted] = no_node;
      if (std::optional const triangle = index.find(nodes)) {
        return Contact{face, zone_of(*triangle)};
      }
    }
  }
  return {};
}

std::optional<Contact> find_covered_face(Mesh const& mesh) {
  std::vector const exterior = exterior_faces(mesh);
  if (exterior.empty()) return {};
  FaceTree const tree(mesh, exterior, 2 * lift);
  std::vector<FaceId> nearby;
  std::int64_t steps_left = most_saved_steps;
  for (std::uint32_t zone = 0; zone < mesh.zones.size(); ++zone) {
    Solid solid(mesh, zone);
    nearby.clear();
    std::int64_t const boxes = tree.find(solid.nodes(), nearby);
    for (FaceId const face : nearby) {
      if (zone_of(face) != zone && solid.covers(face)) return Contact{face, zone};
    }
    steps_left = min(steps_left + steps_per_zone - boxes - solid.steps(), most_saved_steps);
    if (steps_left < 0) return Contact{face_id(zone, 0), zone, true};
  }
  return {};
}

}  // namespace fluence::radiation
