#include "radiation/problem/enclosure.hpp"

#include <cmath>
#include <random>

#include "support/catch.hpp"

namespace fluence::test {

TEST_CASE("The bounds on a formula hold all its values, and close in on them") {
  char const* const text = GENERATE(
      "exp(-((t - 2) / 0.1)^2)", "sin(7 * t) * cos(3 * t) - tan(t)", "1 / (t - 2) + (t - 3)^-2",
      "(t - 2)^3 + abs(t - 1)^0.5 + 2^t + t^4 + (t - 1)^-3", "exp(-1 / t) + log(t) + cosh(t - 2)",
      "t < 1 ? t : (t >= 2 && t <= 3 || t == 4 ? -t^2 : (t != 5) * 2) + 1",
      "min(t, 2, 5 - t) * max(erf(t - 1), tanh(2 - t)) + sqrt(t) * atan(t)");
  CAPTURE(text);
  radiation::Formula const formula(text, "t", io::Dimension::temperature);
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 500; ++trial) {
    double const start = trial < 50 ? trial % 5 : 5 * uniform(engine);
    double const width = std::pow(10, 1 - 4 * uniform(engine));
    double const time = start + width * uniform(engine);
    double const value = formula(time);
    double const size = 1 + std::abs(value);
    auto const [low, high] = enclose(formula, {start, start + width});
    CHECK((low <= value + 1e-12 * size && value - 1e-12 * size <= high));
    radiation::Range const close = enclose(formula, {time, time + 1e-13});
    CHECK(close.high - close.low < 1e-6 * size);
  }
}

}  // namespace fluence::test
