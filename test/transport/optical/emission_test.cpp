#include "bench.hpp"

namespace fluence::test {
namespace {

/// Along z, through the middle of the sample. The energy is kinetic, over the mass.
EmittingStep step_of(double length, double energy, int charge = 1) {
  return {.from = {0, 0, -length / 2},
          .to = {0, 0, length / 2},
          .length = static_cast<float>(length),
          .start_energy = static_cast<float>(energy),
          .end_energy = static_cast<float>(energy),
          .charge = static_cast<std::int8_t>(charge)};
}

EmittingStep deposit_of(double energy) { return {.visible_energy = static_cast<float>(energy)}; }

OpticalBench scintillator(double yield) {
  OpticalBench bench(make_box({5, 5, 5}));
  bench.sample().curves["SCINTILLATIONCOMPONENT1"] = {{2 * ev, 2.5 * ev}, {1, 1}};
  bench.sample().constants = {{"SCINTILLATIONYIELD", {yield}}, {"SCINTILLATIONTIMECONSTANT1", {4}}};
  return bench;
}

}  // namespace

TEST_CASE("Cherenkov light has Frank and Tamm's yield and spectrum, with any dispersion") {
  auto const [beta, charge] = GENERATE(table<double, int>({{0.999, 1}, {0.72, -2}}));
  OpticalBench bench(make_box({5, 5, 5}));
  bench.sample().curves["RINDEX"] = {{2 * ev, 3 * ev, 4 * ev}, {1.3, 1.5, 1.35}};
  bench.sample().curves["ABSLENGTH"] = level(1e-6);
  auto const for_each_ev = [&, b = beta, z = charge](double energy) {
    double const index = energy < 3 ? 1.3 + 0.2 * (energy - 2) : 1.5 - 0.15 * (energy - 3);
    return 369.81 * z * z * max(1 - 1 / square(b * index), 0.0);
  };
  EmittingStep const step = step_of(8, 1 / std::sqrt(1 - square(beta)) - 1, charge);
  double const expected = 8 * integral(for_each_ev, 2, 4);
  auto const steps = static_cast<std::uint32_t>(7e5 / expected);
  CHECK_THAT(bench.shine(step, steps).counts.generated, WithinRel(steps * expected, 0.005));

  bench.sample().curves.erase("ABSLENGTH");
  bench.detector.volumes[0].skin = 0;
  CHECK(bench.shine(step, steps / 30)
            .sigmas([](auto const& one) { return one.energy / ev; }, for_each_ev,
                    linear_edges(2, 4, 40)) < 4);
}

TEST_CASE("Cherenkov light lies on its cone, polarised in the plane of the track") {
  OpticalBench const bench(make_box({5, 5, 5}), 1.5, 1.5);
  Light const light = bench.shine(step_of(2, 1), 1);
  REQUIRE(light.detected.size() > 300);
  for (DetectedPhoton const& photon : light.detected) {
    Vec3 const direction = vector_of(photon.direction);
    Vec3 const field = vector_of(photon.polarisation);
    REQUIRE_THAT(direction.z, WithinAbs(1 / (1.5 * std::sqrt(0.75)), 1e-5));
    REQUIRE(std::fabs(cross(direction, field).z) + std::fabs(dot(direction, field)) < 1e-5);
  }
  CHECK(bench.shine(step_of(2, 0.34), 100).counts.generated == 0);  // the threshold is 0.3416
}

TEST_CASE("An electron that stops in one step makes the Cherenkov light of its whole path") {
  // ESTAR's total stopping power of water, in MeV/cm.
  OpticalCurve const stopping{{0.25, 0.3, 0.35, 0.4, 0.5}, {2.533, 2.360, 2.240, 2.154, 2.041}};
  auto const for_each_mev = [&](double energy) {
    double const beta2 = 1 - 1 / square(1 + energy / electron_mass);
    return 2 * 369.81 * max(1 - 1 / (beta2 * square(1.33)), 0.0) / stopping(energy);
  };
  EmittingStep step = step_of(0.1766, 0.5 / electron_mass);
  step.end_energy = 0;
  OpticalBench const bench(make_box({5, 5, 5}), 1.33, 1.33);
  CHECK_THAT(bench.shine(step, 4000).counts.generated / 4000.0,
             WithinRel(integral(for_each_mev, 0.25, 0.5), 0.06));
}

TEST_CASE("Scintillation has its yield, its spread, and each component's spectrum and times") {
  OpticalBench bench = scintillator(1000);
  bench.sample().curves["SCINTILLATIONCOMPONENT2"] = {{3 * ev, 3.5 * ev, 4 * ev}, {0, 1, 3}};
  bench.sample().constants.insert({{"SCINTILLATIONTIMECONSTANT2", {100}},
                                   {"SCINTILLATIONRISETIME2", {30}},
                                   {"SCINTILLATIONYIELD1", {1}},
                                   {"SCINTILLATIONYIELD2", {3}},
                                   {"RESOLUTIONSCALE", {2}}});
  Light light = bench.shine(deposit_of(0.1), 1000);
  std::vector<double> counts(1000);
  for (DetectedPhoton const& photon : light.detected) ++counts[photon.step];
  Moments const count = moments_of([&, i = 0]() mutable { return counts[i++]; }, 1000);
  CHECK_THAT(count.mean, WithinAbs(100, 4 * count.error));
  CHECK_THAT(count.variance, WithinRel(400, 4 * std::sqrt(2 / 1000.0)));
  CHECK_THAT(light.share([](auto const& one) { return one.energy < 2.7 * ev; }), light.about(0.25));
  CHECK_THAT(light.share([](auto const& one) { return one.energy > 3.5 * ev; }), light.about(0.6));
  CHECK(light.sigmas([](auto const& one) { return one.direction[0]; }, [](double) { return 1.0; },
                     linear_edges(-1, 1, 20)) < 4);
  std::erase_if(light.detected, [](auto const& one) { return one.energy < 2.7 * ev; });
  CHECK(light.sigmas([](auto const& one) { return one.time - 100 / speed_of_light; },
                     [](double t) { return std::exp(-t / 100) * (1 - std::exp(-t / 30)); },
                     linear_edges(0, 2500, 250)) < 4);
  CHECK_THAT(bench.shine(deposit_of(2e-4), 50'000).counts.generated, WithinAbs(1e4, 400));
}

TEST_CASE("If absorbed photons scintillate, as in Geant4 11.4, the light is a geometric series") {
  OpticalBench bench = scintillator(1e5);
  bench.options.deposits_scintillate = true;
  bench.sample().curves["ABSLENGTH"] = level(1e-3);
  CHECK_THAT(bench.shine(deposit_of(1), 1).counts.generated, WithinRel(1e5 / (1 - 0.225), 0.015));

  // Half of what a detection makes starts through the surface, and the rest is detected in turn.
  bench.sample().curves.erase("ABSLENGTH");
  bench.detector.volumes[0].skin = 0;
  Light const light = bench.shine(deposit_of(1), 1);
  auto const is_on_skin = [](DetectedPhoton const& one) { return one.from_volume == 0; };
  CHECK_THAT(light.share(is_on_skin) * light.counts.generated,
             WithinRel(1e5 / (1 - 0.225 / 2), 0.015));
}

TEST_CASE("Light starts within its step's volume, even if the chord leaves that") {
  OpticalBench bench = scintillator(1000);
  bench.wrap("glisur", "polished", "dielectric_metal").properties.curves = {
      {"REFLECTIVITY", level(0)}};
  EmittingStep step = step_of(0, 0, 0);
  step.to = {0, 0, 7};
  step.visible_energy = 1;
  Light const light = bench.shine(step, 1);
  CHECK(light.counts.generated > 800);
  CHECK(light.counts.absorbed == light.counts.generated);
}

TEST_CASE("A step brighter than any batch gives the same photons, however steps are grouped") {
  OpticalBench const bench = scintillator(0.45 * LightTransport::most_detected());
  auto const fingerprint = [](Light const& light) {
    std::uint64_t sum = 0;
    for (DetectedPhoton const& photon : light.detected) sum += photon.id;
    return std::pair{light.detected.size(), sum};
  };
  Light const together = bench.shine(deposit_of(1), 3);
  CHECK(together.batches > 1);
  CHECK(fingerprint(together) == fingerprint(bench.shine(deposit_of(1), 3, 1)));
  CHECK_THROWS_WITH(bench.shine(deposit_of(1e6), 2), mentions("SCINTILLATIONYIELD"));
}

}  // namespace fluence::test
