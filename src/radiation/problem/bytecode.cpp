#include "radiation/problem/bytecode.hpp"

#include <muParser.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <stdexcept>

namespace fluence::radiation {
namespace {

using postfix::Instruction;
using postfix::Operation;

/// Each function has its operation as its user data, by which it is known again in the bytecode.
Operation operation_in(void const* data) { return *static_cast<Operation const*>(data); }

double call_with_one(void* data, double x) { return postfix::apply(operation_in(data), x, x); }

double call_with_two(void* data, double x, double y) {
  return postfix::apply(operation_in(data), x, y);
}

double call_with_any(void* data, double const* values, int count) {
  return std::accumulate(values + 1, values + count, values[0],
                         [&](double x, double y) { return call_with_two(data, x, y); });
}

/// Code that leaves one more value on the stack, and needs room for `depth` on the way.
struct Fragment {
  std::vector<Instruction> code;
  int depth = 1;

  void append(Fragment const& next) { code.insert(code.end(), next.code.begin(), next.code.end()); }
};

Fragment pushing(Operation operation, double number = 0) {
  return {{{.operation = operation, .number = number}}};
}

Fragment applying(Operation operation, Fragment operand) {
  operand.code.push_back({operation});
  return operand;
}

/// Evaluates the deeper operand first (Sethi and Ullman, 1970), so that the stack grows only as the
/// logarithm of a formula's length, however its brackets are nested.
Fragment applying(Operation operation, Fragment left, Fragment right) {
  bool const is_swapped = right.depth > left.depth;
  if (is_swapped) std::swap(left, right);
  left.append(right);
  left.code.push_back({operation, is_swapped});
  left.depth = std::max(left.depth, right.depth + 1);
  return left;
}

Fragment choosing(Fragment condition, Fragment const& yes, Fragment const& no) {
  auto const skip = [&](Operation operation, std::size_t count) {
    condition.code.push_back(
        {.operation = operation, .skipped = static_cast<std::uint32_t>(count)});
  };
  skip(Operation::skip_unless, yes.code.size() + 1);
  condition.append(yes);
  skip(Operation::skip, no.code.size());
  condition.append(no);
  condition.depth = std::max({condition.depth, yes.depth, no.depth});
  return condition;
}

/// Follows the bytecode with a stack that holds the code for each value in place of the value.
class Translator {
 public:
  Translator(double const* energy, std::span<double const> parameters)
      : energy_(energy), parameters_(parameters) {}

  void take(mu::SToken const& token) {
    // A choice is put together at its end.
    if (token.Cmd == mu::cmIF || token.Cmd == mu::cmELSE || token.Cmd == mu::cmEND) return;
    Fragment result = fragment_for(token);
    stack_.push_back(std::move(result));
  }

  std::vector<Instruction> finish() {
    Fragment whole = pop();
    require(stack_.empty() && whole.depth <= postfix::stack_size);
    return std::move(whole.code);
  }

 private:
  static void require(bool condition) {
    if (!condition) throw std::invalid_argument("is not a valid formula");
  }

  Fragment pop() {
    require(!stack_.empty());
    Fragment top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  Fragment fragment_for(mu::SToken const& token) {
    switch (token.Cmd) {
      case mu::cmVAL:
        return pushing(Operation::number, token.Val.data2);
      case mu::cmVAR:
        return variable(token);
      case mu::cmVARPOW2:
        return applying(Operation::square, variable(token));
      case mu::cmVARPOW3:
        return applying(Operation::cube, variable(token));
      case mu::cmVARPOW4:
        return applying(Operation::fourth_power, variable(token));
      case mu::cmVARMUL:
        return linear_function(token);
      case mu::cmFUNC:
        return call(token);
      case mu::cmENDIF:
        return choice();
      default:
        return binary_operator(token.Cmd);
    }
  }

  Fragment variable(mu::SToken const& token) const {
    for (std::uint32_t i = 0; i < parameters_.size(); ++i) {
      if (token.Val.ptr == &parameters_[i])
        return {{{.operation = Operation::parameter, .skipped = i}}};
    }
    return pushing(token.Val.ptr == energy_ ? Operation::energy : Operation::variable);
  }

  Fragment linear_function(mu::SToken const& token) const {
    Fragment product =
        applying(Operation::multiply, variable(token), pushing(Operation::number, token.Val.data));
    return applying(Operation::add, std::move(product),
                    pushing(Operation::number, token.Val.data2));
  }

  Fragment call(mu::SToken const& token) {
    mu::generic_callable_type const function = token.Fun.cb;
    if (function._pUserData == nullptr) {  // one of muparser's own signs
      return function.call_fun<1>(1.0) < 0 ? applying(Operation::negate, pop()) : pop();
    }
    Operation const operation = operation_in(function._pUserData);
    if (token.Fun.argc == 1) return applying(operation, pop());

    // The count is negative for a function that takes any number.
    std::vector<Fragment> arguments(std::abs(token.Fun.argc));
    std::generate(arguments.rbegin(), arguments.rend(), [&] { return pop(); });
    Fragment result = std::move(arguments.at(0));
    for (Fragment& next : std::span(arguments).subspan(1)) {
      result = applying(operation, std::move(result), std::move(next));
    }
    return result;
  }

  Fragment choice() {
    Fragment const no = pop();
    Fragment const yes = pop();
    return choosing(pop(), yes, no);
  }

  Fragment binary_operator(mu::ECmdCode command) {
    static std::map<mu::ECmdCode, Operation> const operations{
        {mu::cmADD, Operation::add},      {mu::cmSUB, Operation::subtract},
        {mu::cmMUL, Operation::multiply}, {mu::cmDIV, Operation::divide},
        {mu::cmLT, Operation::less},      {mu::cmLE, Operation::less_or_equal},
        {mu::cmGT, Operation::greater},   {mu::cmGE, Operation::greater_or_equal},
        {mu::cmEQ, Operation::equal},     {mu::cmNEQ, Operation::unequal},
        {mu::cmLAND, Operation::both},    {mu::cmLOR, Operation::either},
        {mu::cmPOW, Operation::power}};
    require(operations.contains(command));
    Fragment right = pop();
    return applying(operations.at(command), pop(), std::move(right));
  }

  double const* energy_;
  std::span<double const> parameters_;
  std::vector<Fragment> stack_;
};

}  // namespace

void define_functions(mu::Parser& parser) {
  // muparser keeps pointers to these, and does not take them as const.
  static std::map<std::string, Operation> functions{
      {"abs", Operation::abs},     {"sqrt", Operation::sqrt}, {"exp", Operation::exp},
      {"expm1", Operation::expm1}, {"log", Operation::log},   {"ln", Operation::log},
      {"log10", Operation::log10}, {"sin", Operation::sin},   {"cos", Operation::cos},
      {"tan", Operation::tan},     {"atan", Operation::atan}, {"sinh", Operation::sinh},
      {"cosh", Operation::cosh},   {"tanh", Operation::tanh}, {"erf", Operation::erf},
      {"pow", Operation::power},   {"min", Operation::least}, {"max", Operation::most}};
  parser.ClearFun();
  for (auto& [name, operation] : functions) {
    if (operation < Operation::add) {
      parser.DefineFunUserData(name, call_with_one, &operation);
    } else if (operation == Operation::power) {
      parser.DefineFunUserData(name, call_with_two, &operation);
    } else {
      parser.DefineFunUserData(name, call_with_any, &operation);
    }
  }
}

std::vector<Instruction> translate_bytecode(mu::Parser const& parser, double const* energy,
                                            std::span<double const> parameters) {
  mu::ParserByteCode const& bytecode = parser.GetByteCode();
  Translator translator(energy, parameters);
  for (mu::SToken const& token : std::span(bytecode.GetBase(), bytecode.GetSize())) {
    translator.take(token);
  }
  return translator.finish();
}

}  // namespace fluence::radiation
