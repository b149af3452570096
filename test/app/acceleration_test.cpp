#include "app/radiation_program.hpp"

namespace fluence::test {
namespace {

double diffusion_iterations_a_sweep(Results results) {
  return largest(results["counters/diffusion_iterations"]) / largest(results["history/iterations"]);
}

/// A steady problem that is lit from one side, with a clear layer across a thick scatterer.
class Layers : public Radiation {
 public:
  Layers() {
    write("in.toml", R"(solver = "radiation"
angles.order = 2
material = [{ scattering = 1000 },
            { scattering = 1e-3, region = { min = "0.3 0 0 cm", max = "0.7 1 1 cm" } }]
convergence.tolerance = 1e-2
[boundary]
default = "reflecting"
"x-" = { temperature = "1 keV" }
"x+" = "vacuum"
)");
  }

  double iterations(char const* zones, char const* grading = "1,1,1", int ranks = 1) const {
    return diffusion_iterations_a_sweep(solve(
        {fmt::format(R"(mesh.box={{zones=[{}], size="1 1 1 cm", grading=[{}]}})", zones, grading)},
        ranks));
  }
};

TEST_CASE_METHOD(Layers,
                 "Diffusion iterations hardly grow with the zones, their shape or the ranks") {
  CHECK(iterations("3000,1,1") < 1.5 * iterations("300,1,1"));
  double const plane = iterations("20,20,1");
  CHECK(iterations("60,60,1") < 1.5 * plane);
  CHECK(iterations("40,40,1", "1,1000,1") < 2 * plane);
  CHECK(iterations("60,60,1", "1,1,1", 3) < 2 * plane);
}

TEST_CASE("Stiff steps take few sweeps") {
  Radiation const program;
  Settings const stiff{R"(boundary.default="vacuum")",
                       R"(time={end="1 ns", step="1 ns", method="euler"})", "angles.order=2",
                       "convergence.tolerance=1e-6"};
  auto const sweeps = [&](Settings settings) {
    settings.insert(settings.begin(), stiff.begin(), stiff.end());
    return largest(program.solve(settings)["history/iterations"]);
  };
  CHECK(sweeps({seven_groups, R"(mesh.box.zones=[8,8,8])", "material.scattering=0",
                "material.absorption=100 * (1 - exp(-E / T)) / E^3"}) <= 18);
  CHECK(
      sweeps(
          {R"(mesh.box={zones=[24,24,1], size="1 1 1 cm"})", R"(boundary.z-="reflecting")",
           R"(boundary."z+"="reflecting")",
           R"(material=[{absorption=200, heat_capacity=0.1, temperature="0.05 keV"},)"
           R"({absorption=0.2, heat_capacity=0.001, region={min="0 0.4 0 cm", max="1 0.6 1 cm"}}])"}) <=
      22);
}

}  // namespace
}  // namespace fluence::test
