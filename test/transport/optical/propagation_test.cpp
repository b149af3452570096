#include "bench.hpp"

namespace fluence::test {
namespace {

Solid ball(double radius) { return make_sphere({0, radius}, {0, 2 * pi}, {0, pi}); }

OpticalBench shifter() {
  OpticalBench bench(ball(1));
  bench.sample().curves["WLSABSLENGTH"] = {{2.8 * ev, 2.8 * ev}, {1e9, 1e-6}};
  bench.sample().curves["WLSCOMPONENT"] = {{2 * ev, 2.5 * ev}, {1, 1}};
  bench.sample().constants["WLSTIMECONSTANT"] = {7};
  return bench;
}

}  // namespace

TEST_CASE("Light is absorbed exponentially, and arrives at the group velocity") {
  OpticalBench bench(ball(50));
  bench.detector.volumes[0].skin = 0;
  bench.sample().curves["ABSLENGTH"] = {{2 * ev, 4 * ev}, {200, 600}};
  PropertyTable::Curve& index = bench.sample().curves["RINDEX"] = {};
  for (int i = 0; i <= 100; ++i) {  // n = 1.4 + 0.01 E^2, so the group index is 1.4 + 0.03 E^2
    index.energies.push_back((2 + 0.02 * i) * ev);
    index.values.push_back(1.4 + 0.01 * square(2 + 0.02 * i));
  }
  Light const light = bench.shine(photon_from({}, {0, 0, 1}), 30'000);
  CHECK_THAT(light.counts.detected / 3e4, light.about(std::exp(-50 / 40.0)));
  CHECK_THAT(light.detected.front().time, WithinRel(50 * 1.67 / 29.9792458, 1e-4));
}

TEST_CASE("Rayleigh scattering is a dipole's, and Mie scattering has its mean cosine") {
  // Each photon scatters once, in a wire that is too thin to scatter it again.
  OpticalBench bench(make_box({1e-5, 1e-5, 20}));
  EmittingStep const photon = photon_from({0, 0, -19}, {0, 0, 1}, {1, 0, 0});
  SECTION("Rayleigh") {
    bench.sample().curves["RAYLEIGH"] = level(10);
    Light const light = bench.shine(photon, 30'000);
    CHECK(light.sigmas([](auto const& one) { return one.direction[0]; },
                       [](double cosine) { return 1 - square(cosine); },
                       linear_edges(-1, 1, 20)) < 4);
    DetectedPhoton const& one = light.detected.front();
    CHECK_THAT(square(one.polarisation[0]), WithinAbs(1 - square(one.direction[0]), 1e-5));
  }
  SECTION("Mie") {
    bench.sample().curves["MIEHG"] = level(10);
    bench.sample().constants = {
        {"MIEHG_FORWARD", {0.8}}, {"MIEHG_BACKWARD", {0.3}}, {"MIEHG_FORWARD_RATIO", {0.7}}};
    auto const lobe = [](double g, double c) {
      return (1 - g * g) / std::pow(1 + g * g - 2 * g * c, 1.5);
    };
    CHECK(bench.shine(photon, 30'000)
              .sigmas([](auto const& one) { return one.direction[2]; },
                      [&](double c) { return 0.7 * lobe(0.8, c) + 0.3 * lobe(-0.3, c); },
                      linear_edges(-1, 1, 20)) < 4);
  }
}

TEST_CASE("The Rayleigh length of water follows from its compressibility") {
  OpticalBench bench(ball(1), 1.343);
  bench.sample().curves["RINDEX"] = {{planck_c / (400 * units::nm)}, {1.343}};
  bench.sample().constants["ISOTHERMAL_COMPRESSIBILITY"] = {4.59e-10 * 1.602e-13 * 1e9};
  Optics const optics(bench.detector);
  OpticsView const view = optics.view();
  // 8 pi^3 kT beta ((n^2 - 1)(n^2 + 2) / 3)^2 / (3 lambda^4), in SI units at 20 C.
  CHECK_THAT(view.row_of(view.medium_of(0), 3 * ev).values[OpticalMedium::first_length + 1],
             WithinRel(160.6 * units::m, 0.002));
}

TEST_CASE("Diffuse light stays in a scattering body for 4 V n^2 / S, whatever happens there") {
  // Blanco and Fournier, Europhys. Lett. 61 (2003) 168; Savo et al., Science 358 (2017) 765.
  OpticalBench bench(ball(2), 1.5);
  bench.sample().curves["RAYLEIGH"] = level(15);
  constexpr int rings = 40;
  double sum = 0;
  for (int ring = 0; ring < rings; ++ring) {
    double const impact = 2 * std::sqrt((ring + 0.5) / rings);
    double const depth = std::sqrt(4 - square(impact));
    EmittingStep photon = photon_from({impact, 0, -depth - 1e-6}, {0, 0, 1});
    photon.track = ring;
    sum += bench.shine(photon, 1000, 1000)
               .moments([](DetectedPhoton const& one) {
                 double const along = dot(one.position, vector_of(one.direction));
                 double const outside = along - std::sqrt(max(square(along) - 1e4 + 4, 0.0));
                 return (one.time * speed_of_light - outside) / 1.5;
               })
               .mean;
  }
  CHECK_THAT(sum / rings, WithinRel(4 * 2 / 3.0 * square(1.5), 0.025));
}

TEST_CASE("A shifter emits later and redder, one photon or a Poisson number") {
  OpticalBench bench = shifter();
  EmittingStep const photon = photon_from({}, {0, 0, 1});
  auto const delay = [](auto const& one) { return one.time - 100 / speed_of_light; };
  Light const single = bench.shine(photon, 10'000);
  CHECK(single.counts.detected == 10'000);
  CHECK(single.counts.absorbed == 10'000);
  CHECK(single.sigmas(
            delay, [](double t) { return std::exp(-t / 7); }, linear_edges(-0.001, 140, 100)) < 4);
  CHECK(single.sigmas([](auto const& one) { return one.energy / ev; }, [](double) { return 1.0; },
                      linear_edges(2, 2.5, 10)) < 4);

  bench.options.fixed_shifter_delay = true;
  bench.sample().constants["WLSMEANNUMBERPHOTONS"] = {3};
  // These are more than a batch has room for, so it is done again in parts.
  std::uint32_t const count = LightTransport::most_detected() / 2;
  Light const several = bench.shine(photon, count, count);
  CHECK(several.batches > 1);
  CHECK(several.counts.absorbed == count);
  CHECK_THAT(several.counts.detected, WithinAbs(3.0 * count, 4 * std::sqrt(3.0 * count)));
  CHECK_THAT(delay(several.detected.back()), WithinAbs(7, 1e-4));
}

TEST_CASE("A shifter never raises a photon's energy") {
  OpticalBench bench = shifter();
  bench.sample().curves["WLSABSLENGTH"] = {{2.99 * ev, 2.99 * ev}, {1e9, 1e-6}};
  bench.sample().curves["WLSCOMPONENT"] = level(1);
  Light const light = bench.shine(photon_from({}, {0, 0, 1}), 1000);
  CHECK(light.counts.detected == 1000);
  CHECK(light.share([](auto const& one) { return one.energy > 3 * ev; }) == 0);
  bench.sample().curves["WLSCOMPONENT"] = {{3.5 * ev, 4 * ev}, {1, 1}};
  CHECK(bench.shine(photon_from({}, {0, 0, 1}), 10).counts.generated == 10);
}

}  // namespace fluence::test
