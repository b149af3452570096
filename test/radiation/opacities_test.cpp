#include "radiation/model/opacities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace fluence::test {
namespace {

using namespace radiation;

/// More zones than one block of the search for scattering shares, and E = 0.1, 2 and 6 keV.
constexpr char const* rod = R"(solver = "radiation"
mesh.box = { zones = [150, 1, 1], size = "150 1 1 cm" }
angles.order = 2
groups.bounds = "0.01 1 4 9 keV"
time = { end = "1 ns", step = "1 ns", method = "euler" }
[[material]]
heat_capacity = 0
temperature = "0.5 keV"
)";
constexpr std::uint32_t rod_zones = 150;
constexpr std::array rod_energies{0.1, 2.0, 6.0};

Problem read_rod(std::string const& keys) {
  Scratch const scratch;
  return read_problem(io::Section::load(scratch.write("in.toml", rod + keys), {}));
}

struct Evaluated {
  std::vector<Opacity> opacities;
  std::vector<double> shares;
};

/// Runs the kernels for the rod with these further keys. Zones past the temperatures have the last.
Evaluated evaluate(std::string const& keys, std::vector<double> temperatures, double step = 1) {
  use_device();
  Problem const problem = read_rod(keys);
  Model const model(problem);
  exec::Uploader memory;
  StateView state;
  state.domain = model.domain.view(memory);
  state.groups = problem.groups();
  state.step = step;
  state.time_opacity = step > 0 ? 1 / (light_speed * step) : 0;
  state.opacity = memory.zeros<Opacity>(std::size_t{rod_zones} * state.groups);
  state.scratch = memory.zeros(1);
  temperatures.resize(rod_zones, temperatures.back());
  std::vector<ZoneMeans> means(rod_zones);
  for (std::size_t z = 0; z < rod_zones; ++z) means[z].opacity_temperature = temperatures[z];
  Opacities const opacities(model);
  exec::Array const zones(means);
  opacities.set(state, zones.span());
  return {exec::download(state.opacity), opacities.scattering_shares(state)};
}

double scattering_at(std::string const& formula, double temperature) {
  return evaluate("scattering = '" + formula + "'", {temperature}).opacities[0].scattering;
}

/// What the input says, and the same in C++.
struct Law {
  std::string text;
  std::function<double(double temperature, double energy)> value;
};

/// These keep positive values positive, and lose few digits to cancellation.
struct Form {
  char const* text;
  double (*value)(double x, double y);
};

Form const forms[] = {
    {"X + Y", [](double x, double y) { return x + y; }},
    {"X * Y", [](double x, double y) { return x * y; }},
    {"X / Y", [](double x, double y) { return x / y; }},
    {"2 - 1 / (1 + X * Y)", [](double x, double y) { return 2 - 1 / (1 + x * y); }},
    {"+X^2 / Y**3", [](double x, double y) { return x * x / std::pow(y, 3); }},
    {"sqrt(X^4) * Y^-0.7", [](double x, double y) { return x * x * std::pow(y, -0.7); }},
    {"pow(X, tanh(Y))", [](double x, double y) { return std::pow(x, std::tanh(y)); }},
    {"-expm1(-X) + exp(-Y)", [](double x, double y) { return 1 - std::exp(-x) + std::exp(-y); }},
    {"ln(2 + X) / log10(2 + Y)",
     [](double x, double y) { return std::log(2 + x) / std::log10(2 + y); }},
    {"sin(erf(X)) / cos(erf(Y))",
     [](double x, double y) { return std::sin(std::erf(x)) / std::cos(std::erf(y)); }},
    {"tan(atan(X) / 2) * abs(-Y)",
     [](double x, double y) { return x / (1 + std::hypot(1, x)) * y; }},
    {"sinh(atan(X)) / cosh(atan(Y))",
     [](double x, double y) { return std::sinh(std::atan(x)) / std::cosh(std::atan(y)); }},
    {"min(X, 3, Y)",
     [](double x, double y) {
       return std::min({x, 3.0, y});
     }},
    {"max(X, max(Y))", [](double x, double y) { return std::max(x, y); }},
    {"X < 1.1 ? Y : Y >= 0.9 ? 2 : X",
     [](double x, double y) { return x < 1.1    ? y
                                     : y >= 0.9 ? 2
                                                : x; }},
    {"1 + (X > 1.1 && Y <= 0.9)",
     [](double x, double y) { return x > 1.1 && y <= 0.9 ? 2.0 : 1.0; }},
};

class RandomLaws {
 public:
  double positive() { return std::exp(std::uniform_real_distribution(-2.0, 2.0)(engine_)); }

  /// An opacity of any form, in TOML.
  Law any() {
    switch (engine_() % 4) {
      case 0:
        return list();
      case 1:
        return table();
      default: {
        Law const law = formula(static_cast<int>(engine_() % 4));
        return {"'" + law.text + "'", law.value};
      }
    }
  }

 private:
  Law formula(int depth) {
    if (depth == 0) {
      double const number = positive();
      switch (engine_() % 3) {
        case 0:
          return {"T", [](double t, double) { return t; }};
        case 1:
          return {"E", [](double, double e) { return e; }};
        default:
          return {fmt::format("{}", number), [=](double, double) { return number; }};
      }
    }
    Form const form = forms[engine_() % std::size(forms)];
    Law const x = formula(static_cast<int>(engine_() % depth));
    Law const y = formula(depth - 1);
    std::string text;
    for (char const letter : std::string_view(form.text)) {
      text += letter == 'X'   ? "(" + x.text + ")"
              : letter == 'Y' ? "(" + y.text + ")"
                              : std::string(1, letter);
    }
    return {text, [=](double t, double e) { return form.value(x.value(t, e), y.value(t, e)); }};
  }

  Law list() {
    std::array const laws{formula(2), formula(0), formula(1)};
    return {fmt::format("['{}', '{}', '{}']", laws[0].text, laws[1].text, laws[2].text),
            [=](double t, double e) {
              return laws[e < 1 ? 0 : e < 4 ? 1 : 2].value(t, e);
            }};
  }

  /// A power of E, times a power of T that changes at the knot 1 keV.
  Law table() {
    bool const has_energy = engine_() % 2 == 0;
    auto const exact = [cold = positive(), hot = -positive(), hard = has_energy ? positive() : 0](
                           double t, double e) {
      return std::pow(std::clamp(t, 0.2, 5.0), t < 1 ? cold : hot) *
             std::pow(std::min(e, 3.0), -hard);
    };
    std::vector<double> values;
    for (double const t : {0.2, 0.3, 1.0, 2.0, 5.0}) {
      values.push_back(exact(t, 0.05));
      if (has_energy) values.push_back(exact(t, 3));
    }
    return {fmt::format("{{ T = [0.2, 0.3, 1, 2, 5], {}values = {} }}",
                        has_energy ? "E = [0.05, 3], " : "", values),
            exact};
  }

  std::mt19937 engine_{6};
};

}  // namespace

TEST_CASE("Random opacities of every form have their values in each zone and group") {
  constexpr std::uint32_t interface = 100;
  constexpr double time_opacity = 1 / light_speed;
  RandomLaws random;
  for (int trial = 0; trial < 100; ++trial) {
    Law const absorption = random.any();
    std::array const scattering{random.any(), random.any()};
    std::string const keys = fmt::format(
        "absorption = {}\nscattering = {}\n[[material]]\n"
        "region = {{ min = '{} 0 0 cm', max = '150 1 1 cm' }}\nscattering = {}",
        absorption.text, scattering[0].text, interface, scattering[1].text);
    CAPTURE(keys);
    std::vector<double> temperatures(rod_zones);
    for (double& temperature : temperatures) temperature = random.positive();
    auto const [opacities, shares] = evaluate(keys, temperatures);

    for (std::size_t g = 0; g < rod_energies.size(); ++g) {
      std::size_t wrong = 0;
      double share = 0;
      for (std::size_t z = 0; z < rod_zones; ++z) {
        double const absorbing =
            std::min(absorption.value(temperatures[z], rod_energies[g]), 1e10 * (6 + time_opacity));
        double const scattered = std::min(
            scattering[z < interface ? 0 : 1].value(temperatures[z], rod_energies[g]), 1e20);
        Opacity const found = opacities[z * rod_energies.size() + g];
        if (!WithinRel(absorbing, 1e-12).match(found.absorption)) ++wrong;
        if (!WithinRel(scattered, 1e-12).match(found.scattering)) ++wrong;
        constexpr double escape = (4 * 150.0 + 2) / (4 * 150);  // the area over four volumes
        share = std::max(share, scattered / (absorbing + scattered + time_opacity + escape));
      }
      REQUIRE(wrong == 0);
      REQUIRE_THAT(shares[g], WithinRel(share, 1e-12));
    }
  }
}

TEST_CASE("A formula may be nested to any depth") {
  std::string fraction;  // continued, for the root of x = T + 1 / x
  for (int level = 0; level < 1000; ++level) fraction += "T + 1 / (";
  fraction += "T" + std::string(1000, ')');
  CHECK_THAT(scattering_at(fraction, 1), WithinRel((1 + std::sqrt(5)) / 2, 1e-15));
}

TEST_CASE("Only the branch of a formula that is taken counts") {
  std::string const formula = "E < 1 || T != 2 ? 7 : T == 2 && E != 6 ? 8 : sqrt(T - 3)";
  CHECK_THROWS_WITH(scattering_at(formula, 2), mentions("nan at T = 2 keV in group 3"));
  CHECK(scattering_at(formula, 1) == 7);
  CHECK_THROWS_WITH(scattering_at("T > 1 ? 1 / (T - 2) : exp(999 * T)", 2), mentions("is inf"));
}

TEST_CASE("Opacities have a floor on T and caps, and a steady solve keeps the input's T") {
  std::string const keys = "absorption = '300 / T^3'\nscattering = 'T'";
  Opacity const cold = evaluate(keys, {0}, 0.5).opacities[0];
  CHECK_THAT(cold.absorption, WithinRel(1e10 * (6 + 2 / light_speed), 1e-14));
  CHECK(cold.scattering == 1e-6);
  CHECK(evaluate(keys, {3}, 0).opacities[0].absorption == 2400);
  for (char const* formula : {"300 / T^4", "exp(1 / T)", "1 / exp(-1 / T)", "T^-60", "1 / T^60",
                              "cosh(1 / T)", "-log(exp(-1 / T))"}) {
    CAPTURE(formula);
    CHECK(scattering_at(formula, 0) == 1e20);
  }
}

TEST_CASE("The first zone with a bad opacity is refused, with the line of its key") {
  std::string const keys =
      "absorption = '1 / abs(T - 2)'\nscattering = [1, '3 - T', 'sqrt(4 - T)']";
  std::vector<double> temperatures(rod_zones, 1);
  temperatures[149] = 2;
  CHECK_THROWS_WITH(evaluate(keys, temperatures),
                    mentions("in.toml:9: ") && mentions("is inf at T = 2 keV"));
  temperatures[0] = 5;
  CHECK_THROWS_WITH(evaluate(keys, temperatures),
                    mentions("in.toml:10: ") && mentions("is -2 at T = 5 keV in group 2"));
  for (char const* pole : {"(T - 2)^-2", "log(abs(T - 2))^2", "1 / log(T / 2)^2"}) {
    CAPTURE(pole);
    CHECK_THROWS_WITH(scattering_at(pole, 2), mentions("is inf at T = 2 keV"));
  }
}

}  // namespace fluence::test
