#include "radiation/problem/mirrors.hpp"

#include <array>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/topology.hpp"
#include "radiation/quadrature/mirror_fit.hpp"

namespace fluence::radiation {
namespace {

/// Counts faces by the direction of their normals. The order in which they come makes no
/// difference.
class NormalCounts {
 public:
  void add(Vec3 normal, double count) {
    if (dot(normal, {1, std::numbers::e, std::numbers::pi}) < 0) normal = -normal;
    auto const bin = [](double cosine) { return std::lround(2 * cosine / same_angle); };
    MirrorFaces& faces = bins_[{bin(normal.x), bin(normal.y), bin(normal.z)}];
    auto const order = [](Vec3 a) { return std::tuple{a.x, a.y, a.z}; };
    if (faces.count == 0 || order(normal) < order(faces.normal)) faces.normal = normal;
    faces.count += count;
  }

  std::vector<MirrorFaces> list() const {
    std::vector<MirrorFaces> all;
    all.reserve(bins_.size());
    for (auto const& [bin, faces] : bins_) all.push_back(faces);
    return all;
  }

 private:
  std::map<std::array<long, 3>, MirrorFaces> bins_;
};

std::vector<MirrorFaces> own_mirrors(Problem const& problem) {
  NormalCounts counts;
  for (std::size_t z = 0; z < problem.mesh.zones.size(); ++z) {
    if (!problem.share.owns(z)) continue;
    Zone const& zone = problem.mesh.zones[z];
    for (int face = 0; face < face_count(zone.shape); ++face) {
      if (!problem.reflects(z, face)) continue;
      ZoneGeometry const geometry = geometry_of(problem.mesh, zone);
      for (int c = 0; c < corner_count(zone.shape); ++c) {
        CornerGeometry const& corner = geometry.corners[c];
        for (int k = 0; k < corner.degree; ++k) {
          if (corner.sides[k].face == face) counts.add(unit(corner.sides[k].outer), 1);
        }
      }
    }
  }
  return counts.list();
}

/// On the root; elsewhere none.
std::vector<MirrorFaces> all_mirrors(Problem const& problem, parallel::World const& world) {
  std::vector<double> own;
  for (auto const& [normal, count] : own_mirrors(problem)) {
    own.insert(own.end(), {normal.x, normal.y, normal.z, count});
  }
  std::vector<double> const all = world.gather_to_root(own);
  NormalCounts counts;
  for (std::size_t i = 0; i < all.size(); i += 4) {
    counts.add({all[i], all[i + 1], all[i + 2]}, all[i + 3]);
  }
  return counts.list();
}

/// Calls `visit(face, is_mirror)` for each of this rank's exterior faces.
template <class Visitor>
void for_exterior_faces(Problem const& problem, Visitor const& visit) {
  for (std::uint32_t z = 0; z < problem.mesh.zones.size(); ++z) {
    Zone const& zone = problem.mesh.zones[z];
    for (int face = 0; face < face_count(zone.shape) && problem.share.owns(z); ++face) {
      if (problem.is_boundary(z, face)) visit(face_id(z, face), problem.reflects(z, face));
    }
  }
}

/// How far a point lies beyond a plane, less the rounding of a mesh's coordinates.
double height_over(Plane const& plane, Vec3 point, double size) {
  double const height = dot(plane.normal, point) - plane.offset;
  return std::abs(height) <= 1e-6 * (size + norm(point)) ? 0 : height;
}

bool lies_in(Plane const& plane, Mesh const& mesh, FaceId face) {
  Vec3 const area = face_area(mesh, face);
  return norm(unit(area) - plane.normal) < same_angle &&
         height_over(plane, mesh.nodes[face_nodes(mesh, face)[0]], std::sqrt(norm(area))) == 0;
}

}  // namespace

std::vector<Vec3> mirror_normals(Problem const& problem) {
  std::vector<Vec3> normals;
  for (MirrorFaces const& faces : own_mirrors(problem)) normals.push_back(faces.normal);
  return normals;
}

std::optional<std::vector<Plane>> mirror_planes(Problem const& problem,
                                                parallel::World const& world,
                                                std::function<bool(Vec3 normal)> const& is_wanted) {
  constexpr std::size_t most_planes = 16;
  Mesh const& mesh = problem.mesh;
  std::vector<FaceId> left;
  for_exterior_faces(problem, [&](FaceId face, bool is_mirror) {
    if (is_mirror && is_wanted(unit(face_area(mesh, face)))) left.push_back(face);
  });

  // In each round, the first rank that has a face left offers its plane.
  std::vector<Plane> planes;
  while (planes.size() <= most_planes) {
    std::vector<double> const counts = world.gather(left.size());
    auto const first = std::ranges::find_if(counts, [](double count) { return count > 0; });
    if (first == counts.end()) return planes;
    std::array<double, 4> offer{};
    if (first - counts.begin() == world.rank()) {
      Vec3 const normal = unit(face_area(mesh, left[0]));
      offer = {normal.x, normal.y, normal.z, dot(normal, mesh.nodes[face_nodes(mesh, left[0])[0]])};
    }
    world.sum(offer);
    planes.push_back({{offer[0], offer[1], offer[2]}, offer[3]});
    std::erase_if(left, [&](FaceId face) { return lies_in(planes.back(), mesh, face); });
  }
  return {};
}

bool are_symmetries(std::vector<Plane> const& planes, Problem const& problem,
                    parallel::World const& world) {
  Mesh const& mesh = problem.mesh;
  bool holds = true;
  for_exterior_faces(problem, [&](FaceId face, bool is_mirror) {
    double const size = std::sqrt(norm(face_area(mesh, face)));
    for (Plane const& plane : planes) {
      if (!is_mirror && lies_in(plane, mesh, face)) holds = false;
      if (height_over(plane, mesh.nodes[face_nodes(mesh, face)[0]], size) > 0) holds = false;
    }
  });
  return world.all(holds);
}

void fit_quadrature(Problem& problem, parallel::World const& world) {
  if (is_curvilinear(problem.mesh.geometry)) return;  // whose axes are fixed
  MirrorFit fit = fit_to_mirrors(problem.quadrature, all_mirrors(problem, world));
  if (world.all(!fit.is_needed)) return;

  auto const [z, x] = std::pair{fit.polar_axis, fit.x_axis};
  std::array roots{z.x, z.y, z.z, x.x, x.y, x.z, 1.0 * fit.sectors};
  if (!world.is_root()) roots = {};
  world.sum(roots);
  fit = {true,
         {roots[0], roots[1], roots[2]},
         {roots[3], roots[4], roots[5]},
         static_cast<int>(roots[6])};

  problem.polar_axis = fit.polar_axis;
  problem.unfitted_quadrature = std::exchange(problem.quadrature, fitted(problem.quadrature, fit));
}

}  // namespace fluence::radiation
