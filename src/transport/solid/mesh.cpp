#include "transport/solid/mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include "transport/solid/bvh.hpp"
#include "transport/solid/mesh_repair.hpp"

namespace fluence::transport {
namespace {

/// What is left of some facets or edges when those that go opposite ways have cancelled. A facet
/// starts at its lowest vertex, so either is reversed by swapping its last two.
template <std::size_t N>
std::vector<Simplex<N>> without_opposites(std::vector<Simplex<N>> simplices) {
  auto const reversed = [](Simplex<N> simplex) {
    std::swap(simplex[N - 2], simplex[N - 1]);
    return simplex;
  };
  std::ranges::sort(simplices);
  std::vector<Simplex<N>> opposites(simplices.size());
  std::ranges::transform(simplices, opposites.begin(), reversed);
  std::ranges::sort(opposites);
  std::vector<Simplex<N>> left;
  std::ranges::set_difference(simplices, opposites, std::back_inserter(left));
  return left;
}

/// The vertices of a mesh's open edges, to be searched by place.
class LooseVertices {
 public:
  LooseVertices(std::vector<Vec3> const& vertices, std::vector<Simplex<2>> const& open,
                double tolerance)
      : vertices_(vertices), tolerance_(tolerance) {
    for (Simplex<2> const& edge : open) numbers_.push_back(edge[0]);
    numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());
    Vec3 const margin{tolerance, tolerance, tolerance};
    std::vector<Extent> boxes;
    boxes.reserve(numbers_.size());
    for (std::uint32_t const v : numbers_)
      boxes.push_back({vertices[v] - margin, vertices[v] + margin});
    nodes_ = build_bvh(boxes);
  }

  /// In increasing order.
  std::vector<std::uint32_t> const& numbers() const { return numbers_; }

  /// The lowest-numbered loose vertex within the tolerance of `vertex`.
  std::uint32_t first_at(std::uint32_t vertex) const {
    Vec3 const p = vertices_[vertex];
    return std::ranges::min(find([&](Extent const& box) { return box.contains(p); }));
  }

  /// The loose vertices that lie on an edge, between its ends, in order.
  std::vector<std::uint32_t> along(Simplex<2> edge) const {
    Vec3 const from = vertices_[edge[0]];
    Vec3 const to = vertices_[edge[1]];
    Vec3 const inverse = reciprocals(to - from);
    std::vector found = find([&](Extent const& box) {
      return (box.chord(from, inverse) & Chord{0, 1}).lies_ahead();
    });
    auto const progress = [&](std::uint32_t v) { return dot(vertices_[v] - from, to - from); };
    std::erase_if(found, [&](std::uint32_t v) {
      return progress(v) <= 0 || progress(v) >= progress(edge[1]) ||
             distance_to_segment_squared(vertices_[v], from, to) > square(tolerance_);
    });
    std::ranges::sort(found, {}, progress);
    return found;
  }

 private:
  template <class Wanted>
  std::vector<std::uint32_t> find(Wanted const& wanted) const {
    std::vector<std::uint32_t> found;
    traverse(InPlace{}(nodes_), {}, wanted, [&](std::uint32_t item) {
      found.push_back(numbers_[item]);
      return false;
    });
    return found;
  }

  std::vector<Vec3> const& vertices_;
  double tolerance_;
  std::vector<std::uint32_t> numbers_;
  std::vector<BvhNode> nodes_;
};

class IndexedMesh {
 public:
  explicit IndexedMesh(std::vector<Triangle> const& triangles) : facets_(triangles.size()) {
    std::vector<std::pair<std::array<double, 3>, std::size_t>> corners;
    corners.reserve(3 * triangles.size());
    for (auto const& [a, b, c] : triangles) {
      for (Vec3 const p : {a, b, c}) corners.push_back({{p.x, p.y, p.z}, corners.size()});
    }
    std::ranges::sort(corners);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      auto const& [p, corner] = corners[i];
      if (i == 0 || p != corners[i - 1].first) vertices_.push_back({p[0], p[1], p[2]});
      facets_[corner / 3][corner % 3] = vertices_.size() - 1;
    }
    tidy();
  }

  bool is_closed() const { return open_.empty(); }

  void drop_repeated_facets() {
    facets_.erase(std::unique(facets_.begin(), facets_.end()), facets_.end());
    tidy();
  }

  /// Joins loose vertices that are within a tolerance of each other.
  void weld(double tolerance) {
    LooseVertices const loose(vertices_, open_, tolerance);
    std::vector<std::uint32_t> joined(vertices_.size());
    std::iota(joined.begin(), joined.end(), 0);
    for (std::uint32_t const v : loose.numbers()) joined[v] = joined[loose.first_at(v)];
    for (Simplex<3>& facet : facets_) {
      for (std::uint32_t& v : facet) v = joined[v];
    }
    tidy();
  }

  /// Closes T-junctions, with sliver facets between each open edge and the loose vertices on it.
  void close_t_junctions(double tolerance) {
    LooseVertices const loose(vertices_, open_, tolerance);
    for (Simplex<2> const& edge : open_) {
      std::uint32_t previous = edge[0];
      for (std::uint32_t const v : loose.along(edge)) {
        facets_.push_back({previous, v, edge[1]});
        previous = v;
      }
    }
    tidy();
  }

  /// This and `patch` return a description of their repairs, for a warning.
  std::string turn_facets() {
    std::size_t const turned = turn_stray_facets(facets_, vertices_);
    if (turned == 0) return {};
    tidy();
    return fmt::format("{} of its triangles faced the wrong way and {} turned", turned,
                       turned == 1 ? "was" : "were");
  }

  std::string patch() {
    constexpr double most_doubt = 0.05;  // of the volume
    std::string const edge = describe_open_edge();
    Patches const patches = patch_holes(open_, vertices_);
    facets_.insert(facets_.end(), patches.facets.begin(), patches.facets.end());
    tidy();
    if (!(patches.doubt < most_doubt * volume())) {
      throw std::invalid_argument(fmt::format(
          "its surface is not closed, as at {}, and too much is missing to tell its shape", edge));
    }
    if (patches.holes == 1) return fmt::format("a hole in its surface was patched, at {}", edge);
    return fmt::format("{} holes in its surface were patched, one at {}", patches.holes, edge);
  }

  std::vector<Triangle> triangles() const {
    std::vector<Triangle> all;
    all.reserve(facets_.size());
    for (Simplex<3> const& facet : facets_) all.push_back(triangle_of(facet, vertices_));
    return all;
  }

 private:
  std::string describe_open_edge() const {
    Vec3 const a = vertices_[open_[0][0]];
    Vec3 const b = vertices_[open_[0][1]];
    return fmt::format("the edge from ({:g}, {:g}, {:g}) to ({:g}, {:g}, {:g}) cm", a.x, a.y, a.z,
                       b.x, b.y, b.z);
  }

  double volume() const {
    double sum = 0;
    for (Triangle const& facet : triangles()) sum += dot(facet.a - vertices_[0], facet.area());
    return std::fabs(sum) / 6;
  }

  /// Drops facets that have collapsed or lie back to back, and finds the open edges.
  void tidy() {
    std::erase_if(facets_,
                  [](Simplex<3> const& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; });
    for (Simplex<3>& facet : facets_) {
      std::rotate(facet.begin(), std::ranges::min_element(facet), facet.end());
    }
    facets_ = without_opposites(std::move(facets_));
    std::vector<Simplex<2>> edges;
    edges.reserve(3 * facets_.size());
    for (auto const& [a, b, c] : facets_) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
    open_ = without_opposites(std::move(edges));
  }

  std::vector<Vec3> vertices_;
  std::vector<Simplex<3>> facets_;  ///< sorted
  std::vector<Simplex<2>> open_;    ///< sorted
};

}  // namespace

ClosedMesh close_mesh(std::vector<Triangle> const& facets) {
  IndexedMesh mesh(facets);
  double reach = 0;
  for (auto const& [a, b, c] : facets) reach = std::max({reach, norm(a), norm(b), norm(c)});
  // Tolerances from the rounding of doubles to that of six digits. The smallest that closes the
  // mesh does least harm to its details.
  for (double const precision : {1e-13, 1e-10, 2e-7, 2e-5}) {
    if (!mesh.is_closed()) mesh.weld(precision * reach);
    if (!mesh.is_closed()) mesh.drop_repeated_facets();
    if (!mesh.is_closed()) mesh.close_t_junctions(precision * reach);
  }
  std::string guesses;
  if (!mesh.is_closed()) guesses = mesh.turn_facets();
  if (!mesh.is_closed()) guesses += (guesses.empty() ? "" : ", and ") + mesh.patch();
  return {mesh.triangles(), guesses};
}

}  // namespace fluence::transport
