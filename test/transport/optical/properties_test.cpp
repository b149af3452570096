#include "bench.hpp"

namespace fluence::test {

TEST_CASE("An optical property that cannot be used is refused by name, with its line") {
  struct Case {
    char const* name;
    PropertyTable::Curve curve;
    char const* message;
  };
  auto const [name, curve, message] = GENERATE(values<Case>({
      {"ELECTRONSCINTILLATIONYIELD", level(1), "light.ignore = [\"ELECTRONSCINTILLATIONYIELD\"]"},
      {"ABSLENGHT", level(1), "did you mean 'ABSLENGTH'"},
      {"ABSLENGTH", level(-1), "has the value -1"},
      {"RINDEX", {{2, 4}, {1.3, 1.3}}, "write 2.5*eV"},
      {"RINDEX", {}, "is empty"},
      {"SCINTILLATIONYIELD", level(1), "is a table"},
      {"SCINTILLATIONCOMPONENT1", level(1), "needs SCINTILLATIONTIMECONSTANT1"},
      {"SCINTILLATIONCOMPONENT1", level(0), "is zero everywhere"},
      {"MIEHG", level(1), "needs MIEHG_FORWARD"},
  }));
  OpticalBench bench(make_box({1, 1, 1}));
  (bench.sample().curves[name] = curve).where = {"bench.gdml", 12};
  CHECK_THROWS_WITH(Optics(bench.detector),
                    mentions("bench.gdml:12") && mentions(name) && mentions(message));
  bench.options.ignored = {name};
  CHECK_NOTHROW(Optics(bench.detector, bench.options));
}

TEST_CASE("An optical property that no particle or photon of a run feels is accepted") {
  OpticalBench bench(make_box({1, 1, 1}));
  bench.sample().curves["PROTONSCINTILLATIONYIELD"] = level(1);
  bench.detector.materials[2].properties.curves["SOMETHING"] = level(1);
  bench.detector.surfaces.push_back({.name = "unused", .model = "LUT"});
  bench.detector.borders.push_back({{}, {2, 0}, 1});  // from a material without RINDEX
  CHECK_NOTHROW(Optics(bench.detector));
}

TEST_CASE("A surface model that is not implemented is refused by name") {
  auto const [model, finish, type, message] =
      GENERATE(table<char const*, char const*, char const*, char const*>(
          {{"DAVIS", "ground", "dielectric_metal", "model 'DAVIS'"},
           {"unified", "etchedtyvekair", "dielectric_metal", "finish 'etchedtyvekair'"},
           {"unified", "ground", "coated", "type 'coated'"},
           {"unified", "groundbackpainted", "dielectric_dielectric", "no RINDEX"}}));
  OpticalBench bench(make_box({1, 1, 1}));
  bench.wrap(model, finish, type);
  CHECK_THROWS_WITH(Optics(bench.detector), mentions("'wrapping'") && mentions(message));
}

TEST_CASE("A scintillator may have the names of Geant4 10, or Celeritas' normal spectrum") {
  OpticalBench bench(make_box({1, 1, 1}));
  bench.sample().constants["SCINTILLATIONYIELD"] = {2e4};
  SECTION("Geant4 10") {
    bench.sample().curves.insert(
        {{"FASTCOMPONENT", {{3 * ev}, {1}}}, {"SLOWCOMPONENT", {{2 * ev}, {1}}}});
    bench.sample().constants.insert(
        {{"FASTTIMECONSTANT", {1}}, {"SLOWTIMECONSTANT", {50}}, {"YIELDRATIO", {0.8}}});
    Light const light = bench.shine({.visible_energy = 1}, 1);
    CHECK_THAT(light.share([](auto const& one) { return one.energy > 2.5 * ev; }),
               light.about(0.8));
    Moments const time =
        light.moments([](auto const& one) { return one.time - 100 / speed_of_light; });
    CHECK_THAT(time.mean, WithinAbs(0.8 + 0.2 * 50, 4 * time.error));
  }
  SECTION("Celeritas") {
    bench.sample().constants.insert({{"SCINTILLATIONLAMBDAMEAN1", {128e-6}},
                                     {"SCINTILLATIONLAMBDASIGMA1", {10e-6}},
                                     {"SCINTILLATIONTIMECONSTANT1", {6}}});
    CHECK(bench.shine({.visible_energy = 1}, 1)
              .sigmas([](auto const& one) { return planck_c / one.energy / units::nm; },
                      [](double nm) { return std::exp(-0.5 * square((nm - 128) / 10)); },
                      linear_edges(68, 188, 40)) < 4);
  }
}

}  // namespace fluence::test
