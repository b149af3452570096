#include "transport/solid/boolean.hpp"

#include "simple_specimens.hpp"

namespace fluence::test {
namespace {

/// A random motion, which now and then also reflects or stretches.
Transform random_transform(Rng& rng) {
  Vec3 const z = sample_isotropic(rng);
  Transform const motion{between(rng, 0, 0.4) * sample_isotropic(rng), from_frame_of(z, {1, 0, 0}),
                         from_frame_of(z, {0, 1, 0}), z};
  if (rng.uniform() < 0.7) return motion;
  return motion.then(Transform::scaling({either(rng, -1, 0.3, 1.2), 1, either(rng, 1, 0.3, 1.2)}));
}

Specimen random_tree(Rng& rng, int depth) {
  if (depth == 0 || rng.uniform() < 0.15) {
    return std::array{random_box, random_trd, random_cone, random_sphere}[rng.bits() % 4](rng);
  }
  Specimen const a = random_tree(rng, depth - 1);
  Specimen const b = random_tree(rng, depth - 1);
  Operand const first{a.solid, random_transform(rng)};
  Operand const second{b.solid, random_transform(rng)};
  auto const in_a = [=](Vec3 p) { return a.contains(first.transform.point_in(p)); };
  auto const in_b = [=](Vec3 p) { return b.contains(second.transform.point_in(p)); };
  switch (rng.bits() % 5) {
    case 0:
      return {make_intersection({first, second}), [=](Vec3 p) { return in_a(p) && in_b(p); }};
    case 1:
      return {make_subtraction(first, second), [=](Vec3 p) { return in_a(p) && !in_b(p); }};
    case 2:
      return {make_transformed(a.solid, first.transform), in_a};
    default:
      return {make_union({first, second}), [=](Vec3 p) { return in_a(p) || in_b(p); }};
  }
}

}  // namespace

TEST_CASE("Nested, reflected and stretched Booleans agree with their definitions") {
  int const depth = GENERATE(1, 2, 5);
  check_properties([&](Rng& rng) { return random_tree(rng, depth); }, 100);
}

TEST_CASE("Faces that coincide leave no skin and no seam") {
  Solid const cube = make_box({0.1, 0.1, 0.1});
  Solid const bar =
      make_union({{cube, {{0.1, 0, 0}}}, {cube, {{0.3, 0, 0}}}, {cube, {{0.5, 0, 0}}}});
  CHECK_THAT(HostSolid(bar).distance_out({{0.05, 0, 0}, {1, 0, 0}}), WithinAbs(0.55, 1e-14));

  Solid const pierced = make_subtraction({cube}, {make_box({0.1, 0.05, 0.05})});
  CHECK(HostSolid(pierced).distance_in({{-7.3, 0, 0}, {1, 0, 0}}) == infinity);
}

TEST_CASE("Booleans nest a hundred thousand deep") {
  // Shells from the outside in: every other ball is taken away.
  constexpr int balls = 100001;
  auto const ball = [](int radius) { return make_sphere({0, 1.0 * radius}, {0, 2 * pi}, {0, pi}); };
  Solid onion = ball(balls);
  for (int radius = balls - 1; radius > 0; --radius) {
    onion = radius % 2 == 0 ? make_subtraction({onion}, {ball(radius)})
                            : make_union({{onion}, {ball(radius)}});
  }
  HostSolid const host_solid(onion);
  CHECK(host_solid.height({2.25, 0, 0}) == -0.25);
  CHECK(host_solid.distance_in({{3.25, 0, 0}, {1, 0, 0}}) == 0.75);
}

TEST_CASE("A solid that doubles itself again and again is refused") {
  Solid solid = make_box({1, 1, 1});
  auto const double_it = [&] { solid = make_union({{solid}, {solid}}); };
  for (int i = 0; i < 20; ++i) double_it();
  CHECK_THROWS_WITH(double_it(), mentions("more than a million shapes"));
}

}  // namespace fluence::test
