#include "radiation/quadrature/mirror_fit.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <span>

namespace fluence::radiation {
namespace {

using Mirrors = std::vector<MirrorFaces>;

bool is_along(Vec3 normal, Vec3 axis) { return norm(cross(normal, axis)) < same_angle; }
bool is_across(Vec3 normal, Vec3 axis) { return std::abs(dot(normal, axis)) < same_angle; }

Vec3 unit_across(Vec3 axis, Vec3 vector) { return unit(vector - dot(vector, axis) * axis); }

Vec3 any_across(Vec3 axis) {
  return unit_across(axis, std::abs(axis.z) < 0.8 ? Vec3{0, 0, 1} : Vec3{1, 0, 0});
}

double count_where(Mirrors const& mirrors, bool (*holds)(Vec3, Vec3), Vec3 axis) {
  double sum = 0;
  for (auto const& [normal, count] : mirrors) sum += holds(normal, axis) ? count : 0;
  return sum;
}

/// The commonest directions first, with those that differ only by rounding put together.
Mirrors commonest(Mirrors mirrors) {
  constexpr std::size_t enough = 256;
  std::ranges::stable_sort(mirrors, std::greater(), &MirrorFaces::count);
  mirrors.resize(std::min(mirrors.size(), enough));
  Mirrors merged;
  for (MirrorFaces const& faces : mirrors) {
    auto const same = std::ranges::find_if(
        merged, [&](MirrorFaces const& other) { return is_along(faces.normal, other.normal); });
    if (same == merged.end()) {
      merged.push_back(faces);
    } else {
      same->count += faces.count;
    }
  }
  std::ranges::stable_sort(merged, std::greater(), &MirrorFaces::count);
  return merged;
}

/// The axis that most faces are parallel or normal to, as those of a wedge or a prism are. Of a
/// box's three, it is the nearest to z.
Vec3 common_axis(Mirrors const& all, Mirrors const& common) {
  Vec3 const first = common[0].normal;
  Vec3 const second = common.size() > 1 ? common[1].normal : any_across(first);
  Vec3 const axis = std::ranges::max(
      std::array{first, second, unit(cross(first, second))}, {}, [&](Vec3 candidate) {
        return std::pair{
            count_where(all, is_along, candidate) + count_where(all, is_across, candidate),
            std::abs(candidate.z)};
      });
  return axis.z < 0 ? -axis : axis;
}

bool has_images(Quadrature const& quadrature, Mirrors const& planes) {
  return std::ranges::all_of(planes, [&](MirrorFaces const& plane) {
    return !mirror_images(quadrature, plane.normal, 2 * same_angle).empty();
  });
}

/// How far, in sectors, the angle from the first plane to another can be from a whole number of
/// them.
double misfit(std::span<MirrorFaces const> planes, int sectors) {
  double worst = 0;
  for (MirrorFaces const& plane : planes.subspan(1)) {
    double const angle = std::atan2(norm(cross(plane.normal, planes[0].normal)),
                                    std::abs(dot(plane.normal, planes[0].normal)));
    double const spanned = angle * sectors / std::numbers::pi;
    worst = max(worst, std::abs(spanned - max(1.0, std::round(spanned))));
  }
  return worst;
}

/// The fewest sectors that nearly fit the planes, or up to twice as many that fit them exactly; 0
/// if none do.
int count_sectors(std::span<MirrorFaces const> planes) {
  // With fewer than 6, a ring would cross a wide wedge at too few angles.
  for (int fewest = 6; fewest <= most_sectors; ++fewest) {
    if (misfit(planes, fewest) > 0.02) continue;
    for (int sectors = fewest; sectors <= std::min(2 * fewest, most_sectors); ++sectors) {
      if (misfit(planes, sectors) < 1e-3) return sectors;
    }
    return fewest;
  }
  return 0;
}

}  // namespace

MirrorFit fit_to_mirrors(Quadrature const& quadrature, std::vector<MirrorFaces> const& mirrors) {
  if (mirrors.empty()) return {};
  Mirrors planes = commonest(mirrors);
  Vec3 const axis = common_axis(mirrors, planes);
  double faces = 0;
  for (MirrorFaces const& each : mirrors) faces += each.count;
  double const ends = count_where(mirrors, is_along, axis);
  double const sides = count_where(mirrors, is_across, axis);
  if (ends + sides < faces / 4) return {};  // the mirrors curve both ways

  // A facet of a curved mirror is not worth fitting.
  std::erase_if(planes, [&](MirrorFaces const& plane) {
    return !is_across(plane.normal, axis) || plane.count < (faces - ends) / 20;
  });
  bool const fits_axis = planes.empty() ? is_along(axis, {0, 0, 1})
                                        : ends < faces / 20 || has_images(quadrature, {{axis}});
  if (fits_axis && has_images(quadrature, planes)) return {};

  MirrorFit fit{true, axis,
                planes.empty() ? any_across(axis) : unit_across(axis, planes[0].normal)};
  if (planes.size() < 2 || has_images(fitted(quadrature, fit), planes)) return fit;
  fit.sectors = count_sectors(planes);
  if (fit.sectors == 0 && planes[0].count + planes[1].count >= sides / 2) {
    fit.sectors = count_sectors(std::span(planes).first(2));
    if (fit.sectors == 0) fit.sectors = most_sectors;
  }
  return fit;
}

Quadrature fitted(Quadrature const& quadrature, MirrorFit const& fit) {
  Quadrature result = fit.sectors > 0 ? with_sectors(quadrature, fit.sectors) : quadrature;
  Vec3 const y_axis = cross(fit.polar_axis, fit.x_axis);
  for (std::size_t i = 0; i < result.size(); i += 2) {
    auto const [x, y, z] = result[i].direction;
    result[i].direction = x * fit.x_axis + y * y_axis + z * fit.polar_axis;
    result[i + 1].direction = -result[i].direction;
  }
  return result;
}

}  // namespace fluence::radiation
