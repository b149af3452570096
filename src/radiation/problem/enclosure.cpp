#include "radiation/problem/enclosure.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

using postfix::Operation;

constexpr Range any_number{-infinity, infinity};

/// Passes over what is not a number, such as 0 times infinity.
Range hull(std::initializer_list<double> values) {
  Range range{infinity, -infinity};
  for (double const value : values) {
    range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  }
  return range.low <= range.high ? range : any_number;
}

bool holds_zero(Range x) { return x.low <= 0 && x.high >= 0; }
Range not_negative(Range x) { return {std::max(x.low, 0.0), std::max(x.high, 0.0)}; }

Range magnitude(Range x) {
  Range const ends = hull({std::abs(x.low), std::abs(x.high)});
  return {holds_zero(x) ? 0 : ends.low, ends.high};
}

/// 1 where a value is not zero, and 0 where it is.
Range truth_of(Range x) { return {holds_zero(x) ? 0.0 : 1.0, magnitude(x).high > 0 ? 1.0 : 0.0}; }

/// For an operation that only rises or only falls in each operand, while the other is fixed.
Range at_ends(Operation operation, Range x, Range y) {
  return hull({postfix::apply(operation, x.low, y.low), postfix::apply(operation, x.low, y.high),
               postfix::apply(operation, x.high, y.low),
               postfix::apply(operation, x.high, y.high)});
}

Range at_ends(Operation operation, Range x) {
  return hull({postfix::apply(operation, x.low, 0), postfix::apply(operation, x.high, 0)});
}

/// Whether x holds `phase` plus some multiple of `period`.
bool holds_phase(Range x, double phase, double period) {
  return std::ceil((x.low - phase) / period) <= std::floor((x.high - phase) / period);
}

Range enclose_wave(Operation operation, Range x, double crest) {
  Range const ends = at_ends(operation, x);
  return {holds_phase(x, crest + pi, 2 * pi) ? -1 : ends.low,
          holds_phase(x, crest, 2 * pi) ? 1 : ends.high};
}

Range enclose_power(Range x, Range y) {
  bool const is_whole = y.low == y.high && y.low == std::floor(y.low);
  if (!is_whole) return at_ends(Operation::power, not_negative(x), y);
  if (std::fmod(y.low, 2) == 0) return at_ends(Operation::power, magnitude(x), y);
  return y.low < 0 && holds_zero(x) ? any_number : at_ends(Operation::power, x, y);
}

Range enclose_quotient(Range x, Range y) {
  if (y.low < 0 && y.high > 0) return magnitude(x).high == 0 ? x : any_number;
  // The sign of a zero says from which side it is approached.
  return at_ends(Operation::divide, x, {y.low == 0 ? 0.0 : y.low, y.high == 0 ? -0.0 : y.high});
}

Range enclose_operation(Operation operation, Range x, Range y) {
  switch (operation) {
    case Operation::abs:
    case Operation::square:
    case Operation::fourth_power:
    case Operation::cosh:
      return at_ends(operation, magnitude(x));
    case Operation::sqrt:
    case Operation::log:
    case Operation::log10:
      return at_ends(operation, not_negative(x));
    case Operation::sin:
      return enclose_wave(operation, x, pi / 2);
    case Operation::cos:
      return enclose_wave(operation, x, 0);
    case Operation::tan:
      return holds_phase(x, pi / 2, pi) ? any_number : at_ends(operation, x);
    case Operation::divide:
      return enclose_quotient(x, y);
    case Operation::power:
      return enclose_power(x, y);
    case Operation::equal:
    case Operation::unequal:
      return at_ends(operation, truth_of(at_ends(Operation::subtract, x, y)), {});
    case Operation::both:
    case Operation::either:
      return at_ends(operation, truth_of(x), truth_of(y));
    default:
      return operation < Operation::add ? at_ends(operation, x) : at_ends(operation, x, y);
  }
}

/// Follows postfix::run. Where a condition may go either way, both branches count.
Range enclose_program(Span<postfix::Instruction const> program, Range variable, double energy) {
  Range below[postfix::stack_size];
  int depth = 0;
  Range top;
  for (std::uint32_t i = 0; i < program.size; ++i) {
    auto const [operation, is_swapped, skipped, number] = program[i];
    if (operation < Operation::skip) {
      below[depth++] = top;
      double const constant = operation == Operation::number ? number : energy;
      top = operation == Operation::variable ? variable : Range{constant, constant};
    } else if (operation > Operation::skip_unless) {
      Range const other = operation >= Operation::add ? below[--depth] : top;
      top = enclose_operation(operation, is_swapped ? top : other, is_swapped ? other : top);
    } else {  // the first branch ends by skipping the second
      auto const yes = program.subspan(i + 1, skipped - 1);
      auto const no = program.subspan(i + skipped + 1, program[i + skipped].skipped);
      Range const truth = truth_of(top);
      top = enclose_program(truth.high == 1 ? yes : no, variable, energy);
      if (truth.low != truth.high) {
        Range const other = enclose_program(no, variable, energy);
        top = hull({top.low, top.high, other.low, other.high});
      }
      i += skipped + no.size;
    }
  }
  return top;
}

}  // namespace

Range enclose(Formula const& formula, Range variable) {
  return enclose_program(formula.program(), variable, formula.energy());
}

}  // namespace fluence::radiation
