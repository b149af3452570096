#include "radiation/problem/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <stdexcept>

#include "core/text.hpp"
#include "core/units.hpp"
#include "radiation/material/planck.hpp"
#include "radiation/problem/formula_text.hpp"

namespace fluence::radiation {
namespace {

constexpr std::size_t longest_formula = 20'000;  // muparser takes no more

void define_constants(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineConst("pi", pi);
  parser.DefineConst("a", radiation_constant);
  parser.DefineConst("c", light_speed);
}

std::vector<std::string> names_known_to(mu::Parser const& parser) {
  std::vector<std::string> names;
  for (auto const& [name, function] : parser.GetFunDef()) names.push_back(name);
  for (auto const& [name, value] : parser.GetConst()) names.push_back(name);
  return names;
}

}  // namespace

Formula::Formula(std::string const& text, std::string const& variable, io::Dimension result,
                 std::vector<std::string> const& parameters) {
  program_ = std::make_shared<Program const>(compile(text, variable, result, parameters));
}

Formula::Program Formula::compile(std::string const& text, std::string const& variable,
                                  io::Dimension result,
                                  std::vector<std::string> const& parameters) {
  if (std::optional const number = parse_number(trim(text))) return {{.number = *number}};
  if (trim(text).empty()) throw std::invalid_argument("is empty");
  if (text.size() >= longest_formula) {
    throw std::invalid_argument(
        fmt::format("is a formula of {} characters or more", longest_formula));
  }
  mu::Parser parser;
  define_functions(parser);
  define_constants(parser);
  FormulaText const formula =
      rewrite_formula(text, variable, parameters, result, names_known_to(parser));
  uses_variable_ = formula.uses_variable;
  uses_energy_ = formula.uses_energy;
  uses_parameters_ = formula.uses_parameters;
  numbers_ = formula.numbers;
  double value = 0;
  double energy = 0;
  std::vector<double> others(parameters.size());
  try {
    for (std::size_t i = 0; i < others.size(); ++i) parser.DefineVar(parameters[i], &others[i]);
    parser.DefineVar(variable, &value);
    parser.DefineVar("E", &energy);
    parser.SetExpr(formula.text);
    parser.Eval();  // which is when muparser parses
  } catch (mu::ParserError const& fault) {
    throw std::invalid_argument(fmt::format("is not a valid formula ({})", fault.GetMsg()));
  }
  if (parser.GetNumResults() != 1) {
    throw std::invalid_argument("has a comma outside a function's brackets");
  }
  return translate_bytecode(parser, &energy, others);
}

Formula Formula::at_energy(double energy) const {
  Formula copy = *this;
  copy.energy_ = energy;
  return copy;
}

double Formula::operator()(double variable, std::span<double const> parameters) const {
  return postfix::run(program(), variable, energy_, parameters.data()).value;
}

}  // namespace fluence::radiation
