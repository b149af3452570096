#pragma once

#include <cfloat>

#include "core/math.hpp"
#include "core/span.hpp"

/// A user's formula as a program for a stack machine, which runs on the host and in kernels alike.
namespace fluence::radiation::postfix {

enum class Operation : std::uint8_t {
  // These push a value.
  number,
  variable,
  energy,
  parameter,  ///< the one whose index is in `skipped`

  // These pass over the next instructions: always, or if the value that is popped is 0.
  skip,
  skip_unless,

  // These replace one value.
  negate,
  square,
  cube,
  fourth_power,
  abs,
  sqrt,
  exp,
  expm1,
  log,
  log10,
  sin,
  cos,
  tan,
  atan,
  sinh,
  cosh,
  tanh,
  erf,

  // These replace two.
  add,
  subtract,
  multiply,
  divide,
  power,
  least,
  most,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  unequal,
  both,
  either,
};

struct alignas(16) Instruction {
  Operation operation = Operation::number;
  bool is_swapped = false;  ///< whether the right operand was pushed before the left
  std::uint32_t skipped = 0;
  double number = 0;
};

/// Where the deeper operand always comes first, this serves any formula of under 2^16 terms.
inline constexpr int stack_size = 16;

/// An operation on one value ignores `y`.
FLUENCE_FUNCTION double apply(Operation operation, double x, double y) {
  switch (operation) {
    case Operation::negate:
      return -x;
    case Operation::square:
      return x * x;
    case Operation::cube:
      return x * x * x;
    case Operation::fourth_power:
      return x * x * x * x;
    case Operation::abs:
      return std::fabs(x);
    case Operation::sqrt:
      return std::sqrt(x);
    case Operation::exp:
      return std::exp(x);
    case Operation::expm1:
      return std::expm1(x);
    case Operation::log:
      return std::log(x);
    case Operation::log10:
      return std::log10(x);
    case Operation::sin:
      return std::sin(x);
    case Operation::cos:
      return std::cos(x);
    case Operation::tan:
      return std::tan(x);
    case Operation::atan:
      return std::atan(x);
    case Operation::sinh:
      return std::sinh(x);
    case Operation::cosh:
      return std::cosh(x);
    case Operation::tanh:
      return std::tanh(x);
    case Operation::erf:
      return std::erf(x);
    case Operation::add:
      return x + y;
    case Operation::subtract:
      return x - y;
    case Operation::multiply:
      return x * y;
    case Operation::divide:
      return x / y;
    case Operation::power:
      return std::pow(x, y);
    case Operation::least:
      return min(x, y);
    case Operation::most:
      return max(x, y);
    case Operation::less:
      return x < y ? 1 : 0;
    case Operation::less_or_equal:
      return x <= y ? 1 : 0;
    case Operation::greater:
      return x > y ? 1 : 0;
    case Operation::greater_or_equal:
      return x >= y ? 1 : 0;
    case Operation::equal:
      return x == y ? 1 : 0;
    case Operation::unequal:
      return x != y ? 1 : 0;
    case Operation::both:
      return x != 0 && y != 0 ? 1 : 0;
    case Operation::either:
      return x != 0 || y != 0 ? 1 : 0;
    default:
      return NAN;
  }
}

/// Whether an operation overflowed or underflowed, for which a GPU keeps no flags.
FLUENCE_FUNCTION bool leaves_range(Operation operation, double x, double y, double result) {
  double const size = std::fabs(result);
  if (!(size < DBL_MIN || size > DBL_MAX)) return false;
  if (x == 0 || y == 0 || std::isinf(x) || std::isinf(y)) return false;  // the result is exact
  if (size > DBL_MAX) return true;
  return operation == Operation::multiply || operation == Operation::divide ||
         operation == Operation::power || operation == Operation::exp ||
         (operation >= Operation::square && operation <= Operation::fourth_power);
}

struct Result {
  double value = 0;
  bool left_range = false;  ///< on the way; if not, an infinite value is a pole
};

FLUENCE_FUNCTION Result run(Span<Instruction const> program, double variable, double energy,
                            double const* parameters) {
  double below[stack_size];  // the values under the top one
  int depth = 0;
  double top = 0;
  bool left_range = false;
  for (std::uint32_t i = 0; i < program.size; ++i) {
    auto const [operation, is_swapped, skipped, number] = program[i];
    if (operation < Operation::skip) {
      below[depth++] = top;
      top = operation == Operation::number     ? number
            : operation == Operation::variable ? variable
            : operation == Operation::energy   ? energy
                                               : parameters[skipped];
    } else if (operation > Operation::skip_unless) {
      double const other = operation >= Operation::add ? below[--depth] : top;
      double const x = is_swapped ? top : other;
      double const y = is_swapped ? other : top;
      top = apply(operation, x, y);
      if (leaves_range(operation, x, y, top)) left_range = true;
    } else if (operation == Operation::skip_unless) {
      if (top == 0) i += skipped;
      top = below[--depth];
    } else {
      i += skipped;
    }
  }
  return {top, left_range};
}

}  // namespace fluence::radiation::postfix
