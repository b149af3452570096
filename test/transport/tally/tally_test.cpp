#include <array>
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

TEST_CASE("Trials of several primaries give the error of a ratio") {
  transport::Batches const batches({3, {1, 0, 3}}, 4);
  auto const [mean, error] = batches.per_primary({4, 0, 4});
  CHECK(mean == 2);
  CHECK_THAT(error, WithinRel(std::sqrt((4 + 0 + 4) * 3 / 2.0) / 4, 1e-14));
}

TEST_CASE("The errors of a spread are those of an exponential distribution") {
  constexpr int count = 400000;
  std::mt19937 engine(1);
  std::vector<double> samples(count);
  for (double& sample : samples) sample = -5 * std::log((engine() + 0.5) * 0x1p-32);
  auto const [mean, rms, resolution] = transport::spread_of(samples);
  CHECK_THAT(resolution.mean, WithinAbs(1, 4 / std::sqrt(count)));
  // Its third and fourth moments are 2 and 9. Samples fix these errors to about 1%.
  CHECK_THAT(mean.error, WithinRel(5 / std::sqrt(count), 0.04));
  CHECK_THAT(rms.error, WithinRel(5 * std::sqrt(2.0 / count), 0.04));
  CHECK_THAT(resolution.error, WithinRel(1 / std::sqrt(count), 0.04));
}

TEST_CASE("The errors of a weighted spread are those of repeated experiments") {
  // Uniform samples with the weight 2x have the mean 2/3 and the rms 1/sqrt(18).
  constexpr int repeats = 2000;
  std::mt19937 engine(1);
  std::array<double, 3> squared_pulls{};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::vector<double> samples(400);
    for (double& sample : samples) sample = engine() * 0x1p-32;
    auto const [mean, rms, resolution] = transport::spread_of(samples, samples);
    squared_pulls[0] += square((mean.mean - 2.0 / 3) / mean.error) / repeats;
    squared_pulls[1] += square((rms.mean - std::sqrt(1.0 / 18)) / rms.error) / repeats;
    squared_pulls[2] += square((resolution.mean - std::sqrt(1.0 / 8)) / resolution.error) / repeats;
  }
  for (double const each : squared_pulls)
    CHECK_THAT(each, WithinAbs(1, 4 * std::sqrt(2.0 / repeats)));
}

}  // namespace fluence::test
