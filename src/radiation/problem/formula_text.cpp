#include "radiation/problem/formula_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

#include "core/text.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }

bool is_in_name(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter > 0x7F;
}

/// Rewrites a formula token by token, and refuses assignments and unknown names.
class FormulaScanner {
 public:
  FormulaScanner(std::string_view text, std::string const& variable,
                 std::vector<std::string> const& parameters, Dimension result,
                 std::vector<std::string> const& names)
      : rest_(trim(text)),
        variable_(variable),
        parameters_(parameters),
        result_(result),
        names_(names) {
    for (; !rest_.empty(); rest_ = trim(rest_)) {
      if (is_digit(rest_[0]) || rest_[0] == '.') {
        take_literal();
      } else if (is_in_name(rest_[0])) {
        take_name();
      } else {
        take_operator();
      }
    }
    check_units();
    std::vector<double> const written = formula_.numbers;
    for (double const size : sizes_) {
      for (double const number : written) formula_.numbers.push_back(number * size);
    }
  }

  FormulaText const& formula() const { return formula_; }
  bool has_unit_of_result() const { return has_unit_of_result_; }

  /// Whether a factor written after it would multiply only its last term.
  bool has_terms() const { return has_terms_; }

 private:
  enum class Token { sign, number, operand };

  void add(std::string_view token, Token kind) {
    if (last_ != Token::sign && kind != Token::sign && token != ")") formula_.text += ' ';
    last_start_ = formula_.text.size();
    formula_.text += token;
    last_ = kind;
  }

  [[noreturn]] void refuse_rest() const {
    throw std::invalid_argument(fmt::format("cannot be read from '{}' on", rest_));
  }

  void take_literal() {
    std::string_view const before = rest_;
    std::optional const number = take_number(rest_);
    if (!number) refuse_rest();
    formula_.numbers.push_back(*number);
    std::string literal(before.substr(0, before.size() - rest_.size()));
    std::ranges::replace_if(
        literal, [](unsigned char c) { return std::isalpha(c) != 0; }, 'e');
    add(literal, Token::number);
  }

  void take_name() {
    std::string const name(rest_.begin(), std::ranges::find_if_not(rest_, is_in_name));
    rest_.remove_prefix(name.size());
    if (name == variable_ || name == "E") {
      (name == "E" ? formula_.uses_energy : formula_.uses_variable) = true;
      return add(name, Token::operand);
    }
    if (std::ranges::count(parameters_, name) > 0) {
      formula_.uses_parameters = true;
      return add(name, Token::operand);
    }
    // A single letter is a symbol, and keeps its case.
    std::string const word = name.size() > 1 ? lower_case(name) : name;
    if (std::ranges::count(names_, word) > 0) return add(word, Token::operand);
    Dimension const of_variable = variable_ == "x" ? Dimension::length : Dimension::time;
    for (Dimension const dimension : {of_variable, Dimension::temperature}) {
      if (name.size() == 1 && !may_be_unit(name[0])) break;
      if (std::optional const size = io::find_unit(name, dimension, solver_unit(dimension))) {
        (dimension == of_variable ? time_or_length_unit_ : temperature_unit_) = name;
        return add_unit(*size, dimension == result_);
      }
    }
    throw std::invalid_argument(fmt::format("uses '{}', which means nothing here", name));
  }

  /// K, s and h could be constants of the user's, as in K * T or h * E. The first two are units
  /// where they end a term, after a number or a slash.
  bool may_be_unit(char letter) const {
    std::string_view before = formula_.text;
    if (before.ends_with('*')) before.remove_suffix(1);
    bool const follows = !before.empty() &&
                         (is_digit(before.back()) || before.back() == '.' || before.back() == '/');
    return letter != 'h' && follows && !trim(rest_).starts_with('*');
  }

  /// t / 100 ps divides by a time, but t / 100 eV is a temperature.
  void add_unit(double size, bool is_of_result) {
    has_unit_of_result_ = has_unit_of_result_ || is_of_result;
    if (!is_of_result && size != 1) sizes_.insert(size);
    bool const is_exponent = last_start_ > 0 && formula_.text[last_start_ - 1] == '^';
    if (last_ == Token::number && !is_of_result && !is_exponent) {
      formula_.text.insert(last_start_, "(");
      formula_.text += fmt::format("*{})", size);
      last_ = Token::operand;
      return;
    }
    if (last_ != Token::sign) add("*", Token::sign);
    add(fmt::format("{}", size), Token::operand);
  }

  void take_operator() {
    bool const is_power = rest_.starts_with("**");
    bool const is_comparison = rest_.find_first_of("<>=!") == 0 && rest_.substr(1).starts_with('=');
    std::string_view const token = rest_.substr(0, is_power || is_comparison ? 2 : 1);
    if (token == "=") throw std::invalid_argument("has an assignment, '=', where only '==' can be");
    if (!is_comparison && token.find_first_of("+-*/^(),?:<>&|") != 0) refuse_rest();
    rest_.remove_prefix(token.size());
    if (token == "(") ++depth_;
    if (token == ")") --depth_;
    if (depth_ == 0 && last_ != Token::sign && token.find_first_of("*/^)") != 0) has_terms_ = true;
    add(is_power ? "^" : token, token == ")" ? Token::operand : Token::sign);
  }

  /// A unit that is not the result's must have a variable to measure. Else "5 keV" would pass for
  /// an opacity of 5.
  void check_units() const {
    auto const uses = [&](char const* name) { return variable_ == name && formula_.uses_variable; };
    bool const has_time_or_length =
        uses("t") || uses("x") || (variable_ == "x" && formula_.uses_parameters);
    bool const has_temperature = uses("T") || formula_.uses_energy || has_unit_of_result_;
    for (std::string const& unit : {has_time_or_length ? "" : time_or_length_unit_,
                                    has_temperature ? "" : temperature_unit_}) {
      if (unit.empty()) continue;
      throw std::invalid_argument(
          fmt::format("has the unit '{}', but nothing that it measures", unit));
    }
  }

  std::string_view rest_;
  std::string const& variable_;
  std::vector<std::string> const& parameters_;
  Dimension result_;
  std::vector<std::string> const& names_;
  FormulaText formula_;
  Token last_ = Token::sign;
  std::size_t last_start_ = 0;
  int depth_ = 0;
  bool has_terms_ = false;
  bool has_unit_of_result_ = false;
  std::string time_or_length_unit_;
  std::string temperature_unit_;
  std::set<double> sizes_;
};

/// Where a unit at the end of a formula begins, and its size.
std::optional<std::pair<std::size_t, double>> find_last_unit(std::string_view text,
                                                             Dimension dimension) {
  constexpr std::size_t longest_unit = 32;
  for (std::size_t at = std::max(text.size(), longest_unit + 1) - longest_unit; at < text.size();
       ++at) {
    char const before = text[at - 1];
    bool const is_in_word = is_digit(text[at])
                                ? before != ' ' && before != '*'
                                : is_in_name(text[at]) && is_in_name(before) && !is_digit(before);
    if (is_in_word || text[at] == ' ') continue;
    std::optional const size = io::find_unit(text.substr(at), dimension, solver_unit(dimension));
    if (size) return {{at, *size}};
  }
  return std::nullopt;
}

}  // namespace

bool ends_in_unit(std::string_view text, Dimension dimension) {
  return find_last_unit(trim(with_plain_signs(text)), dimension).has_value();
}

FormulaText rewrite_formula(std::string_view text, std::string const& variable,
                            std::vector<std::string> const& parameters, Dimension result,
                            std::vector<std::string> const& names) {
  std::string const plain(trim(with_plain_signs(text)));
  auto const scan = [&](std::string_view part) {
    return FormulaScanner(part, variable, parameters, result, names);
  };
  std::optional const unit = find_last_unit(plain, result);
  if (!unit) return scan(plain).formula();

  auto const [start, size] = *unit;
  std::string_view before = trim(std::string_view(plain).substr(0, start));
  bool const is_factor = before.ends_with('*') || plain[start] == '/';
  if (before.ends_with('*')) before.remove_suffix(1);
  FormulaScanner const scanner = scan(before);
  if (scanner.has_unit_of_result()) return scan(plain).formula();
  if (is_factor && scanner.has_terms() && size != 1) {
    throw std::invalid_argument(
        fmt::format("ends in '{}', which may apply to the last term or to all; use brackets",
                    plain.substr(start)));
  }
  FormulaText formula = scanner.formula();
  if (size != 1) formula.text = fmt::format("({})*{}", formula.text, size);
  return formula;
}

}  // namespace fluence::radiation
