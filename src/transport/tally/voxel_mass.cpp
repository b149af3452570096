#include "transport/tally/voxel_mass.hpp"

#include <algorithm>
#include <array>

namespace fluence::transport {
namespace {

/// A place in a mesh, counted in voxels along each of its axes.
using Place = std::array<double, 3>;

/// Weighted samples of a density.
class MeanDensity {
 public:
  void add(double density, double weight) {
    if (weight_ == 0) first_ = density;
    varies_ = varies_ || density != first_;
    sum_ += density * weight;
    weight_ += weight;
  }

  bool varies() const { return varies_; }
  double value() const { return varies_ ? sum_ / weight_ : first_; }

 private:
  double first_ = 0;
  double sum_ = 0;
  double weight_ = 0;
  bool varies_ = false;
};

class VoxelDensities {
 public:
  VoxelDensities(Mesh const& mesh, EdgeTable edges, Detector const& detector,
                 Navigator const& navigator)
      : mesh_(mesh),
        edges_(edges),
        detector_(detector),
        navigator_(navigator),
        to_world_(mesh.frame.inverse()),
        densities_(static_cast<std::size_t>(mesh.size())) {}

  /// The mean density of each voxel. The lines are shared among the voxels that need them, so that
  /// the work is bounded unless there are very many such.
  std::vector<double> find() && {
    fill_uniform({},
                 {1.0 * mesh_.axes[0].bins, 1.0 * mesh_.axes[1].bins, 1.0 * mesh_.axes[2].bins});
    integrate_unsettled(1 << 17, 2, 1 << 12);
    integrate_unsettled(1 << 19, 32, 1 << 16);
    return std::move(densities_);
  }

 private:
  /// Settles the voxels from `low` to `high` if the safety at their middle shows that no surface
  /// cuts them, and else tries their halves.
  void fill_uniform(Place const& low, Place const& high) {
    Place middle{};
    Place sizes{};
    for (int i = 0; i < 3; ++i) {
      middle[i] = (low[i] + high[i]) / 2;
      double const centre = along(i, middle[i]);
      sizes[i] = 2 * max(centre - along(i, low[i]), along(i, high[i]) - centre);
    }
    if (mesh_.cylindrical) sizes[1] *= along(0, high[0]);  // the longest arc
    Vec3 const centre = point_at(middle);
    NavigationState const nav = navigator_.locate(centre);
    double const safety =
        nav.in_world() ? navigator_.safety(navigator_.localise(nav.path, {centre, {0, 0, 1}}))
                       : navigator_.solids().height(navigator_.world_solid, centre);
    if (2 * safety >= std::hypot(sizes[0], sizes[1], sizes[2])) {
      return fill(low, high, density_at(nav));
    }
    for (int i = 0; i < 3; ++i) sizes[i] = high[i] - low[i] > 1 ? sizes[i] : 0;
    auto const longest = std::ranges::max_element(sizes) - sizes.begin();
    if (sizes[longest] == 0) return unsettled_.push_back(index_of(low));
    Place first_end = high;
    Place second_start = low;
    first_end[longest] = second_start[longest] = std::floor(middle[longest]);
    fill_uniform(low, first_end);
    fill_uniform(second_start, high);
  }

  void fill(Place const& low, Place const& high, double density) {
    for (Place row = low; row[0] < high[0]; ++row[0]) {
      for (row[1] = low[1]; row[1] < high[1]; ++row[1]) {
        std::fill_n(densities_.begin() + index_of(row), std::lround(high[2] - low[2]), density);
      }
    }
  }

  /// Shares about `lines` among the unsettled voxels, and settles those that prove to be uniform.
  void integrate_unsettled(std::size_t lines, std::size_t fewest, std::size_t most) {
    if (unsettled_.empty()) return;
    std::size_t const pairs = clamp(lines / unsettled_.size(), fewest, most) / 2;
    std::erase_if(unsettled_, [&](std::uint32_t voxel) {
      MeanDensity mean;
      for (std::size_t pair = 0; pair < pairs; ++pair) add_pair(place_of(voxel), pair, pairs, mean);
      densities_[voxel] = mean.value();
      return !mean.varies();
    });
  }

  /// Each line runs obliquely, and comes back in at the opposite face whenever it leaves the voxel.
  /// It passes a whole number of times along each axis, so it weighs layers exactly, and meets
  /// a foil whichever way that lies. In a ring a straight line must keep to one azimuth, and its
  /// mirror image evens out the weight of the radius.
  void add_pair(Place const& corner, std::size_t pair, std::size_t pairs, MeanDensity& mean) const {
    constexpr std::array<Place, 4> passes{{{1, 1, 2}, {1, -2, 1}, {2, 1, 1}, {1, -1, 2}}};
    constexpr double golden = 0.6180339887498949;  // the starts form a Fibonacci lattice
    Place slope = passes.at(pair % passes.size());
    if (mesh_.cylindrical) slope[1] = 0;
    Place const start{std::fmod(0.3 + golden * pair, 1.0), (pair + 0.5) / pairs, 0};
    add_line(corner, start, slope, mean);
    add_line(corner, {1 - start[0], start[1], start[2]}, {-slope[0], slope[1], slope[2]}, mean);
  }

  void add_line(Place const& corner, Place const& start, Place const& slope,
                MeanDensity& mean) const {
    std::array<double, 8> cuts{0, 1};  // where it meets a face, as parts of its length
    std::size_t count = 2;
    for (int i = 0; i < 3; ++i) {
      double const first = slope[i] > 0 ? 1 - start[i] : start[i];
      for (int pass = 0; pass < std::fabs(slope[i]); ++pass) {
        cuts.at(count++) = (first + pass) / std::fabs(slope[i]);
      }
    }
    std::ranges::sort(cuts);
    for (std::size_t piece = 1; piece < cuts.size(); ++piece) {
      double const begin = cuts[piece - 1];
      double const end = cuts[piece];
      if (begin == end) continue;
      Place from{};
      Place to{};
      for (int i = 0; i < 3; ++i) {
        double const shift = corner[i] - std::floor(start[i] + slope[i] * (begin + end) / 2);
        from[i] = shift + start[i] + slope[i] * begin;
        to[i] = shift + start[i] + slope[i] * end;
      }
      add_piece(from, to, end - begin, mean);
    }
  }

  /// Slivers, which rounding leaves where a face lies on a surface, do not count.
  void add_piece(Place const& from, Place const& to, double weight, MeanDensity& mean) const {
    constexpr int most_crossings = 1'000'000;
    Vec3 const start = point_at(from);
    Vec3 const span = point_at(to) - start;
    double const length = norm(span);
    double const sliver = min(10 * push_at(start), 1e-3 * length / weight);
    if (length <= sliver) return;
    Ray ray{start, (1 / length) * span};
    NavigationState nav = navigator_.locate(start);
    double done = 0;
    for (int crossings = 0; done < length && crossings < most_crossings; ++crossings) {
      double const left = length - done;
      double const run =
          nav.in_world()
              ? navigator_.distance(navigator_.localise(nav.path, ray), left)
              : min(left, navigator_.solids().distance_in(navigator_.world_solid, ray, left));
      double const place = interpolate(from[0], to[0], (done + run / 2) / length);
      double const radius = mesh_.cylindrical ? along(0, place) : 1;
      if (run > sliver) mean.add(density_at(nav), weight * radius * run / length);
      if (run >= left) return;
      ray.origin = ray.at(run);
      nav = navigator_.cross(nav, ray.origin, ray.direction);
      done = dot(ray.origin - start, ray.direction);
    }
  }

  double density_at(NavigationState const& nav) const {
    if (!nav.in_world()) return 0;
    return detector_.materials[detector_.volumes[nav.volume].material.value()].density;
  }

  double along(int axis, double place) const { return mesh_.axes[axis].at(place, edges_); }

  Vec3 point_at(Place const& place) const {
    auto const [a, b, c] = Vec3{along(0, place[0]), along(1, place[1]), along(2, place[2])};
    return to_world_.point_in(mesh_.cylindrical ? Vec3{a * std::cos(b), a * std::sin(b), c}
                                                : Vec3{a, b, c});
  }

  std::uint32_t index_of(Place const& place) const {
    return mesh_.voxel_at(
        {static_cast<int>(place[0]), static_cast<int>(place[1]), static_cast<int>(place[2])});
  }

  Place place_of(std::uint32_t voxel) const {
    std::uint32_t const row = voxel / mesh_.axes[2].bins;
    std::uint32_t const plane = row / mesh_.axes[1].bins;
    return {1.0 * plane, 1.0 * (row % mesh_.axes[1].bins), 1.0 * (voxel % mesh_.axes[2].bins)};
  }

  Mesh const& mesh_;
  EdgeTable edges_;
  Detector const& detector_;
  Navigator const& navigator_;
  Transform to_world_;
  std::vector<double> densities_;
  std::vector<std::uint32_t> unsettled_;  ///< voxels that may hold more than one density
};

}  // namespace

std::vector<double> voxel_masses(Mesh const& mesh, EdgeTable edges, Detector const& detector,
                                 Navigator const& navigator) {
  std::vector<double> masses = VoxelDensities(mesh, edges, detector, navigator).find();
  for (std::uint32_t i = 0; i < masses.size(); ++i) masses[i] *= mesh.volume_of(i, edges);
  return masses;
}

}  // namespace fluence::transport
