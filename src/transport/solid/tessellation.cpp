#include "transport/solid/tessellation.hpp"

#include <algorithm>

#include "transport/solid/faceted.hpp"
#include "transport/solid/mesh.hpp"
#include "transport/solid/packer.hpp"

namespace fluence::transport {
namespace {

/// Whether no corner is more than a track's push from the plane of the largest facet.
bool is_flat(std::vector<Triangle> const& facets) {
  if (facets.empty()) return true;
  Triangle const largest =
      std::ranges::max(facets, {}, [](Triangle const& facet) { return norm(facet.area()); });
  auto const in_plane = [&](Vec3 p) {
    return std::fabs(dot(p - largest.a, unit(largest.area()))) < push_at(p);
  };
  return largest.is_sliver() || std::ranges::all_of(facets, [&](Triangle const& facet) {
           return in_plane(facet.a) && in_plane(facet.b) && in_plane(facet.c);
         });
}

}  // namespace

Solid make_tessellation(std::vector<Triangle> facets,
                        std::function<void(std::string const&)> const& warn) {
  require(!facets.empty(), "it has no facets");
  for (auto const& [a, b, c] : facets) require_moderate(norm(a) + norm(b) + norm(c));
  ClosedMesh closed = close_mesh(facets);
  facets = std::move(closed.facets);
  require(!is_flat(facets), "it is flat");
  if (warn && !closed.guesses.empty()) warn(closed.guesses);
  if (std::optional const convex = make_if_convex(facets)) return *convex;

  Extent extent = Extent::none();
  std::vector<Extent> boxes;
  boxes.reserve(facets.size());
  for (Triangle const& facet : facets) {
    extent.include(facet.extent());
    boxes.push_back(facet.extent().padded());
  }
  Packer<Tessellation> tessellation;
  tessellation.attach(&Tessellation::facets, facets);
  tessellation.attach(&Tessellation::nodes, build_bvh(boxes));
  return std::move(tessellation).finish(extent);
}

Solid make_tetrahedron(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  return make_tessellation({{a, c, b}, {a, b, d}, {b, c, d}, {c, a, d}});
}

}  // namespace fluence::transport
