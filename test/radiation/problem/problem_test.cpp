#include "radiation/problem/problem.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "radiation/material/planck.hpp"
#include "radiation/problem/opacity_law.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {
namespace {

using namespace radiation;
using Values = std::vector<double>;
using Overrides = std::vector<std::string>;

constexpr char const* slab = R"(solver = "radiation"
[mesh]
box = { zones = [4, 1, 1], size = "1 0.1 0.1 cm" }
[groups]
bounds = "0.01 1 4 keV"
[[material]]
absorption = "300 / T^3"
heat_capacity = 0.3
temperature = "0.01 keV"
[boundary]
default = "reflecting"
"x-" = { temperature = "1 keV" }
[time]
end = "1 ns"
step = "10 ps"
)";

constexpr char const* steady = R"(
mesh.sphere = { zones = 7, radius = "1 cm" }
[material]
absorption = 1
)";

/// One tetrahedron, with a face that is in both "lid" and "lid.2".
constexpr char const* tetrahedron = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
3
2 1 "lid"
2 2 "lid.2"
3 3 "core"
$EndPhysicalNames
$Nodes
4
1 0 0 0
2 1 0 0
3 0 1 0
4 0 0 1
$EndNodes
$Elements
3
1 2 2 1 1 1 2 3
2 2 2 2 1 1 2 3
3 4 2 3 1 1 2 3 4
$EndElements
)";

struct Inputs {
  Scratch scratch;

  io::Section load(Overrides const& overrides, std::string_view text = slab) const {
    return io::Section::load(scratch.write("in.toml", text), overrides);
  }
  Problem read(Overrides const& overrides, std::string_view text = slab) const {
    return read_problem(load(overrides, text));
  }
  Material material(Overrides const& overrides) const { return read(overrides).materials.at(0); }
};

Values at(std::shared_ptr<OpacityLaw const> const& opacity, double temperature) {
  Values groups(2, -1);
  opacity->fill(temperature, 1, groups);
  return groups;
}

Values mean_source(Material const& material, double start, double end) {
  Values groups(2, -1);
  material.source(start, end, groups);
  return groups;
}

auto near(double value) { return WithinRel(value, 1e-12); }

}  // namespace

TEST_CASE_METHOD(Inputs, "A slab is read in cm, ns and keV, with defaults") {
  Problem const problem = read({});
  CHECK(problem.mesh.zones.size() == 4);
  CHECK(problem.quadrature.size() == 80);
  CHECK(problem.bounds == Values{0.01, 1, 4});
  CHECK(problem.time->step == 0.01);
  CHECK(!problem.time->adapts);
  CHECK(problem.convergence.tolerance == 1e-6);
  CHECK(problem.convergence.max_sweeps == 500);
  CHECK(!problem.sweep.gpu_memory);

  Material const& material = problem.materials.at(0);
  CHECK(material.radiation_temperature == 0.01);
  CHECK(material.heat_capacity_at.line == 8);
  CHECK(at(material.absorption, 2) == Values{37.5, 37.5});
  CHECK(at(material.scattering, 2) == Values{0, 0});
  CHECK(mean_source(material, 0, 1) == Values{0, 0});
  CHECK(problem.heat.view(InPlace{})(problem.materials[0].heat, 2).energy == 0.6);

  for (NamedSet const& side : problem.mesh.boundaries) {
    Boundary const& boundary = problem.boundaries.at(problem.face_boundary[side.members.at(0)]);
    CHECK(boundary.reflects == (side.name != "x-"));
    CHECK(boundary.temperature(0.5) == (side.name == "x-" ? 1 : 0));
  }
}

TEST_CASE_METHOD(Inputs, "A steady grey problem needs only a mesh and a material") {
  Problem const problem = read({}, steady);
  CHECK(!problem.time);
  CHECK(problem.groups() == 1);
  CHECK(problem.convergence.max_sweeps == 5000);
  CHECK(problem.materials.at(0).temperature == 0);
  CHECK(!problem.boundaries.at(0).reflects);
}

TEST_CASE_METHOD(Inputs, "The optional keys are read") {
  Problem const problem =
      read({"angles={polar=2,azimuthal=3}", "groups={count=3,min='10 eV',max='10 keV'}",
            "time={end='1 sh',initial_step='1 fs'}", "convergence.history=0", "sweep.mode=streamed",
            "sweep.gpu_memory=8 GB", "sweep.batch_angles=5", "sweep.batch_groups=99",
            "output.snapshots=['0.5 0.1 ns','100 ps']"});
  CHECK(problem.quadrature.size() == 48);
  CHECK_THAT(problem.bounds.at(1), near(0.1));
  CHECK(problem.bounds.at(3) == 10);
  CHECK(problem.time->adapts);
  CHECK(problem.time->max_step == 10);
  CHECK(problem.time->max_change == infinity);
  CHECK(problem.time->controls_error());
  CHECK(problem.time->tolerance == 0.01);
  CHECK(problem.convergence.history == 0);
  CHECK(problem.sweep.mode == Residency::streamed);
  CHECK(problem.sweep.gpu_memory == 8'000'000'000U);
  CHECK(problem.sweep.batch_angles == 5U);
  CHECK(problem.sweep.batch_groups == 3U);
  CHECK(problem.output.snapshots == Values{0.1, 0.5});
}

TEST_CASE_METHOD(Inputs, "Entries override key by key, and the input as run does the same") {
  io::Section const first =
      load({"material.1={region={min='0 0 0 cm',max='0.625 1 1 cm'},source=2,scattering=[1,3]}",
            "material.2={region={min='0.5 0 0 cm',max='1 1 1 cm'},temperature='2 keV'}"});
  Problem const given = read_problem(first);
  io::Section const second = load({}, first.text());
  for (Problem const& problem : {given, read_problem(second)}) {
    REQUIRE(problem.zone_material == std::vector<std::uint32_t>{0, 0, 1, 2});
    for (std::size_t i = 0; i < 3; ++i) {
      Material const& material = problem.materials[i];
      CHECK(at(material.absorption, 1) == Values{300, 300});
      CHECK(at(material.scattering, 1) == (i < 2 ? Values{1, 3} : Values{0, 0}));
      CHECK(mean_source(material, 0, 1) == (i < 2 ? Values{2, 2} : Values{0, 0}));
      CHECK(material.radiation_temperature == (i == 0 ? 0.01 : 2));
      CHECK(problem.heat.view(InPlace{})(problem.materials[i].heat, 1).capacity == 0.3);
    }
  }
  CHECK(second.text() == first.text());
  CHECK_THAT(first.text(), mentions("radiation_temperature = \"2 keV\""));
}

TEST_CASE_METHOD(Inputs, "Formulas follow the usual rules") {
  auto const [formula, value] = GENERATE(table<std::string, double>({
      {"10 - T^2", 6},
      {"5 + (-T^2)", 1},
      {"T^-3", 0.125},
      {"T^3^2", 512},
      {"2.5D-1 * T + 1.d1", 10.5},
      {"5\u00A0\u2212 T", 3},
      {"T**3 / 2 / T", 2},
      {"ln (exp(T)) + log(exp(1)) + log10(1e2)", 5},
      {"min(5, T, 3) * max(T, .5e1) * abs(-sqrt(4))", 20},
      {"T <= 2 && T != 1 ? pi : 0", pi},
      {"T > 3 ? 1 : T >= 2 ? 7 : 9", 7},
      {"SQRT(2 * T) * Pi", 2 * pi},
      {"300 / T^3 1/m", 0.375},
      {"(1 + T)/mm", 30},
      {"21/cm", 21},
      {"5 cm^-1", 5},
      {"T / eV", 2000},
      {"T > 2e7 K && T / K < 3e7 ? 1 : 0", 1},
      {"(T / 500 eV)^2 * 1/m", 0.16},
      {"4 * a * c * T^3", 32 * radiation_constant * light_speed},
  }));
  CAPTURE(formula);
  CHECK_THAT(at(material({"material.absorption=" + formula}).absorption, 2)[1], near(value));
}

TEST_CASE_METHOD(Inputs, "Opacities use each group's E, a floor on T and a cap") {
  Material const larsen = material(
      {"material.absorption=27 * (1 - exp(-E / T)) / E^3", "material.scattering=[0.5, 'E * T']"});
  CHECK_THAT(at(larsen.absorption, 0)[0], near(27000));
  CHECK_THAT(at(larsen.absorption, 2)[1], near(27 * (1 - std::exp(-1)) / 8));
  CHECK(at(larsen.scattering, 3) == Values{0.5, 6});
  CHECK_THAT(at(larsen.scattering, 0)[1], near(2e-6));
  CHECK(at(material({}).absorption, 0)[0] == 1e20);
  CHECK(at(material({"material.absorption=exp(1 / T)"}).absorption, 1e-3)[0] == 1e20);
  CHECK_THROWS_WITH(at(material({"material.absorption=1 / (1 - T)"}).absorption, 1),
                    mentions("is inf at T = 1 keV"));
}

TEST_CASE_METHOD(Inputs, "Tables are exact for power laws, and hold their edges") {
  scratch.write("opacity.csv", "E,T,value\n10,1,10\n0.01,1,0.01\n0.01,10,1e-4\n10,10,0.1\n");
  scratch.write("as saved.csv",
                "Gold, cold\r\nT;value;E;\r\n1;10;10\r\n1;0,01;0,01\r\n10;1D-4;0,01\r\n10;0,1;10");
  scratch.write("units.csv",
                "E [MeV],T_eV,value (1/m)\n0.01,1e3,1e3\n1e-5,1e3,1\n1e-5,1e4,0.01\n0.01,1e4,10\n");
  std::string const table = GENERATE(
      "{table='units.csv'}", "{T='1 10 keV',E=['10 eV','10*keV'],values='1 1000 0.01 10 /m'}",
      "{table='opacity.csv'}", "{table='as saved.csv'}",
      "{T=[1,10],E=[0.01,10],values=[[0.01,10],[1e-4,0.1]]}");
  Problem const problem = read({"material.absorption=" + table,  // E / T^2
                                "material.scattering={T=[0,1,2],values=[4,2,0]}",
                                "material.heat_capacity={T=[1,2],values=[1,8]}"});
  Material const& material = problem.materials.at(0);
  CHECK(problem.files.size() == (table.starts_with("{table") ? 1 : 0));
  CHECK_THAT(at(material.absorption, 2)[0], near(0.025));
  CHECK_THAT(at(material.absorption, 0)[1], near(2));
  CHECK_THAT(at(material.absorption, 99)[1], near(0.02));
  CHECK(at(material.scattering, 0.5) == Values{3, 3});
  CHECK(at(material.scattering, 1.5) == Values{1, 1});
  CHECK_THAT(problem.heat.view(InPlace{})(problem.materials[0].heat, 3).energy,
             near(1 + 15.0 / 4 + 8));
}

TEST_CASE_METHOD(Inputs, "A heat capacity may have a unit") {
  // 1 keV is 11604518 K.
  for (char const* text :
       {"1e15 J/m^3/K", "1e9*J/cm³/K", "1e16 erg / cm3 / K", "1.1604518e20 erg/cm3/eV"}) {
    Problem const problem = read({std::string("material.heat_capacity=") + text});
    CHECK_THAT(problem.heat.view(InPlace{})(problem.materials[0].heat, 1).energy,
               WithinRel(11604518, 1e-7));
  }
}

TEST_CASE_METHOD(Inputs, "A narrow latent heat in a formula is not missed") {
  Problem const problem = read({"material.heat_capacity=T > 0.7 && T < 0.700001 ? 1e6 : 0"});
  CHECK_THAT(problem.heat.view(InPlace{})(problem.materials[0].heat, 1).energy, WithinRel(1, 1e-8));
}

TEST_CASE_METHOD(Inputs, "A source is averaged over the step, whatever jumps in it") {
  auto const [formula, start, end, mean] = GENERATE(table<std::string, double, double, double>({
      {"t < 0.3336 ? 0.411 : 0", 0.3, 0.4, 0.411 * 0.336},
      {"t <= 0.3336 ? 0.411 : 0", 0.3336, 0.4, 0},
      {"t < 0.3336 ? 0.411 : 0", 0.3, 0.3336, 0.411},
      {"t < 10 / c ? 1 : 0", 0.3, 0.4, (10 / light_speed - 0.3) / 0.1},
      {"t > 0.5 && t < 0.5009765625 ? 1024 : 0", 0, 0.9, 1 / 0.9},
      {"t > 500 ps && t < 500.9765625*ps ? 1024 : 0", 0, 0.9, 1 / 0.9},
      {"2e18 * t W/cm^3", 0, 1, 1},
      {"3e25*erg/cm3/s", 0, 1, 3},
      {"sqrt(t)", 0, 1, 2.0 / 3},
      {"E * exp(-9 * t)", 0, 1, -2 * std::expm1(-9) / 9},
      {"3 * t", 0.5, 0.5, 1.5},
      {"{t=[0,0.5],values=[0,2]}", 0, 1, 1.5},
  }));
  CAPTURE(formula);
  CHECK_THAT(mean_source(material({"material.source=" + formula}), start, end)[1], near(mean));
}

TEST_CASE_METHOD(Inputs, "A window limits a source, which need only be valid inside it") {
  std::string const window = "material.source_window=0.25 0.5 ns";
  Material const constant = material({"material.source=[4, 8]", window});
  CHECK(mean_source(constant, 0, 1) == Values{1, 2});
  CHECK(mean_source(constant, 0.5, 1) == Values{0, 0});
  CHECK(mean_source(constant, 0.3, 0.3) == Values{4, 8});
  Material const falling = material({"material.source=0.5 - t", window});
  CHECK_THAT(mean_source(falling, 0, 1)[1], near(1.0 / 32));
  CHECK(mean_source(falling, 0.6, 1) == Values{0, 0});
}

TEST_CASE_METHOD(Inputs, "A boundary's temperature may follow time") {
  auto const [temperature, value] = GENERATE(table<std::string, double>({
      {"1 + t", 1.5},
      {"1.5*keV", 1.5},
      {"1500 * eV", 1.5},
      {"1.5D3eV", 1.5},
      {"200*t*eV", 0.1},
      {"(100 + 200 * t)*eV", 0.2},
      {"1 + t*keV", 1.5},
      {"min(t / 2000 ps, 1) * 4*MeV", 1000},
      {"t < 1*ns ? 300*eV : 10*eV", 0.3},
      {"1 keV + t^2 eV", 1.00025},
      {"2\u00A0kiloelectronvolts", 2},
      {"t < 1 ? 200 * t : 0 eV", 0.1},
      {"0.1 * sin(2 * pi * t)^2 + 1e-3 keV", 1e-3},
      {"cos(pi * t / 2) - 1e-16", std::sqrt(0.5)},
      {"{t=[0.25,1.25],values=[1,5]}", 2},
      {"{t='250 1250 ps',values='100 500 eV'}", 0.2},
  }));
  CAPTURE(temperature);
  Problem const problem = read({"boundary.default.temperature=" + temperature});
  CHECK_THAT(problem.boundaries.at(0).temperature(0.5), near(value));
}

TEST_CASE_METHOD(Inputs, "Fluence's own words may be in any case") {
  Problem const problem =
      read({"material.region=ALL", "boundary={default='Reflecting','X+'='VACUUM'}",
            "sweep.mode=Streamed", "sweep.gpu_memory=Auto", "convergence.history=03"});
  CHECK(problem.sweep.mode == Residency::streamed);
  CHECK(problem.convergence.history == 3);
  for (NamedSet const& side : problem.mesh.boundaries) {
    CHECK(problem.boundaries.at(problem.face_boundary[side.members.at(0)]).reflects ==
          (side.name != "x+"));
  }
}

TEST_CASE_METHOD(Inputs, "A mesh file gives names, which may overlap if their conditions agree") {
  scratch.write("one.msh", tetrahedron);
  Overrides overrides{"mesh={file='one.msh',unit='m'}", "material.region=core",
                      "boundary={lid={temperature='1 keV'},'lid.2'={temperature='1000 eV'}}"};
  Problem const problem = read(overrides);
  CHECK(problem.mesh.nodes.at(1).x == 100);
  CHECK(problem.files.size() == 1);
  CHECK(std::count(problem.face_boundary.begin(), problem.face_boundary.end(), 0) == 5);
  overrides.emplace_back("boundary.lid=reflecting");
  CHECK_THROWS_WITH(read(overrides), mentions("shares faces with 'lid', whose condition differs"));
}

TEST_CASE_METHOD(Inputs, "Bad input is refused with its cause") {
  scratch.write("gap.csv", "T,E,value\n1,1,1\n1,2,1\n2,1,1\n");
  scratch.write("twice.csv", "T,value\n1,1\n2,1\n1,3\n");
  scratch.write("unit.csv", "T,E (cm),value\n1,1,1\n");
  scratch.write("negative.csv", "T,value\n1,1\n2,-1\n");
  std::pair<char const*, char const*> const cases[] = {
      {"mesh={}", "there is no mesh"},
      {"mesh.sphere.zones=9", "comes with mesh.box"},
      {"mesh.unit=mm", "only to a mesh file"},
      {"mesh={file='gap.csv',unit='ell'}", "unknown unit, 'ell'"},
      {"mesh.box.zones=[4,0,1]", "is not a count"},
      {"mesh.box.zones=[4294967296,4294967296,1]", "too many zones"},
      {"mesh.box.size=1 1 cm", "wrong number of values"},
      {"mesh.box.size=1 1 1e30 cm", "is out of range"},
      {"mesh.box.grading=[1,-2,1]", "is not a ratio in range"},
      {"mesh={sphere={zones=9,radius='0 cm'}}", "is not positive"},
      {"angles.order=7", "is odd"},
      {"angles.polar=2", "angles.azimuthal is missing"},
      {"angles={polar=2,order=4}", "either order, or polar"},
      {"angles={polar=99,azimuthal=99}", "9801 angles per octant"},
      {"groups.bounds=1 keV", "makes no group"},
      {"groups.bounds=1 3 3 keV", "does not ascend"},
      {"groups.bounds=[1,2]", "has no unit"},
      {"groups.count=4", "either bounds, or count"},
      {"groups={count=4,min='2 keV',max='1 keV'}", "is not above min"},
      {"material=3", "write [[material]]"},
      {"material.absorbtion=1", "'material[0].absorbtion'; did you mean 'absorption'?"},
      {"material.absorption=-1", "is negative"},
      {"material.absorption=nan", "finite"},
      {"material.absorption=1/0", "is not finite"},
      {"material.absorption=[1,2,3]", "has 3 values for 2 groups"},
      {"material.absorption=[]", "has 0 values for 2 groups"},
      {"material.absorption=300 / t^3", "uses 't'"},
      {"material.absorption=300 / (T", "is not a valid formula"},
      {"material.absorption=T = 3", "has an assignment"},
      {"material.absorption=1,5", "has a comma"},
      {"material.absorption=3 × T", "uses '×'"},
      {"material.absorption=3 % T", "cannot be read from '% T'"},
      {"material.absorption=5 keV", "nothing that it measures"},
      {"material.absorption=2 * K * T", "uses 'K'"},
      {"material.source=t / h", "uses 'h'"},
      {"material.absorption=5 mm", "uses 'mm'"},
      {"material.absorption=T + 5/m", "use brackets"},
      {"material.source=t * keV", "nothing that it measures"},
      {"boundary.x+.temperature=100 + 50*t*eV", "use brackets"},
      {"material.absorption=log(T)", "at T = 0.01 keV"},
      {"material.scattering=1 - E", "is -1 at T = 1e-06 keV in group 2"},
      {"material.absorption={table='gap.csv'}", "3 rows do not fill a grid"},
      {"material.absorption={table='twice.csv'}",
       "twice.csv:4: this row repeats the point of line 2"},
      {"material.absorption={table='negative.csv'}", "negative.csv:3: this row has a negative"},
      {"material.absorption={table='unit.csv'}", "'E' cannot be in 'cm'"},
      {"material.absorption={T=[2,1],values=[1,1]}", "does not ascend"},
      {"material.absorption={T=[1,2],values=[1]}", "list 2 numbers"},
      {"material.absorption={T=[1,2],E=[1,2],values=[[1],[1,2,3]]}", "rows of different lengths"},
      {"material.heat_capacity=E", "depends on E"},
      {"material.heat_capacity=1 / T", "gives no energy"},
      {"material.heat_capacity=0.001 - T", "above 0.001 keV"},
      {"material.0={absorption=1,temperature='1 keV'}", "heat_capacity is missing"},
      {"material.0={scattering=1}", "temperature is missing"},
      {"material.temperature=1", "has no unit"},
      {"material.temperature=-1 keV", "is negative"},
      {"material.source=0.5 - t", "at t = 0.503906 ns"},
      {"material.source=1 - E", "is -1 in group 2"},
      {"material.source_window=1 0.5 ns", "is not an interval"},
      {"material.region=alll", "did you mean 'all'?"},
      {"material.region={min='0 0 0 cm',max='0.1 1 1 cm'}", "holds no zone"},
      {"material.region={min='0 0 0 cm',max='0.5 1 1 cm'}", "covers 2 of the 4 zones"},
      {"material.region={min='2 0 0 cm',max='1 1 1 cm'}", "is below min"},
      {"boundary.left=vacuum", R"(use one of "default", "x-", "x+")"},
      {"boundary.x+=mirror", "is not a boundary condition"},
      {"boundary.x+.temperature='1'", "has no unit"},
      {"boundary.x+.temperature=1 cm", "has a unit of length"},
      {"boundary.x+.temperature=1 - 2 * t", "at t = 0.503906 ns"},
      {"boundary.x+.temperature=1e90 * t", "keep it from 0 to 1e+09"},
      {"boundary.x+.temperature={t=[0.3,0.3001,0.3002],values=[1,1e10,1]}", "at t = 0.3001 ns"},
      {"time.end=1e9 s", "in.toml:15: time.step = \"10 ps\" makes 1e+20 steps"},
      {"time.step=0 ns", "is not positive"},
      {"time={end='1 ns'}", "time.step is missing"},
      {"time.method=rk4", "euler"},
      {"time.tolerance=0.5", "time.tolerance"},
      {"time.max_change=0.2", "is for adaptive steps"},
      {"convergence.tolerance=0", "is out of range"},
      {"convergence.history=some", "write \"auto\""},
      {"sweep.gpu_memory=8", "has no unit"},
      {"sweep.gpu_memory=0 GB", "is out of range"},
      {"sweep.batch_groups=0", "is out of range"},
      {"output.snapshots=0.5 2 ns", "outside the run"},
  };
  for (auto const& fault : cases) {
    CAPTURE(fault.first);
    CHECK_THROWS_WITH(read({fault.first}), mentions(fault.second));
  }
  CHECK_THROWS_WITH(read({"groups.bounds=0 1 keV", "material.absorption=1 / E"}),
                    mentions("lower bound is 0"));
  CHECK_THROWS_WITH(read({"material.absorption=E"}, steady), mentions("the problem is grey"));
  CHECK_THROWS_WITH(read({"material.source=t"}, steady), mentions("the problem is steady"));
  CHECK_THROWS_WITH(read({"output.snapshots=1 ns"}, steady), mentions("with a [time] table"));
  CHECK_THROWS_WITH(read({}, ""), mentions("material is missing"));
}

TEST_CASE_METHOD(Inputs, "A formula that goes bad during the run is refused then, with its line") {
  CHECK_THROWS_WITH(at(material({"material.absorption=sqrt(1 - T)"}).absorption, 2),
                    mentions("nan at T = 2 keV"));
  std::string text = slab;
  text.insert(text.find("heat_capacity"), "source = 'abs(t * 3 - 1) < 1e-3 ? 1 / 0 : 1'\n");
  Material const pulsed = read({}, text).materials.at(0);
  CHECK_THROWS_WITH(mean_source(pulsed, 0.3333, 0.4),
                    mentions("in.toml:8:") && mentions("is inf at t"));
}

TEST_CASE_METHOD(Inputs, "Sizes and their products have limits") {
  auto const counting = [](int count, std::string const& separator) {
    std::string text = "1";
    for (int i = 2; i <= count; ++i) text += separator + std::to_string(i);
    return text;
  };
  std::string const deep = std::string(9999, '(') + "T" + std::string(9999, ')');
  CHECK(at(material({"material.absorption=" + deep}).absorption, 2)[0] == 2);
  CHECK_THROWS_WITH(read({"material.absorption=+" + deep}), mentions("20000 characters or more"));
  CHECK_THROWS_WITH(read({"groups.bounds=" + counting(10002, " ") + " eV"}),
                    mentions("makes 10001 groups"));
  std::string const groups = "groups={count=10000,min='1 eV',max='1 keV'}";
  CHECK_THROWS_WITH(read({groups, "material.source=E+" + counting(999, "+")}),
                    mentions("characters for each of 10000 groups"));
  std::string const list = "[" + counting(2000, ",") + "]";
  CHECK_THROWS_WITH(
      read({groups, "material.absorption={E=[1],T=" + list + ",values=" + list + "}"}),
      mentions("2000 temperatures for each of 10000 groups"));
}

TEST_CASE_METHOD(Inputs, "An entry may cover some of the zones of earlier ones, or all of them") {
  Problem const problem =
      read({"material.1={region={min='0 0 0 cm',max='0.5 1 1 cm'},scattering=1}",
            "material.2={absorption=2}",
            "material.3={region={min='0 0 0 cm',max='0.75 1 1 cm'},absorption=3}"});
  REQUIRE(problem.zone_material == std::vector<std::uint32_t>{0, 0, 1, 2});
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK(at(problem.materials[i].absorption, 1)[0] == (i < 2 ? 3 : 2));
    CHECK(at(problem.materials[i].scattering, 1)[0] == (i < 1 ? 1 : 0));
  }
}

}  // namespace fluence::test
