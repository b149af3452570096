#include "simple_specimens.hpp"

namespace fluence::test {

TEST_CASE("Containment, safety and distances agree with each simple solid's definition") {
  check_properties(GENERATE(&random_box, &random_trd, &random_trap, &random_cone, &random_sphere),
                   200);
}

TEST_CASE("The safety opposite a narrow slit is not that of the slit's planes") {
  CHECK(HostSolid(make_cone(9, {1, 3}, {1, 3}, {0, 6.283})).height({-2, 0, 0}) == -1);
}

TEST_CASE("A solid too large to compute with is refused") {
  CHECK_THROWS_WITH(make_box({1e200, 1, 1}), mentions("beyond 1e17 km"));
}

TEST_CASE("A thin wire is found from a kilometre away") {
  HostSolid const wire(make_cone(1, {0, 1e-3}, {0, 1e-3}, {0, 2 * pi}));
  CHECK_THAT(wire.distance_in({{-1e5, 6e-4, 0}, {1, 0, 0}}), WithinAbs(1e5 - 8e-4, 1e-10));
}

}  // namespace fluence::test
