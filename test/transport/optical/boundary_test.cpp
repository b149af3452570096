#include <complex>
#include <filesystem>

#include "bench.hpp"
#include "support/files.hpp"
#include "transport/gdml/gdml.hpp"

namespace fluence::test {
namespace {

/// A slab whose upper face is at z = 0.1 cm.
Solid slab() { return make_box({50, 50, 0.1}); }

/// It meets the middle of that face from above. The plane of incidence is y = 0.
EmittingStep photon_at(double angle, double polarisation_from_s) {
  Vec3 const direction{std::sin(angle), 0, -std::cos(angle)};
  Vec3 const s{0, 1, 0};
  return photon_from(
      Vec3{0, 0, 0.1} - direction, direction,
      std::cos(polarisation_from_s) * s + std::sin(polarisation_from_s) * cross(direction, s));
}

/// For s and p, from Fresnel's sine and tangent laws.
std::pair<double, double> reflectances(std::complex<double> index, double angle) {
  std::complex<double> const refracted = std::asin(std::sin(angle) / index);
  return {std::norm(std::sin(angle - refracted) / std::sin(angle + refracted)),
          std::norm(std::tan(angle - refracted) / std::tan(angle + refracted))};
}

bool goes_up(DetectedPhoton const& photon) { return photon.direction[2] > 0; }

}  // namespace

TEST_CASE("One face reflects as Fresnel says, for each polarisation and on either side") {
  double const angle = GENERATE(1e-7, 30.0, 56.3099, 80.0) * units::degree;
  double const turn = GENERATE(0.0, 0.6, pi / 2);
  bool const is_denser = GENERATE(true, false);
  CAPTURE(angle, turn, is_denser);
  OpticalBench bench(slab(), is_denser ? 1.5 : 1, is_denser ? 1 : 1.5);
  bench.sample().curves["ABSLENGTH"] = level(1e-6);
  Light const light = bench.shine(photon_at(angle, turn), 10'000);
  auto const [s, p] = reflectances(is_denser ? 1.5 : 1 / 1.5, angle);
  CHECK_THAT(light.share(goes_up),
             light.about(min(s * square(std::cos(turn)) + p * square(std::sin(turn)), 1.0)));
  if (light.detected.empty()) return;
  DetectedPhoton const& one = light.detected.front();
  CHECK(norm(vector_of(one.direction) - Vec3{std::sin(angle), 0, std::cos(angle)}) < 1e-5);
  CHECK_THAT(square(one.polarisation[1]), WithinAbs(s / (s + p * square(std::tan(turn))), 1e-4));
}

TEST_CASE("A slab passes the sum of its reflections, shifted as Snell says") {
  double const angle = 70 * units::degree;
  Light const light = OpticalBench(slab(), 1.5).shine(photon_at(angle, 0.7), 50'000);
  auto const [s, p] = reflectances(1.5, angle);
  double const passed =
      square(std::cos(0.7)) * (1 - s) / (1 + s) + square(std::sin(0.7)) * (1 - p) / (1 + p);
  CHECK_THAT(1 - light.share(goes_up), light.about(passed));

  double least_exit = infinity;
  for (DetectedPhoton const& photon : light.detected) {
    if (goes_up(photon)) continue;
    least_exit = min(least_exit, photon.position.x + (photon.position.z + 0.1) * std::tan(angle));
  }
  CHECK_THAT(least_exit, WithinAbs(0.2 * std::tan(std::asin(std::sin(angle) / 1.5)), 2e-4));
}

TEST_CASE("A metal reflects as its complex index says") {
  double const angle = GENERATE(1e-7, 45.0, 78.0) * units::degree;
  OpticalBench bench(slab(), 1, 1.33);
  bench.wrap("glisur", "polished", "dielectric_metal").properties.curves = {
      {"REALRINDEX", level(1.2)}, {"IMAGINARYRINDEX", level(2.5)}};
  auto const [s, p] = reflectances(std::complex(1.2, 2.5) / 1.33, angle);
  Light const across = bench.shine(photon_at(angle, 0), 20'000);
  Light const along = bench.shine(photon_at(angle, pi / 2), 20'000);
  CHECK_THAT(across.share(goes_up), across.about(s));
  CHECK_THAT(along.share(goes_up), along.about(p));
}

TEST_CASE("A surface passes, detects and reflects the shares that it is given") {
  OpticalBench bench(slab());
  bench.wrap("unified", "ground", "dielectric_metal").properties.curves = {
      {"REFLECTIVITY", level(0.6)},
      {"TRANSMITTANCE", level(0.1)},
      {"EFFICIENCY", {{2 * ev, 4 * ev}, {0, 0.5}}},
      {"SPECULARSPIKECONSTANT", level(0.3)},
      {"BACKSCATTERCONSTANT", level(0.2)}};
  bench.sample().curves["ABSLENGTH"] = level(1e-6);
  EmittingStep const photon = photon_at(0.5, 0);
  Light light = bench.shine(photon, 50'000);
  auto const goes_along = [](Vec3 direction) {
    return [=](DetectedPhoton const& one) {
      return one.volume == 2 && norm(vector_of(one.direction) - direction) < 1e-5;
    };
  };
  auto const is_spike = goes_along({photon.to.x, 0, -photon.to.z});
  auto const is_back = goes_along(-photon.to);
  auto const is_on_slab = [](DetectedPhoton const& one) { return one.volume == 0; };
  CHECK_THAT(light.share(is_on_slab), light.about(0.3 * 0.25));
  CHECK_THAT(light.share(is_spike), light.about(0.6 * 0.3));
  CHECK_THAT(light.share(is_back), light.about(0.6 * 0.2));
  std::erase_if(light.detected,
                [&](auto const& one) { return is_on_slab(one) || is_spike(one) || is_back(one); });
  CHECK_THAT(light.share(goes_up), light.about(0.6 * 0.5));
  CHECK(light.sigmas([](auto const& one) { return one.direction[2]; },
                     [](double cosine) { return cosine; }, linear_edges(0, 1, 20)) < 4);
}

TEST_CASE("A specular lobe is twice as wide as the tilts of the facets") {
  OpticalBench bench(slab());
  OpticalSurface& surface = bench.wrap("unified", "ground", "dielectric_metal");
  surface.sigma_alpha = 0.12;
  surface.properties.curves = {{"SPECULARLOBECONSTANT", level(1)}};
  Light const light = bench.shine(photon_at(0, 0), 30'000);
  CHECK(light.sigmas([](auto const& one) { return std::acos(one.direction[2]) / 2; },
                     [](double a) { return std::sin(a) * std::exp(-0.5 * square(a / 0.12)); },
                     linear_edges(0, pi / 4, 40)) < 4);
}

TEST_CASE("Back paint returns what its gap lets in, and a border overrules a skin one way") {
  OpticalBench bench(slab());
  OpticalSurface& paint = bench.wrap("glisur", "polishedbackpainted", "dielectric_dielectric");
  paint.properties.curves = {{"RINDEX", level(2)}, {"REFLECTIVITY", level(0.7)}};
  double const face = 1 / 9.0;
  Light const painted = bench.shine(photon_at(0, 0), 30'000);
  CHECK_THAT(painted.share(goes_up),
             painted.about(face + square(1 - face) * 0.7 / (1 - 0.7 * face)));

  bench.detector.borders.push_back({{1, 0}, {2, 0}, 0});
  CHECK(bench.shine(photon_at(0, 0), 30'000).counts.detected == painted.counts.detected);
  bench.detector.borders.push_back({{2, 0}, {1, 0}, 0});
  CHECK(bench.shine(photon_at(0, 0), 100).share([](auto const& one) { return one.volume == 0; }) ==
        1);
}

TEST_CASE("Light that total reflection traps for ever is counted as lost") {
  OpticalBench const bench(make_box({1, 1, 1}), 1.6);
  CHECK(bench.shine(photon_from({}, unit({1, 1.1, 0.9})), 1).counts.lost == 1);
}

TEST_CASE("The normal of every solid is that of the plane through three close points on it") {
  constexpr double apart = 1e-5;
  Rng rng({.seed = 7});
  for (auto const& file :
       std::filesystem::directory_iterator(source_path("test/geant4/detectors"))) {
    if (file.path().extension() != ".gdml") continue;
    Detector const detector = read_gdml(file.path());
    Geometry const geometry(detector);
    Navigator const navigator = geometry.view();
    auto const end_of = [&](NavigationState const& nav, Ray const& ray) {
      return ray.at(navigator.distance(navigator.localise(nav.path, ray), infinity));
    };
    int crossings = 0;
    int wrong = 0;
    for (Daughter const& target : detector.volumes.back().daughters) {
      for (int number = 0; number < 12; ++number) {
        Ray ray{target.transform.origin + 0.5 * sample_isotropic(rng), sample_isotropic(rng)};
        for (NavigationState nav = navigator.locate(ray.origin); nav.in_world(); ++crossings) {
          Vec3 const hit = end_of(nav, ray);
          Vec3 const before = hit - min(0.01, norm(hit - ray.origin) / 2) * ray.direction;
          auto const side = [&](Vec3 offset) {
            return end_of(nav, {before + from_frame_of(ray.direction, offset), ray.direction}) -
                   hit;
          };
          Vec3 const expected = unit(cross(side({apart, 0, 0}), side({0, apart, 0})));
          ray.origin = hit;
          NavigationState const next = navigator.cross(nav, ray.origin, ray.direction);
          Path const solid =
              crossed_solid(navigator, nav, PathEnd::of(navigator, nav.path).bits, next.path);
          if (!(norm(cross(outward_normal(navigator, solid, hit), expected)) < 1e-3)) ++wrong;
          nav = next;
        }
      }
    }
    CAPTURE(file.path(), crossings);
    CHECK(crossings > 0);
    CHECK(wrong == 0);
  }
}

}  // namespace fluence::test
