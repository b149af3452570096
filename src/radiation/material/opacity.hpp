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
  Span<double const> knots;   ///< temperatures
  Span<double const> values;  ///< at the knots, for one group after another

  /// In 1/cm, at a temperature from 0. A formula's bad value is passed on as it is.
  FLUENCE_OUTLINED double operator()(std::uint32_t group, double temperature) const {
    temperature = max(temperature, lowest_opacity_temperature);
    if (formulas.size == 0) {
      std::uint32_t const first = values.size == knots.size ? 0 : group * knots.size;
      CurveView const curve{knots, values.subspan(first, knots.size), CurveView::Scale::log_log};
      return min(curve(temperature), highest_opacity);
    }
    GroupFormula const formula = formulas[formulas.size == 1 ? 0 : group];
    auto const [value, left_range] =
        postfix::run(code.subspan(formula.first, formula.count), temperature, formula.energy);
    bool const is_pole = std::isinf(value) && !left_range;
    return is_pole ? value : min(value, highest_opacity);
  }

  /// Whether a value is neither negative, a pole, nor not a number.
  FLUENCE_FUNCTION static bool is_good(double value) {
    return value >= 0 && value <= highest_opacity;
  }
};

}  // namespace fluence::radiation
