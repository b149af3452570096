#include "app/radiation_program.hpp"

namespace fluence::test {
namespace {

/// Steady problems in an oven at 1 keV, so that E = a T^4 everywhere.
class Oven : public Radiation {
 public:
  Oven() {
    write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [6, 6, 6], size = "1 1 1 cm" }
angles.order = 4
boundary.default = { temperature = "1 keV" }
)");
  }

  double error(Settings const& settings, int ranks = 1) const {
    return mismatch(solve(settings, ranks)["zones/radiation_energy"].numbers, {radiation_constant});
  }

  static std::string cavity_in(double scattering) {
    return fmt::format(R"(material=[{{scattering={}}}, {{scattering=0, region={}}}])", scattering,
                       R"({min="0.3 0.3 0.3 cm", max="0.7 0.7 0.7 cm"})");
  }
};

TEST_CASE_METHOD(Oven, "A cavity in a thick scatterer ends within the tolerance") {
  for (double const scattering : {1e2, 1e4, 1e7}) {
    for (double const tolerance : {1e-5, 1e-7}) {
      CHECK(error({cavity_in(scattering), fmt::format("convergence.tolerance={}", tolerance)}) <
            tolerance);
    }
  }
  CHECK(error({cavity_in(1e6)}, 2) < 1e-6);
  CHECK(error({cavity_in(1e6), "angles.order=8"}) < 1e-6);
  CHECK(error({cavity_in(1e2), "convergence.history=0"}) < 1e-6);
}

TEST_CASE_METHOD(Oven, "A slow iteration between mirrors ends within the tolerance") {
  CHECK(error({R"(mesh.box={zones=[12,2,2], size="12 1 1 cm"})", "material=[{scattering=0.01}]",
               R"(boundary={default="reflecting", "x-"={temperature="1 keV"}})",
               "convergence.tolerance=1e-4"}) < 1e-4);
}

TEST_CASE_METHOD(Oven, "An iteration that rounding has stopped still ends") {
  CHECK(error({cavity_in(1e7), "convergence.tolerance=1e-9", "convergence.max_sweeps=100"}) < 1e-7);
}

}  // namespace
}  // namespace fluence::test
