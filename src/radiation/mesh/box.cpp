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

class BoxMesh : public WholeMesh {
 public:
  BoxMesh(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading)
      : nx_(zones[0]),
        ny_(zones[1]),
        xs_(planes(zones[0], size.x, grading.x)),
        ys_(planes(zones[1], size.y, grading.y)),
        zs_(planes(zones[2], size.z, grading.z)) {}

  MeshCounts counts() const override {
    std::uint64_t const zones = (zs_.size() - 1) * nx_ * ny_;
    return {zones, xs_.size() * ys_.size() * zs_.size(), 8 * zones};
  }

  Zone zone(std::uint32_t number) const override {
    std::uint32_t const row = nx_ + 1;
    std::uint32_t const layer = row * (ny_ + 1);
    std::uint32_t const low = number % nx_ + number / nx_ % ny_ * row + number / nx_ / ny_ * layer;
    std::uint32_t const high = low + layer;
    return {.nodes = {low, low + 1, low + row + 1, low + row,  //
                      high, high + 1, high + row + 1, high + row}};
  }

  Vec3 node(std::uint32_t number) const override {
    std::uint32_t const row = number / (nx_ + 1);
    return {xs_[number % (nx_ + 1)], ys_[row % (ny_ + 1)], zs_[row / (ny_ + 1)]};
  }

  Vec3 site(std::uint32_t zone) const override {
    std::uint32_t const row = zone / nx_;
    std::uint32_t const layer = row / ny_;
    return {1.0 * (zone % nx_), 1.0 * (row % ny_), 1.0 * layer};
  }

  void name_sets(Mesh& part, std::vector<std::uint32_t> const& /*zones*/) const override {
    for (char const* name : {"x-", "x+", "y-", "y+", "z-", "z+"}) {
      part.boundaries.push_back({name, {}});
    }
    for (FaceId const id : exterior_faces(part)) part.boundaries[face_of(id)].members.push_back(id);
  }

 private:
  std::uint32_t nx_;
  std::uint32_t ny_;
  std::vector<double> xs_;
  std::vector<double> ys_;
  std::vector<double> zs_;
};

}  // namespace

std::unique_ptr<WholeMesh> define_box(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading) {
  double const count = static_cast<double>(zones[0]) * zones[1] * zones[2];
  if (count < 1 || count > most_zones) {
    throw std::invalid_argument("the box has no zones, or more than a mesh can hold");
  }
  return std::make_unique<BoxMesh>(zones, size, grading);
}

}  // namespace fluence::radiation
