#include <stdexcept>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/generate.hpp"

namespace fluence::radiation {
namespace {

/// The positions of the planes between zones along one axis.
std::vector<double> planes(std::uint32_t zones, double size, double grading) {
  std::vector<double> positions{0, 1};
  for (std::uint32_t k = 1; k < zones; ++k) {
    positions.push_back(positions.back() + std::pow(grading, k / (zones - 1.0)));
  }
  double const total = positions.back();
  for (std::uint32_t k = 1; k <= zones; ++k) {
    positions[k] = size * (positions[k] / total);
    if (!std::isfinite(positions[k]) || positions[k] <= positions[k - 1]) {
      throw std::invalid_argument("the box's size and grading leave a zone with no width");
    }
  }
  return positions;
}

}  // namespace

Mesh make_box(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading) {
  auto const [nx, ny, nz] = zones;
  double const count = static_cast<double>(nx) * ny * nz;
  if (count < 1 || count > most_zones) {
    throw std::invalid_argument("the box has no zones, or more than a mesh can hold");
  }
  std::vector const xs = planes(nx, size.x, grading.x);
  std::vector const ys = planes(ny, size.y, grading.y);
  std::vector const zs = planes(nz, size.z, grading.z);

  Mesh mesh;
  mesh.nodes.reserve(xs.size() * ys.size() * zs.size());
  for (double const z : zs) {
    for (double const y : ys) {
      for (double const x : xs) mesh.nodes.push_back({x, y, z});
    }
  }

  std::uint32_t const row = nx + 1;
  std::uint32_t const layer = row * (ny + 1);
  mesh.zones.reserve(static_cast<std::size_t>(count));
  for (std::uint32_t k = 0; k < nz; ++k) {
    for (std::uint32_t j = 0; j < ny; ++j) {
      for (std::uint32_t i = 0; i < nx; ++i) {
        std::uint32_t const low = i + j * row + k * layer;
        std::uint32_t const high = low + layer;
        mesh.zones.push_back({.nodes = {low, low + 1, low + row + 1, low + row,  //
                                        high, high + 1, high + row + 1, high + row}});
      }
    }
  }
  connect(mesh);

  for (char const* name : {"x-", "x+", "y-", "y+", "z-", "z+"}) {
    mesh.boundaries.push_back({name, {}});
  }
  for (FaceId const id : exterior_faces(mesh)) mesh.boundaries[face_of(id)].members.push_back(id);
  return mesh;
}

}  // namespace fluence::radiation
