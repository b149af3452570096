#include <algorithm>

#include "radiation/sweep/cell/closure.hpp"
#include "radiation/sweep/schedule/schedule.hpp"
#include "radiation/time/step_controller.hpp"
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

namespace {

/// Plays a sweep with names in place of fluxes: each side writes its corner's into the front.
class Rehearsal {
 public:
  std::size_t inflows = 0;
  std::size_t wrong = 0;
  std::size_t cut = 0;

  Rehearsal(Domain const& domain, Schedule const& schedule)
      : mesh_(domain.view(InPlace{})), schedule_(schedule) {}

  void sweep(std::uint32_t angle, Vec3 direction) {
    PairLevels const& route = schedule_.pairs[angle / 2];
    front_.assign(std::size_t{FaceNode::per_face} * schedule_.most.slots, no_zone);
    for (std::uint32_t turn = 0; turn < route.levels.size(); ++turn) {
      Level const level = route.levels[route.turn(angle, turn)];
      // The visits of a level run in any order.
      for (std::uint32_t i = 0; i < level.visits; ++i) {
        std::size_t const place = level.first_visit + (angle % 4 < 2 ? i : level.visits - 1 - i);
        Visit const& visit = schedule_.visits[std::size_t{angle / 2} * mesh_.zone_count + place];
        play(visit, angle / 2, direction, false);
        play(visit, angle / 2, direction, true);
      }
    }
  }

 private:
  void play(Visit const& visit, std::uint32_t pair, Vec3 direction, bool writes) {
    for (auto c = visit.first_corner; c < mesh_.zones[visit.zone + 1].first_corner; ++c) {
      for (auto s = mesh_.corners[c].first_side; s < mesh_.corners[c + 1].first_side; ++s) {
        double const flow = flow_through(direction, mesh_.sides[s].outer);
        if (flow == 0 || (flow > 0) != writes) continue;
        FaceNode const face_node = mesh_.face_nodes[s];
        std::uint32_t& name =
            front_.at(FaceNode::per_face * visit.slot(face_node.face()) + face_node.node());
        bool const is_cut = schedule_.view(InPlace{}).find_cut(pair, s) != no_cut;
        if (writes || is_cut || !mesh_.is_interior(mesh_.sides[s])) {
          cut += is_cut && !writes ? 1 : 0;
          name = writes ? c : no_zone;
        } else {
          ++inflows;
          wrong += name != mesh_.sides[s].across ? 1 : 0;
        }
      }
    }
  }

  DomainView mesh_;
  Schedule const& schedule_;
  std::vector<std::uint32_t> front_;
};

}  // namespace

TEST_CASE("Every inflow is in the front when its zone is swept, or comes through a cut") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  Problem problem;
  std::tie(problem.mesh, problem.share) =
      take_share(StoredMesh(distorted_cube(5, shape, {.jitter = 0.15, .twist = 2.5, .tilt = 0.1})));
  problem.quadrature = product_quadrature(4, 1);
  problem.zone_material.resize(problem.mesh.zones.size());
  problem.boundaries.resize(1);
  problem.face_boundary.resize(most_faces * problem.mesh.zones.size());
  Domain const domain(problem, parallel::World::alone());
  Schedule const schedule(problem, domain, parallel::World::alone());

  Rehearsal rehearsal(domain, schedule);
  for (std::uint32_t angle = 0; angle < problem.quadrature.size(); ++angle) {
    rehearsal.sweep(angle, problem.quadrature[angle].direction);
  }
  auto const interior = domain.sides.size() - domain.borders.size();
  CHECK(rehearsal.inflows + rehearsal.cut == interior * problem.quadrature.size() / 2);
  CHECK(rehearsal.wrong == 0);
  CHECK(rehearsal.cut > 0);
  CHECK(rehearsal.cut == schedule.cuts.size());
  CHECK(rehearsal.cut < domain.sides.size() * problem.quadrature.size() / 10);
  for (std::uint32_t i = 0; i < schedule.cuts.size(); ++i) {
    CHECK(schedule.cuts.at(schedule.cuts[i].partner).partner == i);
  }
}

namespace {

TimeControl euler_steps(double end, double step) {
  return {.end = end, .step = step, .max_step = step, .method = TimeMethod::euler};
}

std::vector<double> ends_of(StepController controller, double change = 0) {
  std::vector<double> ends;
  for (; !controller.has_ended(); controller.advance(change)) ends.push_back(controller.next());
  return ends;
}

}  // namespace

TEST_CASE("Fixed steps keep to their multiples, and leave no sliver") {
  CHECK(ends_of({euler_steps(0.7, 0.1), {}}).size() == 7);
  CHECK(ends_of({euler_steps(100, 0.001), {}}).size() == 100000);
  CHECK(ends_of({euler_steps(0.4, 0.1), {0, 0.3, 0.4}}).size() == 4);
  CHECK(ends_of({euler_steps(2.5, 1), {0.25}}) == std::vector{0.25, 1.0, 2.0, 2.5});
  CHECK(ends_of({euler_steps(1e-9, 1), {}}) == std::vector{1e-9});

  StepController controller(euler_steps(3, 1), {});
  controller.halve();
  controller.halve();
  CHECK(ends_of(controller) == std::vector{0.25, 0.75, 1.0, 2.0, 3.0});
}

TEST_CASE("Adaptive steps follow the change, within their limits") {
  TimeControl const control{.end = 8,
                            .step = 1,
                            .adapts = true,
                            .max_step = 2,
                            .max_change = 0.1,
                            .method = TimeMethod::euler};
  CHECK(ends_of({control, {}}) == std::vector{1.0, 2.5, 4.5, 6.5, 8.0});
  CHECK(ends_of({control, {}}, 0.1).size() == 8);
  StepController controller(control, {});
  controller.advance(0.2);
  CHECK(controller.next() == 1.5);
}

}  // namespace fluence::test
