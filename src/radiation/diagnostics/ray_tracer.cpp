#include "radiation/diagnostics/ray_tracer.hpp"

#include <algorithm>
#include <numeric>

#include "radiation/diagnostics/ray_segments.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

/// A *stretch* is a part of a ray that stays in one rank's zones. It is a row of numbers: its
/// pixel, its depth, and for each group the share of the light that passes and the intensity that
/// it adds.
constexpr std::size_t stretch_header = 2;

class StretchBuilder {
 public:
  StretchBuilder(Emitters const& emitters, Model const& model)
      : emitters_(emitters), model_(model), groups_(model.problem.groups()) {}

  std::vector<double> build(std::vector<RaySegment> const& segments) && {
    for (std::size_t i = 0; i < segments.size(); ++i) {
      RaySegment const& segment = segments[i];
      if (i == 0 || !follows(segments[i - 1], segment)) begin(segment);
      auto const wall = emitters_.walls.find(face_at(segment, segment.entry));
      for (std::size_t g = 0; g < groups_; ++g) {
        if (wall != emitters_.walls.end()) append(g, 0, wall->second[g]);
        cross(segment, g);
      }
    }
    return std::move(stretches_);
  }

 private:
  FaceId face_at(RaySegment const& segment, Crossing const& crossing) const {
    return face_id(model_.domain.mesh_zones[segment.zone], crossing.face);
  }

  std::uint32_t zone_beyond(RaySegment const& segment) const {
    return model_.problem.mesh.zones[model_.domain.mesh_zones[segment.zone]]
        .neighbours[segment.exit.face];
  }

  bool follows(RaySegment const& before, RaySegment const& segment) const {
    return before.pixel == segment.pixel &&
           zone_beyond(before) == model_.domain.mesh_zones[segment.zone];
  }

  void begin(RaySegment const& segment) {
    stretches_.insert(stretches_.end(),
                      {1.0 * segment.pixel, (segment.entry.depth + segment.exit.depth) / 2});
    for (std::size_t g = 0; g < groups_; ++g) stretches_.insert(stretches_.end(), {1, 0});
  }

  void append(std::size_t group, double passed, double added) {
    double* const own = &stretches_[stretches_.size() - 2 * (groups_ - group)];
    own[0] *= passed;
    own[1] = own[1] * passed + added;
  }

  double source_at(RaySegment const& segment, Crossing const& crossing, std::size_t group) const {
    std::size_t const first = model_.domain.zones[segment.zone].first_corner;
    double source = 0;
    FaceCorners const& face = face_corners(
        model_.problem.mesh.zones[model_.domain.mesh_zones[segment.zone]].shape, crossing.face);
    for (int i = 0; i < face.count; ++i) {
      source += crossing.weights[i] * emitters_.source[(first + face.corners[i]) * groups_ + group];
    }
    return source;
  }

  /// The source is linear along a segment. A wall at its end lets out what it does not reflect.
  void cross(RaySegment const& segment, std::size_t group) {
    double const length = segment.exit.depth - segment.entry.depth;
    double const depth = length * emitters_.opacity[segment.zone * groups_ + group];
    double const escaping = depth > 0 ? -std::expm1(-depth) / depth : 1;
    double const from_exit = depth > 1e-5 ? (1 - escaping) / depth : 0.5 - depth / 6;
    append(group, std::exp(-depth),
           length * ((escaping - from_exit) * source_at(segment, segment.entry, group) +
                     from_exit * source_at(segment, segment.exit, group)));
    if (zone_beyond(segment) != no_zone) return;
    Problem const& problem = model_.problem;
    append(group,
           1 - problem.boundaries[problem.face_boundary[face_at(segment, segment.exit)]].albedo, 0);
  }

  Emitters const& emitters_;
  Model const& model_;
  std::size_t groups_;
  std::vector<double> stretches_;
};

/// Joins all ranks' stretches of some pixels.
void add_stretches(std::vector<double> const& stretches, Detector const& detector,
                   Problem const& problem, DetectorView& view) {
  std::size_t const width = stretch_header + std::size_t{2} * problem.groups();
  std::vector<double const*> order;
  for (std::size_t i = 0; i < stretches.size(); i += width) order.push_back(&stretches[i]);
  std::ranges::sort(order, {}, [](double const* stretch) {
    return std::pair{stretch[0], stretch[1]};
  });
  for (std::size_t g = 0; g < problem.groups(); ++g) {
    double intensity = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
      double const* const own = order[i] + stretch_header + 2 * g;
      intensity = intensity * own[0] + own[1];
      if (i + 1 < order.size() && order[i + 1][0] == order[i][0]) continue;
      if (detector.sees(problem.bounds, g))
        view.image[static_cast<std::size_t>(order[i][0])] += intensity;
      view.spectrum[g] +=
          detector.columns.width * detector.rows.width * std::exchange(intensity, 0);
    }
  }
}

}  // namespace

DetectorView trace_rays(Detector const& detector, Emitters const& emitters, Model const& model,
                        parallel::World const& world) {
  DetectorView view;
  if (world.is_root()) {
    view.image.resize(std::size_t{detector.rows.count} * detector.columns.count);
    view.spectrum.resize(model.problem.groups());
  }
  // A few rows at a time, since a ray may cross many zones.
  std::uint32_t const rows = max(4096 / detector.columns.count, 1U);
  for (std::uint32_t row = 0; row < detector.rows.count; row += rows) {
    std::vector<double> const own =
        StretchBuilder(emitters, model)
            .build(find_segments(detector, model, row, min(row + rows, detector.rows.count)));
    std::vector<double> const all = world.gather_to_root(own);
    if (world.is_root()) add_stretches(all, detector, model.problem, view);
  }
  return view;
}

}  // namespace fluence::radiation
