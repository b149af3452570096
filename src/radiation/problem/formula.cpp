#include "radiation/problem/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "core/text.hpp"
#include "core/units.hpp"
#include "radiation/material/planck.hpp"

namespace fluence::radiation {
namespace {

/// Replaces muparser's functions and constants, which differ between its versions.
void define_names(mu::Parser& parser) {
  parser.ClearFun();
  auto const unary = [&](char const* name, double (*function)(double)) {
    parser.DefineFun(name, function);
  };
  unary("abs", std::fabs);
  unary("sqrt", std::sqrt);
  unary("exp", std::exp);
  unary("expm1", std::expm1);
  unary("log", std::log);
  unary("ln", std::log);
  unary("log10", std::log10);
  unary("sin", std::sin);
  unary("cos", std::cos);
  unary("tan", std::tan);
  unary("atan", std::atan);
  unary("sinh", std::sinh);
  unary("cosh", std::cosh);
  unary("tanh", std::tanh);
  unary("erf", std::erf);
  auto const power = [](double base, double exponent) { return std::pow(base, exponent); };
  auto const least = [](double const* x, int count) { return *std::min_element(x, x + count); };
  auto const most = [](double const* x, int count) { return *std::max_element(x, x + count); };
  parser.DefineFun("pow", +power);
  parser.DefineFun("min", +least);
  parser.DefineFun("max", +most);

  parser.ClearConst();
  parser.DefineConst("pi", pi);
  parser.DefineConst("a", radiation_constant);
  parser.DefineConst("c", light_speed);
}

/// Rewrites what people write and muparser does not read: ** and space before a bracket.
std::string normalise(std::string const& text) {
  std::string result;
  for (char const letter : text) {
    if (letter == '(') result.erase(result.find_last_not_of(' ') + 1);
    if (letter == '*' && result.ends_with('*')) {
      result.back() = '^';
    } else {
      result += std::isspace(static_cast<unsigned char>(letter)) != 0 ? ' ' : letter;
    }
  }
  return result;
}

bool is_in_name(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

}  // namespace

struct Formula::Parsed {
  mu::Parser parser;
  double variable = 0;
  double energy = 0;
};

Formula::Formula(std::string const& text, std::string const& variable) {
  if (std::optional const number = parse_number(trim(text))) {
    constant_ = *number;
    return;
  }
  if (trim(text).empty()) throw std::invalid_argument("is empty");
  parsed_ = std::make_shared<Parsed>();
  mu::Parser& parser = parsed_->parser;
  define_names(parser);
  std::string const normal = normalise(text);
  scan(normal, variable);
  try {
    parser.DefineVar(variable, &parsed_->variable);
    parser.DefineVar("E", &parsed_->energy);
    parser.SetExpr(normal);
    parser.Eval();  // which is when muparser parses
  } catch (mu::ParserError const& fault) {
    throw std::invalid_argument(fmt::format("is not a valid formula ({})", fault.GetMsg()));
  }
  if (parser.GetNumResults() != 1) {
    throw std::invalid_argument("has a comma outside a function's brackets");
  }
}

/// Notes the variables and numbers, and refuses assignments and unknown names.
void Formula::scan(std::string const& text, std::string const& variable) {
  mu::Parser const& parser = parsed_->parser;
  char const* const last = text.data() + text.size();
  for (char const* at = text.data(); at != last;) {
    if (std::isdigit(static_cast<unsigned char>(*at)) != 0 || *at == '.') {
      at = std::max(at + 1, std::from_chars(at, last, numbers_.emplace_back()).ptr);
    } else if (is_in_name(*at)) {
      std::string const name(at, std::find_if_not(at, last, is_in_name));
      at += name.size();
      if (name == variable) {
        uses_variable_ = true;
      } else if (name == "E") {
        uses_energy_ = true;
      } else if (!parser.GetFunDef().contains(name) && !parser.GetConst().contains(name)) {
        throw std::invalid_argument(fmt::format("uses '{}', which means nothing here", name));
      }
    } else if (std::string_view("<>=!").find(*at) != std::string_view::npos && at[1] == '=') {
      at += 2;
    } else if (*at == '=') {
      throw std::invalid_argument("has an assignment, '=', where only '==' can be");
    } else if (std::string_view(" +-*/^(),?:<>&|").find(*at) != std::string_view::npos) {
      ++at;
    } else {
      throw std::invalid_argument(fmt::format("cannot be read from '{}' on", at));
    }
  }
}

Formula Formula::at_energy(double energy) const {
  Formula copy = *this;
  copy.energy_ = energy;
  return copy;
}

double Formula::operator()(double variable) const {
  if (!parsed_) return constant_;
  parsed_->variable = variable;
  parsed_->energy = energy_;
  return parsed_->parser.Eval();
}

}  // namespace fluence::radiation
