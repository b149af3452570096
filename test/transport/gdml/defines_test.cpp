#include "sample.hpp"

namespace fluence::test {
namespace {

Sample placed_at(std::string const& attributes, std::string const& define = {}) {
  return {.define = define,
          .volumes = volume("a"),
          .world = physvol("a", "<position " + attributes + "/>")};
}

double x_of(Sample const& sample) {
  return sample.read().volumes.back().daughters.at(0).transform.origin.x;
}

double evaluate(std::string const& expression, std::string const& define = {}) {
  return x_of(placed_at("unit='cm' x='" + expression + "'", define));
}

TEST_CASE("Expressions have the values that CLHEP's evaluator gives") {
  auto const [expression, value] =
      GENERATE(table<std::string, double>({{" 1.e-3 ", 0.001},
                                           {".5+5.", 5.5},
                                           {"1 + 2*3", 7},
                                           {"(1+2)*3", 9},
                                           {"8-2-1", 5},
                                           {"2/-4*2", -1},
                                           {"-2^2", -4},
                                           {"-2**2", -4},
                                           {"2^3^2", 64},
                                           {"2**3**2", 64},
                                           {"2^-1", 0.5},
                                           {"2*-3", -6},
                                           {"2 - -3", 5},
                                           {"--3", 3},
                                           {"-1+2", 1},
                                           {"2*(-1e-1)", -0.2},
                                           {"1&lt;2", 1},
                                           {"1&amp;&amp;0", 0},
                                           {"2>=1+1", 1},
                                           {"pow(2, 10)", 1024},
                                           {"log(10)", 2.30258509299405},
                                           {"log10(1000)", 3},
                                           {"sin (1)", 0.841470984807897},
                                           {"cos(60*deg)", 0.5},
                                           {"atan2(1,2)", 0.463647609000806},
                                           {"min(3,-2)+max(3,-2)", 1},
                                           {"sqrt(abs(-16))", 4},
                                           {"pi", 3.14159265358979},
                                           {"2*e", 5.43656365691809},
                                           {"gamma", 0.577215664901533},
                                           {"10*cm", 100},
                                           {"m+um", 1000.001},
                                           {"keV", 0.001},
                                           {"tesla", 0.001},
                                           {"s", 1e9},
                                           {"g/1e21", 6.24150907446076},
                                           {"atm", 632420906.969737},
                                           {"henry", 1.602176634e-7}}));
  CAPTURE(expression);
  CHECK_THAT(evaluate(expression), WithinRel(value, 1e-13));
}

TEST_CASE("Lengths arrive in centimetres") {
  CHECK_THAT(x_of(placed_at("x='25'")), WithinRel(2.5));
  CHECK_THAT(x_of(placed_at("x='10*cm'")), WithinRel(10.0));
  CHECK_THAT(x_of(placed_at("x='2' unit='meter'")), WithinRel(200.0));
  CHECK_THAT(x_of(placed_at("x='3' unit='um'")), WithinRel(3e-4));
  CHECK_THAT(x_of(placed_at("x='2*cm' unit='cm'")), WithinRel(20.0));
}

TEST_CASE("Each kind of definition can use the ones before it") {
  CHECK_THAT(evaluate("total", R"(<constant name="n" value="4"/><variable name="i" value="n-1"/>
      <quantity name="gap" type="length" value="i" unit="cm"/>
      <quantity name="loss" value="20" unit="MeV/cm"/><matrix name="index" coldim="1" values="1"/>
      <expression name="total">
        n * gap
        + loss
      </expression>)"),
             WithinRel(122.0));
}

TEST_CASE("Matrix elements count from 1 in brackets, and from 0 in names") {
  std::string const define = R"(<matrix name="m" coldim="3" values="1 2 3 4 5 2*3"/>
      <matrix name="a_1" coldim="1" values=" 2 1 "/><matrix name="bad" coldim="2" values="1"/>)";
  CHECK_THAT(evaluate("m[2,1] + 10*m[1,3] + 100*m_1_2", define), WithinRel(634.0));
  CHECK_THAT(evaluate("m[a_1[1]][max(1, 2)]", define), WithinRel(5.0));
  for (std::string const text : {"m[3,1]", "m[1,4]", "m[0,1]", "m[1,0]", "m[1]"}) {
    check_refused(placed_at("x='" + text + "'", define), 7, "use indices from [1,1] to [2,3]");
  }
  check_refused(placed_at("x='m[1.5,1]'", define), 7, "an index is 1.5");
  check_refused(placed_at("x='m[1,1'", define), 7, "do not match");
  check_refused(placed_at("x='bad[1,1]'", define), 3, "its 1 values do not fill rows of 2");
}

TEST_CASE("Bad expressions are refused") {
  for (std::string const text : {"2*", "(1", "10cm", "1 2", "1,5", "mm=2", "sin(1,2)"}) {
    check_refused(placed_at("x='" + text + "'"), 6, "position in volume 'world': ");
  }
  check_refused(placed_at("x='1/0'"), 6, "cannot evaluate \"1/0\": its value is not finite");
  check_refused(placed_at("x='sqrt(-1)'"), 6, "not finite");
  check_refused(placed_at("x='1e305' unit='km'"), 6, "not finite");
  check_refused(placed_at("x='2*widht_x'", "<constant name='width_x' value='1'/>"), 6,
                "the name 'widht_x' is not defined; did you mean 'width_x'?");
}

TEST_CASE("A bad definition is refused where it is used") {
  auto const check = [](std::string const& define, std::string const& use, char const* message) {
    check_unused_fault({.define = define}, 2, message);
    check_refused({.define = define, .volumes = volume("a"), .world = physvol("a", use)}, 2,
                  message);
  };
  std::string const position = "<positionref ref='p'/>";
  check("<constant name='a' value='a'/>", "<position x='a'/>", "the name 'a' is not defined");
  check("<position name='p' x='1' unit='deg'/>", position,
        "position 'p': unit=\"deg\" is not a unit of length");
  check("<position name='p' x='1' unit='CM'/>", position, "did you mean 'cm'?");
  check("<rotation name='r' y='30' units='deg'/>", "<rotationref ref='r'/>",
        "rotation 'r': unknown attribute 'units'; did you mean 'unit'?");
}

TEST_CASE("As in ROOT, a name may be defined again, and the later one holds") {
  std::string const twice =
      "<constant name='a' value='1'/><constant name='b' value='a'/><constant name='a' value='2'/>";
  CHECK(evaluate("10*a + b", twice) == 21);
  check_warned({.define = twice}, 2, "already defined on line 2, and the later is used");
  CHECK(evaluate("L", "<constant name='L' value='3'/>") == 3);
  CHECK(x_of(placed_at("x='2' unit='m'", "<constant name='m' value='3'/>")) == 200);
  CHECK(evaluate("pi", "<constant name='pi' value='3.1415926'/>") == evaluate("pi"));
  CHECK_THAT(evaluate("TWOPI + Cos(0)"), WithinRel(7.28318530717959, 1e-13));
  CHECK(evaluate("TWOPI", "<constant name='TWOPI' value='6'/>") == 6);
}

}  // namespace
}  // namespace fluence::test
