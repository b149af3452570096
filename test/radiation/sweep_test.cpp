#include <algorithm>

#include "radiation/clock.hpp"
#include "radiation/sweep/closure.hpp"
#include "radiation/sweep/schedule.hpp"
#include "support/catch.hpp"
#include "support/meshes.hpp"

namespace fluence::test {

using namespace radiation;

TEST_CASE("The closure gives the published fluxes in a slab zone") {
  // Each half is one mean free path thick, with no source and a unit inflow.
  double const excess = excess_flow(1, 1.0, -1.0, 0.0);
  double const first = (1 - excess) / 2;
  CHECK_THAT(first, WithinAbs(0.677679, 1e-6));
  CHECK_THAT((first + excess) / 2, WithinAbs(0.161160, 1e-6));

  // In a void the first corner keeps its inflow, and all of its source goes on through the face.
  CHECK_THAT(excess_flow(0.3, 0.0, 10.0, 0.0), WithinRel(10, 1e-14));
}

TEST_CASE("Every inflow comes from a zone that has been swept, or through a cut") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  Problem problem;
  problem.mesh = distorted_cube(5, shape, {.jitter = 0.15, .twist = 2.5, .tilt = 0.1});
  problem.quadrature = product_quadrature(4, 1);
  problem.zone_material.resize(problem.mesh.zones.size());
  problem.boundaries.resize(1);
  problem.face_boundary.resize(most_faces * problem.mesh.zones.size());
  Domain const domain(problem, std::vector<int>(problem.mesh.zones.size()), 0);
  Schedule const schedule(domain, problem.quadrature);
  DomainView const mesh = domain.view(InPlace{});
  ScheduleView const view = schedule.view(InPlace{});

  std::size_t early = 0;
  std::size_t cut = 0;
  for (std::uint32_t angle = 0; angle < problem.quadrature.size(); ++angle) {
    std::vector<std::uint32_t> level_of(mesh.zone_count, no_zone);
    for (std::uint32_t level = 0; level < view.levels(angle); ++level) {
      auto const [first, count] = view.level(angle, level);
      for (std::uint32_t i = first; i < first + count; ++i) {
        level_of[view.visits[angle / 2 * mesh.zone_count + i].zone] = level;
      }
    }
    REQUIRE(std::count(level_of.begin(), level_of.end(), no_zone) == 0);
    for (std::uint32_t c = 0; c < mesh.corner_count; ++c) {
      for (Side const& side : mesh.sides_of(c)) {
        if (!mesh.is_interior(side) || dot(problem.quadrature[angle].direction, side.outer) >= 0)
          continue;
        if (view.find_cut(angle / 2, &side - mesh.sides.data) != ScheduleView::uncut) {
          ++cut;
        } else if (level_of[mesh.corners[side.across].zone] >= level_of[mesh.corners[c].zone]) {
          ++early;
        }
      }
    }
  }
  CHECK(early == 0);
  CHECK(cut > 0);
  CHECK(cut == schedule.cuts.size());
  CHECK(cut < mesh.sides.size * problem.quadrature.size() / 10);
}

namespace {

std::vector<double> ends_of(Clock clock, double change = 0) {
  std::vector<double> ends;
  for (; !clock.has_ended(); clock.advance(change)) ends.push_back(clock.next());
  return ends;
}

}  // namespace

TEST_CASE("Fixed steps keep to their multiples, and leave no sliver") {
  CHECK(ends_of({{.end = 0.7, .step = 0.1}, {}}).size() == 7);
  CHECK(ends_of({{.end = 100, .step = 0.001}, {}}).size() == 100000);
  CHECK(ends_of({{.end = 0.4, .step = 0.1}, {0, 0.3, 0.4}}).size() == 4);
  CHECK(ends_of({{.end = 2.5, .step = 1}, {0.25}}) == std::vector{0.25, 1.0, 2.0, 2.5});
  CHECK(ends_of({{.end = 1e-9, .step = 1}, {}}) == std::vector{1e-9});

  Clock clock({.end = 3, .step = 1}, {});
  clock.halve();
  clock.halve();
  CHECK(ends_of(clock) == std::vector{0.25, 0.75, 1.0, 2.0, 3.0});
}

TEST_CASE("Adaptive steps follow the change, within their limits") {
  TimeControl const control{.end = 8, .step = 1, .adapts = true, .max_step = 2, .max_change = 0.1};
  CHECK(ends_of({control, {}}) == std::vector{1.0, 2.5, 4.5, 6.5, 8.0});
  CHECK(ends_of({control, {}}, 0.1).size() == 8);
  Clock clock(control, {});
  clock.advance(0.2);
  CHECK(clock.next() == 1.5);
}

}  // namespace fluence::test
