#include <numbers>

#include "exec/memory.hpp"
#include "radiation/material/heat.hpp"
#include "radiation/material/planck.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {
namespace {

using namespace radiation;
using Function = std::function<double(double)>;

constexpr double ca = 29.9792458 * 0.01372;

std::vector<Emission> spectrum_of(std::vector<double> const& cuts, double temperature) {
  PlanckSpectrum spectrum(InPlace{}(cuts), temperature);
  std::vector<Emission> groups(cuts.size() + 1);
  for (Emission& group : groups) group = spectrum.next();
  return groups;
}

/// The emission between two energies at 1 keV, by three-point Gauss rules on narrow panels.
Emission integrate_planck(long double low, long double high) {
  int const panels = 20 + static_cast<int>(50 * (high - low));
  long double const width = (high - low) / panels;
  long double flux = 0;
  long double slope = 0;
  for (int panel = 0; panel < panels; ++panel) {
    for (int const node : {-1, 0, 1}) {
      long double const x = low + width * (panel + 0.5L + node * std::sqrt(0.15L));
      long double const part = width * (node == 0 ? 8 : 5) / 18 * x * x * x / std::expm1(x);
      flux += part;
      slope += part * x / -std::expm1(-x);
    }
  }
  long double const scale = ca * 15 / std::pow(std::numbers::pi_v<long double>, 4);
  return {static_cast<double>(scale * flux), static_cast<double>(scale * slope)};
}

/// A table of one material.
struct Tabulated : HeatTable {
  explicit Tabulated(Function const& capacity, std::vector<double> const& kinks = {}) {
    add(capacity, kinks);
  }

  Heat operator()(double temperature) const { return view(InPlace{}).of_curve(0, temperature); }
  std::size_t pieces() const { return view(InPlace{}).pieces.size; }

  /// The largest relative error of the energy or the capacity between two temperatures.
  double error(double Heat::*what, Function const& exact, double low, double high) const {
    double worst = 0;
    for (int i = 0; i <= 2000; ++i) {
      double const temperature = low * std::pow(high / low, i / 2000.0);
      double const error = std::fabs((*this)(temperature).*what / exact(temperature) - 1);
      if (std::isnan(error)) return error;
      worst = max(worst, error);
    }
    return worst;
  }

  /// The energy starts at 0, is continuous at each join, and rises through each piece.
  void check_shape() const {
    CHECK((*this)(0).energy == 0);
    CHECK(std::isfinite((*this)(0).capacity));
    double last_start = 0;
    int faults = 0;
    for (HeatPiece const& piece : view(InPlace{}).pieces) {
      if (piece.start == 0) continue;
      Heat const before = (*this)(std::nextafter(piece.start, 0));
      double const gap = (*this)(piece.start).energy - before.energy;
      faults += !(std::fabs(gap) <= 1e-15 * (before.energy + before.capacity * piece.start));
      double last = (*this)(last_start).energy;
      for (int i = 1; i <= 16; ++i) {
        Heat const heat = (*this)(last_start + (piece.start - last_start) * i / 16);
        faults += !(heat.energy >= last * (1 - 4e-16) && heat.capacity >= 0);
        last = heat.energy;
      }
      last_start = piece.start;
    }
    CHECK(faults == 0);
  }
};

}  // namespace

TEST_CASE("Group emission has all its digits, far into both tails") {
  std::vector<double> const cuts{1e-9, 1e-8, 1e-4, 0.1, 0.7, 1.3, 1.999, 2.6, 3.5,
                                 5,    7,    9,    12,  18,  34,  36,    80,  300};
  std::vector<Emission> const groups = spectrum_of(cuts, 1);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    CAPTURE(g);
    Emission const exact =
        integrate_planck(g == 0 ? 0 : cuts[g - 1], g < cuts.size() ? cuts[g] : 350);
    CHECK_THAT(groups[g].flux, WithinRel(exact.flux, 1e-14));
    CHECK_THAT(groups[g].slope, WithinRel(exact.slope, 1e-14));
  }
}

TEST_CASE("The two Planck series meet") {
  planck::Tail const below = planck::below(planck::series_switch);
  planck::Tail const above = planck::above(planck::series_switch);
  CHECK_THAT(below.flux + above.flux, WithinAbs(1, 5e-16));
  CHECK_THAT(below.slope + above.slope, WithinAbs(1, 5e-16));
}

TEST_CASE("Groups add up to the black body at any temperature") {
  double const temperature = GENERATE(0.0, 1e-320, 1e-30, 1e-3, 0.04, 0.5, 3.0, 1e6);
  auto const cuts = GENERATE(std::vector<double>{}, std::vector<double>{1},
                             std::vector<double>{0.01, 0.1, 0.3, 0.71, 0.74, 1, 3, 10, 30});
  CAPTURE(temperature, cuts);
  Emission sum;
  for (auto const [flux, slope] : spectrum_of(cuts, temperature)) {
    CHECK((flux >= 0 && slope >= 0));
    sum = {sum.flux + flux, sum.slope + slope};
  }
  CHECK_THAT(sum.flux, WithinRel(ca * std::pow(temperature, 4), 1e-15));
  CHECK_THAT(sum.slope, WithinRel(4 * ca * std::pow(temperature, 3), 1e-15));
}

TEST_CASE("A group's slope is the derivative of its emission") {
  double const temperature = GENERATE(0.1, 0.5, 40.0);
  std::vector<double> const cuts{0.01, 0.3, 1, 3, 10};
  double const step = 1e-6 * temperature;
  std::vector<Emission> const colder = spectrum_of(cuts, temperature - step);
  std::vector<Emission> const hotter = spectrum_of(cuts, temperature + step);
  std::vector<Emission> const groups = spectrum_of(cuts, temperature);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    CHECK_THAT(groups[g].slope, WithinRel((hotter[g].flux - colder[g].flux) / (2 * step), 1e-8));
  }
}

TEST_CASE("Planck fractions are those of the relaxation benchmark") {
  double const temperature = GENERATE(0.1, 1.0);
  std::vector<double> cuts;
  std::vector<double> fractions;
  auto const table = source_path("validation/reference/radiation/relaxation_group_data.csv");
  for (Row const& row : read_csv(table)) {
    if (row.number("T_keV") != temperature) continue;
    if (!fractions.empty()) cuts.push_back(row.number("E_lo_keV"));
    fractions.push_back(row.number("b_g"));
  }
  REQUIRE(fractions.size() == 16);
  std::vector<Emission> const groups = spectrum_of(cuts, temperature);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    CHECK_THAT(groups[g].flux / (ca * std::pow(temperature, 4)), WithinRel(fractions[g], 1e-11));
  }
}

TEST_CASE("A constant heat capacity is one exact piece") {
  std::vector<double> const capacities{0.3, 0.3, 0, 1e-7};
  HeatTable heat;
  for (double const capacity : capacities) heat.add([=](double) { return capacity; }, {0.7});
  HeatView const view = heat.view(InPlace{});
  CHECK(view.pieces.size == capacities.size());
  for (std::uint32_t material = 0; material < capacities.size(); ++material) {
    CHECK(std::isinf(heat.hottest({material})));
    for (double const temperature : {0.0, 1e-200, 0.123, 7.7, 1e20}) {
      CHECK(view({material}, temperature).energy == capacities[material] * temperature);
      CHECK(view({material}, temperature).capacity == capacities[material]);
    }
  }
}

TEST_CASE("Powers of T are integrated inside the table and beyond both ends") {
  double const power = GENERATE(-0.5, 1.0, 1.5, 3.0, 7.0);
  CAPTURE(power);
  auto const capacity = [=](double t) { return 0.05 * std::pow(t, power); };
  auto const energy = [=](double t) { return capacity(t) * t / (power + 1); };
  Tabulated const heat(capacity);
  double const top = power > 0 ? 1e12 : 1e6;  // a falling capacity levels off above the table
  CHECK(heat.error(&Heat::energy, energy, 1e-30, top) < 1e-13);
  CHECK(heat.error(&Heat::capacity, capacity, 1e-30, top) < 1e-12);
  CHECK(heat.pieces() < 300);
  heat.check_shape();
}

TEST_CASE("Smooth heat capacities are integrated to 13 digits") {
  auto const check = [](Function const& capacity, Function const& energy) {
    Tabulated const heat(capacity);
    CHECK(heat.error(&Heat::energy, energy, 1e-12, 1e6) < 1e-13);
    CHECK(heat.pieces() < 300);
    heat.check_shape();
  };
  check([](double t) { return 0.1 + t * t * t; },
        [](double t) { return t * (0.1 + t * t * t / 4); });
  check([](double t) { return 1 / (1 + t * t); }, [](double t) { return std::atan(t); });
  check([](double t) { return std::exp(-t); }, [](double t) { return -std::expm1(-t); });
  check([](double t) { return square(t - 1.3); },
        [](double t) { return t * (t * t / 3 - 1.3 * t + 1.69); });
  // A narrow peak, as of a latent heat.
  check([](double t) { return 1 + 50 * std::exp(-square((t - 0.3) / 1e-3)); },
        [](double t) {
          return t + 0.025 * std::sqrt(std::numbers::pi) * std::erfc((0.3 - t) / 1e-3);
        });
}

TEST_CASE("Jumps in the heat capacity are found") {
  double const cold = GENERATE(0.0, 0.1);
  auto const [from, to] = GENERATE(table<double, double>({{1, 2}, {0.7, 0.703}, {1.0001, 900}}));
  CAPTURE(cold, from, to);
  auto const extra = [from = from, to = to](double t) { return clamp(t, from, to) - from; };
  Tabulated const heat(
      [=, from = from, to = to](double t) { return t < from || t > to ? cold : 3; });
  auto const energy = [&](double t) { return 1 + cold * t + (3 - cold) * extra(t); };
  for (double const t : {0.5 * from, from, from * (1 + 1e-9), (from + to) / 2, to, 1e7}) {
    CHECK_THAT(1 + heat(t).energy, WithinRel(energy(t), 1e-13));
  }
  CHECK(heat.pieces() < 10);
  heat.check_shape();
}

TEST_CASE("An interpolated heat capacity is exact, and smaller if its kinks are given") {
  auto const capacity = [](double t) { return 0.1 + 2 * (clamp(t, 0.3, 0.9) - 0.3); };
  auto const energy = [](double t) {
    return 0.1 * t + square(clamp(t, 0.3, 0.9) - 0.3) + 1.2 * max(t - 0.9, 0.0);
  };
  Tabulated const told(capacity, {0.9, 0, 0.3, 0.3, 1e9});
  Tabulated const untold(capacity);
  CHECK(told.error(&Heat::energy, energy, 0.01, 100) < 1e-15);
  CHECK(untold.error(&Heat::energy, energy, 0.01, 100) < 1e-13);
  CHECK(told.pieces() == 4);
}

TEST_CASE("A heat capacity that cannot be resolved still gives a bounded, rising table") {
  Tabulated const heat([](double t) { return 1 + std::sin(t); });
  CHECK(heat.error(
            &Heat::energy, [](double t) { return t + 2 * square(std::sin(t / 2)); }, 1e-6, 50) <
        1e-13);
  exec::Measurer measurer;
  heat.view(measurer);
  CHECK(measurer.bytes < 1'000'000);
  heat.check_shape();
}

TEST_CASE("A formula may lose its digits at low temperature") {
  Tabulated const cancels([](double t) { return (std::exp(t) - 1 - t) / t; });
  CHECK_THAT(cancels(1e-12).energy, WithinRel(0.25e-24, 0.01));
  CHECK_THAT(cancels(1).energy, WithinRel(0.3179021514544039, 1e-13));  // Ei(1) - gamma - 1
  cancels.check_shape();

  // Einstein's is inf / inf when cold, and noisy when hot.
  Tabulated const einstein(
      [](double t) { return std::exp(0.1 / t) * square(0.1 / t) / square(std::exp(0.1 / t) - 1); });
  auto const energy = [](double t) { return 0.1 / std::expm1(0.1 / t); };
  CHECK(einstein.error(&Heat::energy, energy, 1e-3, 10) < 1e-12);
  CHECK(einstein.error(&Heat::energy, energy, 10, 1e6) < 1e-8);
  CHECK(einstein.pieces() < 1000);
  einstein.check_shape();
}

TEST_CASE("A heat capacity may fail at high temperature") {
  Tabulated const negative([](double t) { return 3 - t; });
  CHECK_THAT(negative.hottest({}), WithinRel(3.0, 1e-15));
  CHECK_THAT(negative(3).energy, WithinRel(4.5, 1e-13));
  CHECK(negative(4).capacity > 0);
  CHECK(negative(4).capacity == negative(400).capacity);
  negative.check_shape();

  Tabulated const undefined([](double t) { return std::sqrt(9 - t); });
  CHECK_THAT(undefined.hottest({}), WithinRel(9.0, 1e-15));
  CHECK_THAT(undefined(9).energy, WithinRel(18.0, 1e-13));

  Tabulated const overflows([](double t) { return std::exp(t); });
  CHECK(overflows.hottest({}) < 710);
  CHECK(std::isfinite(overflows(1e6).energy));
}

TEST_CASE("A heat capacity with no integral is refused") {
  CHECK_THROWS_WITH(Tabulated([](double) { return -1.0; }), mentions("is negative"));
  CHECK_THROWS_WITH(Tabulated([](double t) { return t - 0.02; }), mentions("negative below 0.02"));
  CHECK_THROWS_WITH(Tabulated([](double t) { return std::sqrt(t - 0.5); }),
                    mentions("not a number below 0.5"));
  CHECK_THROWS_AS(Tabulated([](double t) { return 1 / t; }), std::invalid_argument);
}

}  // namespace fluence::test
