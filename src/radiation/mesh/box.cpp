#include <stdexcept>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/generate.hpp"

namespace fluence::radiation {
namespace {

/// The positions of the planes between zones along one axis.
std::vector<double> planes(BoxAxis const& axis) {
  std::vector<double> positions{axis.start};
  for (auto const [zones, end, grading] : axis.blocks) {
    std::vector<double> sums{1};
    for (std::uint32_t k = 1; k < zones; ++k) {
      sums.push_back(sums.back() + std::pow(grading, k / (zones - 1.0)));
    }
    double const start = positions.back();
    for (std::uint32_t k = 0; k < zones; ++k) {
      double const position = k + 1 < zones ? start + (end - start) * (sums[k] / sums.back()) : end;
      if (!std::isfinite(position) || position <= positions.back()) {
        throw std::invalid_argument("the box's size and grading leave a zone with no width");
      }
      positions.push_back(position);
    }
  }
  return positions;
}

/// An axis that the mesh lacks has one plane, and counts as one zone.
std::uint64_t zones_between(std::vector<double> const& planes) {
  return max<std::uint64_t>(planes.size() - 1, 1);
}

class BoxMesh : public WholeMesh {
 public:
  BoxMesh(std::array<BoxAxis, 3> const& axes, Geometry geometry)
      : geometry_(geometry),
        dimensions_(dimensions_of(geometry)),
        xs_(planes(axes[0])),
        ys_(planes(dimensions_ > 1 ? axes[1] : BoxAxis{})),
        zs_(planes(dimensions_ > 2 ? axes[2] : BoxAxis{})),
        nx_(zones_between(xs_)),
        ny_(zones_between(ys_)) {}

  MeshCounts counts() const override {
    std::uint64_t const zones = zones_between(zs_) * nx_ * ny_;
    return {zones, xs_.size() * ys_.size() * zs_.size(), zones << dimensions_};
  }

  Geometry geometry() const override { return geometry_; }

  Zone zone(std::uint32_t number) const override {
    std::uint32_t const row = nx_ + 1;
    std::uint32_t const layer = row * (ny_ + 1);
    std::uint32_t const low = number % nx_ + number / nx_ % ny_ * row + number / nx_ / ny_ * layer;
    if (dimensions_ == 1) return {Shape::segment, {low, low + 1}};
    if (dimensions_ == 2) return {Shape::quadrilateral, {low, low + 1, low + row + 1, low + row}};
    std::uint32_t const high = low + layer;
    return {.nodes = {low, low + 1, low + row + 1, low + row,  //
                      high, high + 1, high + row + 1, high + row}};
  }

  Vec3 node(std::uint32_t number) const override {
    std::uint32_t const row = number / (nx_ + 1);
    return {xs_[number % (nx_ + 1)], ys_[row % ys_.size()], zs_[row / ys_.size()]};
  }

  Vec3 site(std::uint32_t zone) const override {
    std::uint32_t const row = zone / nx_;
    std::uint32_t const layer = row / ny_;
    return {1.0 * (zone % nx_), 1.0 * (row % ny_), 1.0 * layer};
  }

  void name_sets(Mesh& part, std::vector<std::uint32_t> const& /*zones*/) const override {
    for (char const axis : std::string_view(axis_letters(geometry_))) {
      for (char const end : {'-', '+'}) part.boundaries.push_back({{axis, end}, {}});
    }
    for (FaceId const id : exterior_faces(part)) part.boundaries[face_of(id)].members.push_back(id);
    if (is_curvilinear(geometry_) && xs_[0] == 0) part.boundaries.erase(part.boundaries.begin());
  }

 private:
  Geometry geometry_;
  int dimensions_;
  std::vector<double> xs_;
  std::vector<double> ys_;
  std::vector<double> zs_;
  std::uint32_t nx_;
  std::uint32_t ny_;
};

}  // namespace

std::unique_ptr<WholeMesh> define_block_box(std::array<BoxAxis, 3> const& axes, Geometry geometry) {
  double count = 1;
  for (int axis = 0; axis < dimensions_of(geometry); ++axis) count *= axes[axis].zones();
  if (count < 1 || count > most_zones) {
    throw std::invalid_argument("the box has no zones, or more than a mesh can hold");
  }
  return std::make_unique<BoxMesh>(axes, geometry);
}

std::unique_ptr<WholeMesh> define_box(std::array<std::uint32_t, 3> zones, Vec3 size, Vec3 grading) {
  return define_block_box({BoxAxis{0, {{zones[0], size.x, grading.x}}},
                           BoxAxis{0, {{zones[1], size.y, grading.y}}},
                           BoxAxis{0, {{zones[2], size.z, grading.z}}}});
}

}  // namespace fluence::radiation
