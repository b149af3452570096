#include "radiation/domain/vertices.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/threads.hpp"

namespace fluence::radiation {
namespace {

/// Of a corner's outer faces, squared.
double largest_face(Span<Side const> sides) {
  double largest = 0;
  for (Side const& side : sides) largest = max(largest, dot(side.outer, side.outer));
  return largest;
}

/// Whether a face holds together two corners with these largest faces.
bool joins(Side const& side, double largest, double largest_beyond) {
  constexpr double most_stretch = 3.5;
  return square(most_stretch) * dot(side.outer, side.outer) >= min(largest, largest_beyond);
}

class VertexFinder {
 public:
  VertexFinder(Mesh const& mesh, DomainView const& domain,
               std::vector<std::uint32_t> const& mesh_zones)
      : mesh_(mesh), domain_(domain), mesh_zones_(mesh_zones) {}

  Vertices find(Share const& share, std::vector<GhostCorner> const& ghosts) {
    join_corners();
    for (std::uint32_t b = 0; b < domain_.shared_count; ++b) {
      Border const border = domain_.borders[b];
      vertices_.at_borders.push_back(vertices_.of_corner[border.corner]);
      vertices_.is_joined.push_back(joins(domain_.sides[border.side],
                                          largest_face(domain_.sides_of(border.corner)),
                                          ghosts[b].largest_face));
      vertices_.ghost_volumes.push_back(ghosts[b].volume);
    }
    find_edges();
    find_peers(share);
    return std::move(vertices_);
  }

 private:
  Zone const& zone_of(std::uint32_t c) const {
    return mesh_.zones[mesh_zones_[domain_.corners[c].zone]];
  }

  std::uint32_t node_of(std::uint32_t c) const {
    return zone_of(c).nodes[c - domain_.zones[domain_.corners[c].zone].first_corner];
  }

  /// By union and find, in which a set's root is its first corner.
  void join_corners() {
    std::vector<std::uint32_t>& parents = vertices_.of_corner;
    parents.resize(domain_.corner_count);
    std::iota(parents.begin(), parents.end(), 0);
    auto const root = [&](std::uint32_t c) {
      while (parents[c] != c) c = parents[c] = parents[parents[c]];
      return c;
    };
    std::vector<double> largest(domain_.corner_count);
    for (std::uint32_t c = 0; c < domain_.corner_count; ++c) {
      largest[c] = largest_face(domain_.sides_of(c));
      for (Side const& side : domain_.sides_of(c)) {
        if (side.across >= c || !joins(side, largest[c], largest[side.across])) continue;
        std::uint32_t const a = root(c);
        std::uint32_t const b = root(side.across);
        parents[max(a, b)] = min(a, b);
      }
    }
    for (std::uint32_t c = 0; c < domain_.corner_count; ++c) {
      if (parents[c] == c) vertices_.positions.push_back(mesh_.nodes[node_of(c)]);
      parents[c] = parents[c] == c ? vertices_.count++ : parents[parents[c]];
    }
  }

  void add_ends(std::uint32_t c, std::vector<std::uint32_t>& ends) const {
    std::vector<std::uint32_t> const& of_corner = vertices_.of_corner;
    for (Side const& side : domain_.sides_of(c)) {
      if (dot(side.inner, side.inner) > 0) ends.push_back(of_corner[side.mate]);
      if (side.across < domain_.corner_count) {
        if (of_corner[side.across] != of_corner[c]) ends.push_back(of_corner[side.across]);
      } else if (std::uint32_t const border = side.across - domain_.corner_count;
                 border < domain_.shared_count && vertices_.is_joined[border] == 0) {
        ends.push_back(vertices_.count + border);
      }
    }
  }

  void find_edges() {
    std::vector<std::uint32_t> first(vertices_.count + 2);
    for (std::uint32_t const vertex : vertices_.of_corner) ++first[vertex + 2];
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<std::uint32_t> corners(domain_.corner_count);
    for (std::uint32_t c = 0; c < domain_.corner_count; ++c) {
      corners[first[vertices_.of_corner[c] + 1]++] = c;
    }
    constexpr std::size_t run = 1024;  // of vertices, for a thread
    std::vector<std::vector<std::uint32_t>> runs((vertices_.count + run - 1) / run);
    std::vector<std::uint32_t>& first_edge = vertices_.first_edge;
    first_edge.assign(vertices_.count + 1, 0);
    on_host_threads(runs.size(), [&](std::size_t r) {
      std::vector<std::uint32_t> ends;
      for (std::size_t v = r * run; v < min<std::size_t>((r + 1) * run, vertices_.count); ++v) {
        ends.clear();
        for (std::uint32_t i = first[v]; i < first[v + 1]; ++i) add_ends(corners[i], ends);
        std::sort(ends.begin(), ends.end());
        ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
        first_edge[v + 1] = ends.size();
        runs[r].insert(runs[r].end(), ends.begin(), ends.end());
      }
    });
    std::partial_sum(first_edge.begin(), first_edge.end(), first_edge.begin());
    vertices_.ends.reserve(first_edge.back());
    for (auto const& ends : runs)
      vertices_.ends.insert(vertices_.ends.end(), ends.begin(), ends.end());
  }

  void find_peers(Share const& share) {
    std::vector<bool> is_used(mesh_.nodes.size());
    for (std::uint32_t c = 0; c < domain_.corner_count; ++c) is_used[node_of(c)] = true;
    std::set<int> peers;
    for (std::size_t z = 0; z < mesh_.zones.size(); ++z) {
      for (int c = 0; c < corner_count(mesh_.zones[z].shape) && !share.owns(z); ++c) {
        if (is_used[mesh_.zones[z].nodes[c]]) peers.insert(share.owners[z]);
      }
    }
    vertices_.peers.assign(peers.begin(), peers.end());
  }

  Mesh const& mesh_;
  DomainView domain_;
  std::vector<std::uint32_t> const& mesh_zones_;
  Vertices vertices_;
};

}  // namespace

Vertices find_vertices(Mesh const& mesh, Share const& share, DomainView const& domain,
                       std::vector<std::uint32_t> const& mesh_zones,
                       std::vector<GhostCorner> const& ghosts) {
  return VertexFinder(mesh, domain, mesh_zones).find(share, ghosts);
}

}  // namespace fluence::radiation
