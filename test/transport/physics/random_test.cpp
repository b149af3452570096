#include <set>

#include "transport/physics/fixture.hpp"

namespace fluence::test {

TEST_CASE("The chi-square test can fail") {
  Rng rng({});
  auto const tilted = [](double x) { return 1 + 0.05 * x; };
  CHECK(chi_square_sigmas([&] { return rng.uniform(); }, tilted, linear_edges(0, 1, 5)) >
        most_sigmas);
}

TEST_CASE("Philox gives the words that its authors' library, Random123, gives") {
  using Words = std::vector<std::uint32_t>;
  auto const listed = [](FourWords w) { return Words{w.a, w.b, w.c, w.d}; };
  CHECK(listed(philox({}, 0, 0)) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(listed(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0)) ==
        Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("The basic distributions have their densities") {
  std::uint64_t count = 0;
  auto const flat = [](double) { return 1.0; };
  CHECK(chi_square_sigmas([&] { return next_rng(count).uniform(); }, flat,
                          linear_edges(0, 1, 100)) < most_sigmas);
  CHECK(chi_square_sigmas([&] { return next_rng(count).exponential(); },
                          [](double x) { return std::exp(-x); },
                          linear_edges(0, 24, 96)) < most_sigmas);
  CHECK(chi_square_sigmas([&] { return next_rng(count).normal(); },
                          [](double x) { return std::exp(-x * x / 2); },
                          linear_edges(-7, 7, 70)) < most_sigmas);
  CHECK(chi_square_sigmas(
            [&] { return next_rng(count).poisson(6.5) + 0.5; },
            [](double x) { return std::pow(6.5, std::floor(x)) / std::tgamma(std::floor(x) + 1); },
            linear_edges(0, 40, 40)) < most_sigmas);
  Rng rng({});
  CHECK(chi_square_sigmas([&] { return dot(sample_isotropic(rng), beam); }, flat,
                          linear_edges(-1, 1, 50)) < most_sigmas);
}

TEST_CASE("Every part of a key changes the numbers") {
  std::set<std::uint64_t> seen;
  std::uint64_t const high = std::uint64_t{1} << 35;
  std::vector<RandomKey> const keys{
      {},           {1, 0, 0, 0},    {0, 1, 0, 0},    {0, 0, 1, 0},
      {0, 0, 0, 1}, {high, 0, 0, 0}, {0, high, 0, 0}, {0, 0, high, 0}};
  for (RandomKey const& key : keys) seen.insert(Rng(key).identifier());
  CHECK(seen.size() == keys.size());
}

TEST_CASE("A deflection has the angle asked for, however small") {
  Rng rng({});
  for (int i = 0; i < 1000; ++i) {
    Vec3 const axis = i < 2 ? Vec3{0, 0, 1.0 - 2 * i} : sample_isotropic(rng);
    double const versine = 2 * std::pow(10, -18 * rng.uniform());
    Vec3 const turned = deflect(axis, versine, rng.angle());
    REQUIRE_THAT(norm(turned), WithinAbs(1, 1e-14));
    REQUIRE_THAT(0.5 * square(norm(turned - axis)), WithinRel(versine, 1e-5));
  }
}

}  // namespace fluence::test
