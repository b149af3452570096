#include "transport/tally/cubic_volume.hpp"

#include "transport/geometry/geometry.hpp"
#include "transport/tally/voxel_mass.hpp"

namespace fluence::transport {
namespace {

constexpr double no_formula = std::numeric_limits<double>::quiet_NaN();

template <class Shape>
Shape const* shape_in(Solid const& solid) {
  if (solid.body().kind != kind_of<Shape>) return nullptr;
  return reinterpret_cast<Shape const*>(solid.body().lines.data());
}

double angle_of(Wedge const& wedge) {
  auto const [kind, start_x, start_y, end_x, end_y] = wedge;
  if (kind == Wedge::Kind::full_turn) return 2 * pi;
  double const lesser =
      std::fabs(std::atan2(end_x * start_y - end_y * start_x, -start_x * end_x - start_y * end_y));
  return kind == Wedge::Kind::convex ? lesser : 2 * pi - lesser;
}

/// For a box, a cone whose walls do not meet, or a sphere from pole to pole.
double volume_by_formula(Solid const& solid) {
  if (auto const* box = shape_in<Box>(solid)) {
    return 8 * box->half_size.x * box->half_size.y * box->half_size.z;
  }
  if (auto const* cone = shape_in<Cone>(solid)) {
    double const half = cone->half_z;
    double const taper = half * std::fabs(cone->outer.slope - cone->inner.slope);
    if (cone->outer.radius - cone->inner.radius < taper) return no_formula;
    auto const mean_square = [&](Cone::Wall const& wall) {
      return square(wall.radius) + square(wall.slope * half) / 3;
    };
    return angle_of(cone->wedge) * half * (mean_square(cone->outer) - mean_square(cone->inner));
  }
  auto const* sphere = shape_in<Sphere>(solid);
  constexpr auto unused = Sphere::Cap::Role::unused;
  if (sphere == nullptr || sphere->caps[0].role != unused || sphere->caps[1].role != unused) {
    return no_formula;
  }
  return angle_of(sphere->wedge) * 2 / 3 *
         (std::pow(sphere->outer, 3) - std::pow(sphere->inner, 3));
}

/// It is the mass of the copy in a detector of its own, where its density is 1 and that of its
/// daughters is 0.
double volume_by_lines(Detector const& detector, Volume mother, Solid const& solid) {
  Extent const& extent = solid.extent();
  Vec3 const size = extent.size();
  Detector alone;
  alone.materials.resize(2);
  alone.materials[0].density = 0;
  alone.materials[1].density = 1;
  for (Daughter& daughter : mother.daughters) {
    Volume& hole = alone.volumes.emplace_back();
    hole.solid = detector.solid_of(daughter);
    hole.material = 0;
    daughter.volume = alone.volumes.size() - 1;
  }
  mother.solid = solid;
  mother.material = 1;
  alone.volumes.push_back(std::move(mother));
  Mesh const box{
      {}, false, {{extent.low.x, size.x}, {extent.low.y, size.y}, {extent.low.z, size.z}}};
  return voxel_masses(box, {}, alone, Geometry(alone).view()).front();
}

double volume_of_copy(Detector const& detector, Volume const& mother, Solid const& solid) {
  double const whole = volume_by_formula(solid);
  double left = whole;
  for (Daughter const& daughter : mother.daughters) {
    left -= mother.copies_of_each_daughter() * volume_by_formula(detector.solid_of(daughter));
  }
  if (std::fabs(left) < 1e-12 * whole) return 0;  // its daughters fill it
  return left > 0 ? left : volume_by_lines(detector, mother, solid);
}

}  // namespace

std::vector<double> cubic_volumes(Detector const& detector,
                                  std::vector<std::vector<std::uint32_t>> const& groups) {
  std::size_t const count = detector.volumes.size();
  std::vector<bool> wanted(count);
  for (auto const& group : groups) {
    for (std::uint32_t const volume : group) wanted[volume] = true;
  }

  std::vector<double> copies(count);
  std::vector<double> usual_copies(count);  // those that have the volume's own solid
  std::vector<double> totals(count);
  copies.back() = usual_copies.back() = 1;
  for (std::size_t i = count; i-- > 0;) {
    Volume const& volume = detector.volumes[i];
    if (wanted[i] && usual_copies[i] > 0) {
      totals[i] += usual_copies[i] * volume_of_copy(detector, volume, volume.solid);
    }
    double const each = copies[i] * volume.copies_of_each_daughter();
    for (Daughter const& daughter : volume.daughters) {
      copies[daughter.volume] += each;
      if (!daughter.solid) {
        usual_copies[daughter.volume] += each;
      } else if (wanted[daughter.volume]) {
        totals[daughter.volume] +=
            each * volume_of_copy(detector, detector.volumes[daughter.volume], *daughter.solid);
      }
    }
  }
  std::vector<double> sums(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (std::uint32_t const volume : groups[i]) sums[i] += totals[volume];
  }
  return sums;
}

}  // namespace fluence::transport
