#include "transport/gdml/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cctype>
#include <cmath>
#include <deque>
#include <stdexcept>

#include "core/text.hpp"

namespace fluence::transport::gdml {
namespace {

/// The limit of muparser 2.3.3. It does not recurse, so brackets may nest as deep as they fit.
constexpr std::size_t longest_expression = 19'999;

using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr Binary power = [](double a, double b) { return std::pow(a, b); };

template <class Operation>
double apply(double a, double b) {
  return Operation{}(a, b);
}

/// Replaces muparser's operators, which include assignment and group powers from the right.
/// In CLHEP, 2^3^2 is 64.
void define_operators(mu::Parser& parser) {
  parser.EnableBuiltInOprt(false);
  auto const define = [&](char const* sign, Binary function, unsigned precedence) {
    parser.DefineOprt(sign, function, precedence, mu::oaLEFT);
  };
  define("||", apply<std::logical_or<>>, 0);
  define("&&", apply<std::logical_and<>>, 1);
  define("==", apply<std::equal_to<>>, 2);
  define("!=", apply<std::not_equal_to<>>, 2);
  define("<", apply<std::less<>>, 3);
  define("<=", apply<std::less_equal<>>, 3);
  define(">", apply<std::greater<>>, 3);
  define(">=", apply<std::greater_equal<>>, 3);
  define("+", apply<std::plus<>>, mu::prADD_SUB);
  define("-", apply<std::minus<>>, mu::prADD_SUB);
  define("*", apply<std::multiplies<>>, mu::prMUL_DIV);
  define("/", apply<std::divides<>>, mu::prMUL_DIV);
  define("^", power, mu::prPOW);
  define("**", power, mu::prPOW);
}

/// Replaces muparser's functions, which differ between its versions.
void define_functions(mu::Parser& parser) {
  parser.ClearFun();
  auto const unary = [&](char const* name, Unary function) { parser.DefineFun(name, function); };
  auto const binary = [&](char const* name, Binary function) { parser.DefineFun(name, function); };
  unary("abs", std::fabs);
  unary("sqrt", std::sqrt);
  unary("exp", std::exp);
  unary("log", std::log);
  unary("log10", std::log10);
  unary("sin", std::sin);
  unary("cos", std::cos);
  unary("tan", std::tan);
  unary("asin", std::asin);
  unary("acos", std::acos);
  unary("atan", std::atan);
  unary("sinh", std::sinh);
  unary("cosh", std::cosh);
  unary("tanh", std::tanh);
  binary("atan2", std::atan2);
  binary("min", [](double a, double b) { return a < b ? a : b; });
  binary("max", [](double a, double b) { return a > b ? a : b; });
  binary("pow", power);
}

/// Reads a number for muparser, which gives the rest of an expression and its place in that.
int read_literal(char const* rest, int* place, double* value) {
  if (std::isdigit(static_cast<unsigned char>(*rest)) == 0 && *rest != '.') return 0;
  std::string_view text(rest);
  std::optional const number = take_number(text);
  if (!number) return 0;
  *place += static_cast<int>(text.data() - rest);
  *value = *number;
  return 1;
}

/// Rewrites what muparser does not allow: runs of signs, and space before a function's bracket, as
/// in CLHEP, and capitals in a function's name.
std::string normalise(std::string_view text) {
  auto const is_sign = [](char c) { return c == '+' || c == '-'; };
  std::string result;
  for (char const c : text) {
    if (c == '(' || is_sign(c)) result.erase(result.find_last_not_of(" \t\r\n") + 1);
    if (c == '(') {
      std::size_t const name = result.find_last_of("+-*/^(,<>=&| ") + 1;
      result.replace(name, result.npos, lower_case(result.substr(name)));
    }
    if (is_sign(c) && !result.empty() && is_sign(result.back())) {
      result.back() = result.back() == c ? '+' : '-';
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace

/// A parser, and the text that it parsed last.
class Evaluator::Formula {
 public:
  Formula() {
    parser_.ClearConst();
    parser_.SetVarFactory(bind, this);
    parser_.AddValIdent(read_literal);
    define_operators(parser_);
    define_functions(parser_);
  }

  double evaluate(std::string_view text, LookUp const& look_up) {
    if (text == text_) {
      for (auto& [name, value] : bound_) value = look_up(name);
      return parser_.Eval();
    }
    text_.clear();
    look_up_ = &look_up;
    parser_.ClearVar();
    bound_.clear();
    parser_.SetExpr(normalise(text));
    double const value = parser_.Eval();
    if (parser_.GetNumResults() != 1) {
      throw std::invalid_argument("it has a comma outside a function's brackets");
    }
    text_ = text;
    return value;
  }

 private:
  /// muparser calls this for each name in an expression, to learn where its value is kept.
  static double* bind(char const* name, void* self) {
    auto& formula = *static_cast<Formula*>(self);
    return &formula.bound_.emplace_back(name, (*formula.look_up_)(name)).second;
  }

  mu::Parser parser_;
  std::string text_;
  LookUp const* look_up_ = nullptr;
  std::deque<std::pair<std::string, double>> bound_;
};

Evaluator::Evaluator() = default;
Evaluator::~Evaluator() = default;

double Evaluator::evaluate(std::string_view text, LookUp const& look_up) {
  if (std::optional const number = parse_number(text)) return *number;
  if (trim(text).empty()) throw std::invalid_argument("it is empty");
  if (text.size() > longest_expression) {
    throw std::invalid_argument(fmt::format("it has over {} characters", longest_expression));
  }

  std::unique_ptr<Formula>& formula = recent_[std::hash<std::string_view>{}(text) % recent_.size()];
  if (!formula) formula = std::make_unique<Formula>();
  double value = 0;
  try {
    value = formula->evaluate(text, look_up);
  } catch (mu::ParserError const& error) {
    throw std::invalid_argument(error.GetMsg());
  }
  if (!std::isfinite(value)) throw std::invalid_argument("its value is not finite");
  return value;
}

}  // namespace fluence::transport::gdml
