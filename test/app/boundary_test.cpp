#include <numbers>

#include "app/radiation_program.hpp"
#include "core/vec3.hpp"

namespace fluence::test {
namespace {

constexpr double black_body_power = radiation_constant * light_speed / 4;  // at 1 keV

/// Equal wedges of a pipe of radius 1 cm and length 3 cm. The boundaries are "entrance", "wall"
/// and, unless the wedges close, "sides".
struct Pipe {
  static constexpr int rings = 3;
  static constexpr int layers = 9;

  double degrees = 0;
  int wedges = 1;
  Vec3 axis{0, 0, 1};

  std::string msh() const {
    int const planes = std::abs(degrees * wedges - 360) < 1e-9 ? wedges : wedges + 1;
    int const per_layer = 1 + rings * planes;
    std::string text = fmt::format(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n{}\n2 1 \"entrance\"\n2 2 \"wall\"\n"
        "{}$EndPhysicalNames\n$Nodes\n{}\n",
        planes > wedges ? 3 : 2, planes > wedges ? "2 3 \"sides\"\n" : "",
        per_layer * (layers + 1));
    for (int n = 0; n < per_layer * (layers + 1); ++n) {
      int const layer = n / per_layer;
      int const ring = (n % per_layer + planes - 1) / planes;
      double const angle = (n % per_layer + planes - 1) % planes * degrees * std::numbers::pi / 180;
      Vec3 const at = from_frame_of(axis, {std::cos(angle) * ring / rings,
                                           std::sin(angle) * ring / rings, 3.0 * layer / layers});
      text += fmt::format("{} {} {} {}\n", n + 1, at.x, at.y, at.z);
    }

    auto const node = [&](int ring, int plane, int layer) {
      return 1 + layer * per_layer + (ring == 0 ? 0 : 1 + (ring - 1) * planes + plane % planes);
    };
    std::string elements;
    int count = 0;
    auto const add = [&](int type, int group, std::vector<int> const& nodes) {
      elements += fmt::format("{} {} 2 {} {}", ++count, type, group, group + 1);
      for (int const each : nodes) elements += fmt::format(" {}", each);
      elements += '\n';
    };
    for (int k = 0; k < layers; ++k) {
      auto const add_upright = [&](int group, int a, int b) {
        add(3, group, {a, b, b + per_layer, a + per_layer});
      };
      for (int j = 0; j < wedges; ++j) {
        add_upright(2, node(rings, j, k), node(rings, j + 1, k));
        for (int i = 0; i < rings; ++i) {
          std::vector nodes{node(i, j, k), node(i + 1, j, k), node(i + 1, j + 1, k)};
          if (i > 0) nodes.push_back(node(i, j + 1, k));
          if (k == 0) add(i > 0 ? 3 : 2, 1, nodes);
          for (int c = 0; c < (i > 0 ? 4 : 3); ++c) nodes.push_back(nodes[c] + per_layer);
          add(i > 0 ? 5 : 6, 0, nodes);
          if (planes == wedges) continue;
          if (j == 0) add_upright(3, node(i, 0, k), node(i + 1, 0, k));
          if (j == wedges - 1) add_upright(3, node(i, wedges, k), node(i + 1, wedges, k));
        }
      }
    }
    return text + fmt::format("$EndNodes\n$Elements\n{}\n{}$EndElements\n", count, elements);
  }
};

/// A hot disc shines down an empty pipe.
class PipeRuns : public Radiation {
 public:
  PipeRuns() {
    write("in.toml", R"(solver = "radiation"
mesh.file = "pipe.msh"
material.absorption = 0
boundary.entrance.temperature = "1 keV"
)");
  }

  Results solve(Pipe const& pipe, Settings settings = {}, int ranks = 1) const {
    write("pipe.msh", pipe.msh());
    if (pipe.degrees * pipe.wedges < 359) settings.emplace_back("boundary.sides=reflecting");
    return Radiation::solve(settings, ranks);
  }

  /// The mean of E / a T^4 in the last layer.
  double at_the_end(Pipe const& pipe) const {
    Results results = solve(pipe);
    std::vector<double> const& centres = results["zones/centre"].numbers;
    double energy = 0;
    double volume = 0;
    for (std::size_t z = 0; 3 * z < centres.size(); ++z) {
      Vec3 const centre{centres[3 * z], centres[3 * z + 1], centres[3 * z + 2]};
      if (dot(centre, pipe.axis) < 3 - 3.0 / Pipe::layers) continue;
      volume += results["zones/volume"].numbers[z];
      energy += results["zones/volume"].numbers[z] * results["zones/radiation_energy"].numbers[z];
    }
    return energy / volume / radiation_constant;
  }
};

}  // namespace

TEST_CASE("A black body lets in a c T^4 / 4 at any tilt, and cold matter absorbs all of it") {
  std::string const angles =
      GENERATE("angles={order=2}", "angles={order=8}", "angles={polar=3,azimuthal=1}");
  Vec3 const axis = GENERATE(Vec3{0, 0, 1}, unit({1, 1, 0}), unit({1, 2, 3}));
  Results results = PipeRuns().solve({90, 4, axis}, {angles, "material.absorption=1e8"});
  double const power = 2 * black_body_power;  // the entrance is a square with a diagonal of 2 cm
  CHECK_THAT(results["history/inflow_energy"].numbers.at(0), WithinRel(power, 1e-12));
  double absorbed = 0;
  for (std::size_t z = 0; z < results["zones/volume"].numbers.size(); ++z) {
    absorbed += 1e8 * light_speed * results["zones/volume"].numbers[z] *
                results["zones/radiation_energy"].numbers[z];
  }
  CHECK_THAT(absorbed, WithinRel(power, 1e-5));
}

TEST_CASE("Black plates exchange a c / 4 times the difference of their fourth powers") {
  // The cooler plate sends its own B, so E gives the flux from the hotter. The cosine is 1 /
  // sqrt(3).
  Radiation const program;
  program.write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [2, 1, 1], size = "1 1 1 cm" }
angles.order = 2
convergence.tolerance = 1e-12
material.absorption = 0
boundary = { default = "reflecting", "x-".temperature = "1 keV", "x+".temperature = "0.8 keV" }
)");
  Results results = program.solve({});
  double const cooler = std::pow(0.8, 4);
  double const hotter =
      2 * results["zones/radiation_energy"].numbers.at(0) / radiation_constant - cooler;
  double const net = radiation_constant * light_speed * (hotter - cooler) / (2 * std::sqrt(3.0));
  CHECK_THAT(net, WithinRel(black_body_power * (1 - cooler), 1e-10));
  CHECK_THAT(results["history/outflow_energy"].numbers.at(0),
             WithinRel(black_body_power * (1 + cooler), 1e-10));
}

TEST_CASE("An oven with walls and mirrors at any angles comes to a T^4") {
  std::string const angles = GENERATE("angles={order=2}", "angles={order=6}");
  std::string const wall = GENERATE("reflecting", R"({temperature="1 keV"})");
  Results results = PipeRuns().solve(
      {23, 3, unit({1, 2, 3})},
      {angles, "boundary.wall=" + wall, "material.scattering=2",
       R"(boundary.default={temperature="1 keV"})", "convergence.tolerance=1e-10"});
  CHECK(mismatch(results["zones/radiation_energy"].numbers, {radiation_constant}) < 1e-8);
}

TEST_CASE("A sector between mirrors agrees with the whole pipe") {
  auto const [degrees, axis] = GENERATE(table<double, Vec3>({{10, {0, 0, 1}},
                                                             {30, {0, 0, 1}},
                                                             {45, {0, 0, 1}},
                                                             {60, {1, 0, 0}},
                                                             {360.0 / 19, {0, 1, 0}}}));
  CAPTURE(degrees);
  PipeRuns const runs;
  double const whole =
      runs.at_the_end({degrees, static_cast<int>(std::lround(360 / degrees)), axis});
  CHECK_THAT(runs.at_the_end({degrees, 1, axis}), WithinRel(whole, 0.05));
}

TEST_CASE("A sector's answer depends neither on its axis, nor on its angle dividing the circle") {
  PipeRuns const runs;
  double const upright = runs.at_the_end({15});
  CHECK_THAT(runs.at_the_end({15, 1, unit({1, -2, 3})}), WithinRel(upright, 1e-4));
  CHECK_THAT(runs.at_the_end({17}), WithinRel(upright, 0.05));
}

TEST_CASE("A pipe with a curved mirror for its wall passes all that enters") {
  Results results =
      PipeRuns().solve({360.0 / 43, 43}, {"angles.order=4", "boundary.wall=reflecting"});
  // A diffuse wall would send most of it back, and E would fall fourfold along the pipe.
  std::vector<double> const& energies = results["zones/radiation_energy"].numbers;
  CHECK(mismatch(energies, {energies.at(0)}) < 1e-4);
}

TEST_CASE("Fitted and interpolated mirrors conserve energy, on any ranks and streamed") {
  PipeRuns const runs;
  Pipe const pipe{37, 1, unit({1, 2, 3})};
  Settings settings{"angles.order=2", R"(groups.bounds="0.01 2 50 keV")",
                    R"(material={absorption=1,heat_capacity=0.02,temperature="0.3 keV"})",
                    R"(time={method="euler",end="0.004 ns",step="0.002 ns"})",
                    "convergence.tolerance=1e-11"};
  Results alone = runs.solve(pipe, settings);
  check_balance(alone, 0.02, 1e-10);
  settings.emplace_back("sweep.mode=streamed");
  Results shared = runs.solve(pipe, settings, 3);
  check_same(shared, alone, 1e-8);
}

}  // namespace fluence::test
