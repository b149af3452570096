#include "radiation/problem/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

#include "core/encoding.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "radiation/material/planck.hpp"

namespace fluence::radiation {
namespace {

constexpr std::size_t longest_formula = 20'000;  // muparser takes no more

void define_constants(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineConst("pi", pi);
  parser.DefineConst("a", radiation_constant);
  parser.DefineConst("c", light_speed);
}

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }

bool is_fortran_exponent(std::string_view before, char const* at) {
  if ((*at != 'D' && *at != 'd') || before.empty()) return false;
  return (is_digit(before.back()) || before.back() == '.') &&
         is_digit(at[at[1] == '+' || at[1] == '-' ? 2 : 1]);
}

/// Rewrites what people write and muparser does not read: **, 1D-3 and space before a bracket.
std::string normalise(std::string const& text) {
  std::string result;
  std::string const plain = with_plain_signs(text);
  for (char const& letter : plain) {
    if (is_fortran_exponent(result, &letter)) {
      result += 'e';
      continue;
    }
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

Formula::Formula(std::string const& text, std::string const& variable) {
  program_ = std::make_shared<Program const>(compile(text, variable));
}

Formula::Program Formula::compile(std::string const& text, std::string const& variable) {
  if (std::optional const number = parse_number(trim(text))) return {{.number = *number}};
  if (trim(text).empty()) throw std::invalid_argument("is empty");
  if (text.size() >= longest_formula) {
    throw std::invalid_argument(
        fmt::format("is a formula of {} characters or more", longest_formula));
  }
  mu::Parser parser;
  define_functions(parser);
  define_constants(parser);
  std::string const normal = normalise(text);
  scan(normal, variable, parser);
  double value = 0;
  double energy = 0;
  try {
    parser.DefineVar(variable, &value);
    parser.DefineVar("E", &energy);
    parser.SetExpr(normal);
    parser.Eval();  // which is when muparser parses
  } catch (mu::ParserError const& fault) {
    throw std::invalid_argument(fmt::format("is not a valid formula ({})", fault.GetMsg()));
  }
  if (parser.GetNumResults() != 1) {
    throw std::invalid_argument("has a comma outside a function's brackets");
  }
  return translate_bytecode(parser, &energy);
}

/// Notes the variables and numbers, and refuses assignments and unknown names.
void Formula::scan(std::string const& text, std::string const& variable, mu::Parser const& parser) {
  char const* const last = text.data() + text.size();
  for (char const* at = text.data(); at != last;) {
    if (is_digit(*at) || *at == '.') {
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
  return postfix::run(program(), variable, energy_).value;
}

}  // namespace fluence::radiation
