#include "transport/physics/fixture.hpp"
#include "transport/physics/fluctuation.hpp"
#include "transport/physics/urban_scatter.hpp"
#include "transport/physics/urban_step.hpp"

namespace fluence::test {
namespace {

UrbanStep step_of(Sample const& target, Species species, float energy, float path) {
  ChargedTable const table = target.physics.charged_table(target.medium, species);
  Slowing const start = table.slowing(energy);
  float const end = energy - table.mean_loss(energy, start, path);
  return {species, path, 0, energy, end, start.transport_mfp, table.slowing(end).transport_mfp};
}

}  // namespace

TEST_CASE("Range and energy invert each other") {
  Sample target(GENERATE("G4_Galactic", "G4_Pb"));
  ChargedTable const table = target.physics.charged_table(target.medium, Species::electron);
  for (double const energy : log_edges(lowest_energy, highest_energy, 777)) {
    REQUIRE_THAT(table.energy_at_range(table.slowing(energy).range),
                 WithinRel(energy, 8.0 * std::numeric_limits<float>::epsilon()));
  }
}

TEST_CASE("Fluctuations keep the mean loss") {
  double const mean = GENERATE(2e-5, 1e-3, 0.02, 3.0);
  double const cut = GENERATE(5e-4, 0.01, 1.0);
  Rng rng({});
  Moments const loss =
      moments_of([&] { return sample_energy_loss(mean, cut, 8.23e-4, rng); }, 1000000);
  CAPTURE(mean, cut);
  CHECK_THAT(loss.mean, WithinAbs(mean, most_sigmas * loss.error));
}

TEST_CASE("Ionisation losses have the spectrum and the variance of 1/E^2 collisions") {
  constexpr double cut = 0.01;
  constexpr double least = fluctuation::least_transfer;
  Rng rng({});
  auto const one_collision = [&] {  // so thin that two are 1 in 7000 of the steps with any
    while (true) {
      if (double const loss = fluctuation::sample_ionisations(2e-8, cut, rng); loss > 0)
        return min(loss, cut);
    }
  };
  CHECK(chi_square_sigmas(
            one_collision, [](double e) { return 1 / (e * e); }, log_edges(least, cut, 20), 5000) <
        most_sigmas);

  double const mean = 5e-4;  // 7 collisions, few enough to be sampled one by one
  Moments const loss =
      moments_of([&] { return fluctuation::sample_ionisations(mean, cut, rng); }, 1000000);
  double const strength = mean / std::log(cut / least);
  double const error = std::sqrt(strength * cut * cut * cut / 3 / 1000000);
  CHECK_THAT(loss.variance, WithinAbs(strength * (cut - least), most_sigmas * error));
}

TEST_CASE("Scattering has Lewis's mean cosine") {
  Sample target(GENERATE("G4_Al", "G4_Pb"));
  Species const species = GENERATE(Species::electron, Species::positron);
  double const energy = GENERATE(0.05, 1.0, 15.0);
  double const part = GENERATE(0.01, 0.1, 0.7);
  double const range = target.physics.charged_table(target.medium, species).slowing(energy).range;
  UrbanStep const step = step_of(target, species, energy, part * range);
  UrbanAngles const angles(target.medium.urban, step);
  Rng rng({});
  Moments const versine = moments_of([&] { return angles.sample_versine(rng); });
  CAPTURE(target.material.name, species, energy, part, step.tau());
  // The isotropic part can only make up a shortfall: where the core alone is wider, that stands.
  CHECK(versine.mean > -std::expm1(-step.tau()) - most_sigmas * versine.error);
  if (part > 0.5)
    CHECK_THAT(versine.mean, WithinAbs(-std::expm1(-step.tau()), most_sigmas * versine.error));
}

TEST_CASE("Scattering angles follow Urban's distribution") {
  Sample lead("G4_Pb");
  auto const [energy, path] =
      GENERATE(std::pair{1000.0, 0.1}, std::pair{10.0, 0.01}, std::pair{1.0, 0.005});
  UrbanAngles const angles(lead.medium.urban, step_of(lead, Species::electron, energy, path));
  std::vector<double> edges = log_edges(1e-3 / square(energy), 2, 60);
  edges.front() = 0;
  Rng rng({});
  CAPTURE(energy);
  CHECK(chi_square_sigmas([&] { return angles.sample_versine(rng); },
                          [&](double v) { return angles.density(v); }, edges) < most_sigmas);
}

TEST_CASE("The central width is Highland's") {
  Sample iron("G4_Fe");
  double const thickness = GENERATE(0.01, 0.1, 1.0);
  double const path = thickness * iron.material.radiation_length;
  double const highland = 13.6 / 1e4 * std::sqrt(thickness) * (1 + 0.038 * std::log(thickness));
  // The Particle Data Group gives that formula as good to 11%.
  CHECK_THAT(central_width(iron.medium.urban, step_of(iron, Species::electron, 1e4, path), path),
             WithinRel(highland, 0.11));
}

TEST_CASE("The lateral shift leans towards the deflection") {
  Rng rng({});
  CHECK(chi_square_sigmas([&] { return sample_lateral_azimuth(rng); },
                          [](double psi) { return std::exp(-2.16 * std::fabs(psi)); },
                          linear_edges(-pi, pi, 50)) < most_sigmas);
}

TEST_CASE("A step too thin for a float to see its winding keeps its lateral shift") {
  Sample air("G4_AIR");
  ChargedTable const table = air.physics.charged_table(air.medium, Species::electron);
  Slowing const start = table.slowing(1e4);
  // Lewis: t - z = t^2 / (2 lambda), here some 1e-11 of t.
  double const expected = 0.73 * std::sqrt(1.0 / start.transport_mfp);
  PathConversion const whole(1, 1e4, start, table);
  CHECK_THAT(lateral_distance(1, whole.advance()), WithinRel(expected, 1e-4));
  PathConversion const cut_short(50, 1e4, start, table);
  CHECK_THAT(lateral_distance(cut_short.true_path(1), 1), WithinRel(expected, 1e-4));
}

TEST_CASE("Scattering turns a direction by its angle, and keeps its length") {
  Rng rng({});
  Vec3 direction{0, 0, -1};
  for (int i = 0; i < 1000; ++i) {
    float const versine = 2 * std::pow(10, -18 * rng.uniform());
    Vec3 const before = direction;
    direction = scatter_by(before, versine, rng.angle());
    REQUIRE_THAT(norm(direction), WithinAbs(1, 1e-14));
    REQUIRE_THAT(0.5 * square(norm(direction - before)), WithinRel(double{versine}, 1e-5));
  }
}

TEST_CASE("The advance of a step is the integral of its mean cosine") {
  Sample lead("G4_Pb");
  ChargedTable const table = lead.physics.charged_table(lead.medium, Species::electron);
  double const energy = GENERATE(0.1, 10.0);
  double const part = GENERATE(0.01, 0.2, 1.0);
  Slowing const start = table.slowing(energy);
  float const path = part * start.range;
  // The model's mean free path is constant, falls to its true end value, or follows the range.
  double const end_mfp = part < 0.05 ? start.transport_mfp
                         : energy > electron_mass && part < 1
                             ? step_of(lead, Species::electron, energy, path).end_mfp
                             : start.transport_mfp * (1 - part);
  auto const mean_cosine = [&](double t) {
    return std::exp(
        -integral([&](double s) { return 1 / interpolate(start.transport_mfp, end_mfp, s / path); },
                  0, t, 200));
  };
  PathConversion const winding(path, energy, start, table);
  CAPTURE(energy, part);
  CHECK_THAT(winding.advance(), WithinRel(integral(mean_cosine, 0, path), 1e-4));
  CHECK_THAT(winding.true_path(integral(mean_cosine, 0, path / 20)), WithinRel(path / 20.0, 1e-4));
}

}  // namespace fluence::test
