#include "transport/solid/convex.hpp"

#include <algorithm>

#include "transport/solid/faceted.hpp"
#include "transport/solid/packer.hpp"

namespace fluence::transport {
namespace {

/// The plane of a triangle, facing out, if the whole surface is on one side of it.
std::optional<Convex::Face> supporting_face(Triangle const& triangle,
                                            std::vector<Triangle> const& surface,
                                            double tolerance) {
  Vec3 const normal = unit(triangle.area());
  Convex::Face const face{normal, dot(normal, triangle.a)};
  bool above = false;
  bool below = false;
  for (auto const& [a, b, c] : surface) {
    auto const [least, most] = std::minmax({face.height(a), face.height(b), face.height(c)});
    above = above || most > tolerance;
    below = below || least < -tolerance;
  }
  if (above == below) return std::nullopt;
  return below ? face : Convex::Face{-normal, -face.offset};
}

}  // namespace

std::optional<Solid> make_if_convex(std::vector<Triangle> const& surface) {
  if (surface.size() > Convex::most_triangles) return std::nullopt;
  Extent extent = Extent::none();
  for (Triangle const& triangle : surface) extent.include(triangle.extent());
  double const tolerance = 0.1 * max(push_at(extent.low), push_at(extent.high));

  std::vector<Convex::Face> faces;
  for (Triangle const& triangle : surface) {
    auto const holds_it = [&](Convex::Face const& face) {
      return std::min({face.height(triangle.a), face.height(triangle.b), face.height(triangle.c)}) >
             -tolerance;
    };
    if (triangle.is_sliver() || std::ranges::any_of(faces, holds_it)) continue;
    std::optional const face = supporting_face(triangle, surface, tolerance);
    if (!face) return std::nullopt;
    faces.push_back(*face);
  }
  if (faces.size() < 4 || faces.size() > Convex::most_faces) return std::nullopt;
  Packer<Convex> convex;
  convex.attach(&Convex::faces, faces);
  return std::move(convex).finish(extent);
}

}  // namespace fluence::transport
