#include <random>

#include "core/units.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "transport/tally/kernels.hpp"

namespace fluence::test {

using transport::TallyLayout;

TEST_CASE("Sums carry, and keep small terms beside large ones") {
  use_device();
  std::vector<double> values(100000, 60000 + 0x1p-30);  // each nearly fills the low word
  values.back() = 1e15;
  transport::Tallies tallies = score_deposits(values);
  Uint128 sum = 0;
  for (Uint128 const each : tallies.sums()) sum += each;
  Uint128 const whole = Uint128{99999} * 60000 + 1000000000000000;
  CHECK((sum == (whole << 48) + (Uint128{99999} << 18)));
}

TEST_CASE("A value that a sum cannot hold is flagged") {
  use_device();
  std::vector<double> const values =
      GENERATE(std::vector<double>{1e20}, std::vector<double>{-1},
               std::vector<double>{infinity - infinity}, std::vector<double>(2048, 5e16));
  CHECK(score_deposits(values).total({TallyLayout::overflows}) > 0);
}

TEST_CASE("The error is the standard error of the mean") {
  use_device();
  auto const [mean, error] = score_deposits({1, 2, 6}).per_primary({TallyLayout::deposit(0)});
  CHECK(mean == 3);
  CHECK_THAT(error, WithinRel(std::sqrt(7.0 / 3), 1e-14));
  CHECK(std::isnan(score_deposits({1}).per_primary({TallyLayout::deposit(0)}).error));
}

TEST_CASE("Batches of unequal size give the error too") {
  use_device();
  std::mt19937 engine(1);
  std::vector<double> values(2500);
  for (double& value : values) value = 10 + engine() * 0x1p-32;
  double const error = score_deposits(values).per_primary({TallyLayout::deposit(0)}).error;
  // 1024 batches fix an error to 2.2%; this is four times that.
  CHECK_THAT(error, WithinRel(std::sqrt(1.0 / 12 / 2500), 0.09));
}

TEST_CASE("An axis keeps what lies beyond both its ends") {
  transport::Axis const axis{4, 2};
  CHECK(axis.bin(-3) == 0);
  CHECK(axis.bin(1.99) == 3);
  CHECK(axis.bin(1e300) == 4);
}

}  // namespace fluence::test
