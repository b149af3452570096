#include "transport/geometry/trace.hpp"

#include <stdexcept>

namespace fluence::transport {

std::vector<Segment> trace(Navigator const& navigator, Ray ray) {
  constexpr double sliver = 1 * units::nm;
  constexpr int most_slivers = 10000;

  std::vector<Segment> segments;
  NavigationState last;  // of the latest segment
  double carried = 0;    // the length of the pushes and slivers since then
  int slivers = 0;
  for (NavigationState nav = navigator.locate(ray.origin); nav.in_world();) {
    double const length = navigator.distance(navigator.localise(nav.path, ray), infinity);
    carried += length;
    if (length >= sliver) {
      if (!nav.is(last)) segments.push_back({nav.volume, 0});
      segments.back().length += carried;
      last = nav;
      carried = 0;
      slivers = 0;
    } else if (++slivers > most_slivers) {
      throw std::runtime_error("a ray is stuck on a surface");
    }
    Vec3 const surface = ray.at(length);
    ray.origin = surface;
    nav = navigator.cross(nav, ray.origin, ray.direction);
    carried += dot(ray.origin - surface, ray.direction);
  }
  return segments;
}

}  // namespace fluence::transport
