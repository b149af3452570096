#pragma once

#include "radiation/material/curve.hpp"
#include "radiation/material/postfix.hpp"

namespace fluence::radiation {

// With these, an opacity such as 300 / T^3 serves down to T = 0.
inline constexpr double lowest_opacity_temperature = 1e-6;
inline constexpr double highest_opacity = 1e20;

/// A group's part of OpacityView::code, and what E means there.
struct alignas(16) GroupFormula {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  double energy = 0;
};

/// An absorption or scattering opacity: a formula for each group, or else a curve for each. A lone
/// formula or curve stands for all groups.
struct OpacityView {
  Span<GroupFormula const> formulas;
  Span<postfix::Instruction const> code;
  Span<double const> densities;  ///< none if the curves hold at any
  Span<double const> knots;      ///< temperatures
  Span<double const> values;     ///< by density, group and knot
  bool is_per_mass = false;      ///< whether the formulas or values are in cm^2/g

  /// In 1/cm, at a temperature and a density from 0. A formula's bad value is passed on as it is.
  FLUENCE_OUTLINED double operator()(std::uint32_t group, double temperature,
                                     double density) const {
    double const scale = is_per_mass ? density : 1;
    if (scale == 0) return 0;
    temperature = max(temperature, lowest_opacity_temperature);
    if (formulas.size == 0) {
      return min(scale * tabulated(group, temperature, density), highest_opacity);
    }
    GroupFormula const formula = formulas[formulas.size == 1 ? 0 : group];
    auto const [value, left_range] = postfix::run(code.subspan(formula.first, formula.count),
                                                  temperature, formula.energy, &density);
    bool const is_pole = std::isinf(value) && !left_range;
    return is_pole ? value : min(scale * value, highest_opacity);
  }

  /// Whether a value is neither negative, a pole, nor not a number.
  FLUENCE_FUNCTION static bool is_good(double value) {
    return value >= 0 && value <= highest_opacity;
  }

 private:
  FLUENCE_FUNCTION double tabulated(std::uint32_t group, double temperature, double density) const {
    std::uint32_t const per_density =
        densities.size > 1 ? values.size / densities.size : values.size;
    std::uint32_t const first = per_density == knots.size ? 0 : group * knots.size;
    auto const at = [&](std::uint32_t i) {
      return CurveView{knots, values.subspan(i * per_density + first, knots.size),
                       CurveView::Scale::log_log}(temperature);
    };
    if (densities.size < 2) return at(0);
    std::uint32_t const below = interval_of(densities, density);
    double const ends[2] = {at(below), at(below + 1)};
    return CurveView{densities.subspan(below, 2), {ends, 2}, CurveView::Scale::log_log}(density);
  }
};

}  // namespace fluence::radiation
