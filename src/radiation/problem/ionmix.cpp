#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <span>

#include "core/text.hpp"
#include "core/units.hpp"
#include "io/csv.hpp"
#include "radiation/problem/plasma_table.hpp"

namespace fluence::embedded {
extern std::string_view const elements;  ///< data/elements.txt
}

namespace fluence::radiation {
namespace {

constexpr char const* whole_ionmix = "give the whole file, as IONMIX or opacplot2 wrote it";

/// In g/mol; none for a number that is no element's.
std::optional<double> natural_mass(double atomic_number) {
  for (std::string_view const line : split(embedded::elements, "\n")) {
    std::vector<std::string_view> const words = split(line, " ");
    if (parse_number(words[0]) == atomic_number) return parse_number(words.back());
  }
  return {};
}

/// Fortran drops the E from an exponent of three digits.
std::optional<double> parse_fortran_number(std::string_view word) {
  std::string text(word);
  std::size_t const sign = text.find_last_of("+-");
  if (sign != text.npos && sign > 0 && text.find_first_of("EeDd") == text.npos) {
    text.insert(sign, "E");
  }
  return parse_number(text);
}

/// Numbers are 12 characters wide, and have no blanks between them unless they are shorter.
std::vector<double> numbers_in(std::string_view line, Location const& where) {
  constexpr std::size_t width = 12;
  std::vector<double> numbers;
  for (std::string_view word : split(line, " \t")) {
    std::size_t const size = word.size() % width == 0 ? width : word.size();
    for (; !word.empty(); word.remove_prefix(size)) {
      std::optional const number = parse_fortran_number(word.substr(0, size));
      if (!number) {
        throw InputError(where,
                         fmt::format("'{:.24}' is not a finite number", word.substr(0, size)),
                         whole_ionmix);
      }
      numbers.push_back(*number);
    }
  }
  return numbers;
}

class IonmixParser {
 public:
  IonmixParser(std::string_view text, std::string const& file) : lines_{text, {file}} {}

  PlasmaTable parse(std::optional<double> atomic_mass) && {
    std::vector<double> const counts = take_line();
    require(counts.size() == 2, "this line does not count the temperatures and densities");
    std::size_t const temperatures = as_count(counts[0]);
    std::size_t const densities = as_count(counts[1]);
    double const ion_grams = read_composition(atomic_mass) / avogadro;

    // Version 1 has the step and the start of each axis in log10, where later ones list the axes.
    std::vector<double> const grid = take_line();
    require(grid.size() == 1 || grid.size() == 5, "this line does not count the groups");
    std::size_t const groups = as_count(grid.back());
    bool const lists_axes = grid.size() == 1;
    read_rest();

    std::size_t const points = temperatures * densities;
    std::size_t const blocks = count_state_blocks(
        (lists_axes ? temperatures + densities : 0) + groups + 1, points, groups);
    PlasmaTable table;
    table.temperatures =
        as_axis(lists_axes ? take(temperatures) : powers_of_ten(grid[3], grid[2], temperatures),
                1e-3, "temperatures");
    table.densities =
        as_axis(lists_axes ? take(densities) : powers_of_ten(grid[1], grid[0], densities),
                ion_grams, "densities");
    table.energies = take_energies(blocks, points);
    table.bounds = as_axis(take(groups + 1), 1e-3, "bounds of the groups");
    table.rosseland = take_opacities(points, groups);
    table.planck = take_opacities(points, groups);  // of absorption; that of emission follows
    return table;
  }

 private:
  void require(bool condition, std::string_view cause) const {
    if (!condition) throw InputError(lines_.where, cause, whole_ionmix);
  }

  /// The numbers of the next line, after any label.
  std::vector<double> take_line() {
    std::string_view const line = lines_.take();
    return numbers_in(line.substr(line.find(':') + 1), lines_.where);
  }

  std::size_t as_count(double number) const {
    require(number >= 1 && number <= 1e5 && number == std::floor(number),
            "this line has a count that is not a whole number from 1 to 100000");
    return static_cast<std::size_t>(number);
  }

  /// The mean mass of an ion, in g/mol.
  double read_composition(std::optional<double> atomic_mass) {
    std::vector<double> const elements = take_line();
    std::vector<double> const fractions = take_line();
    if (atomic_mass) return *atomic_mass;
    double mass = 0;
    double total = 0;
    for (std::size_t i = 0; i < elements.size() && elements.size() == fractions.size(); ++i) {
      mass += fractions[i] * natural_mass(elements[i]).value_or(NAN);
      total += fractions[i];
    }
    if (mass > 0 && total > 0 && std::isfinite(mass)) return mass / total;
    throw InputError(lines_.where, "the atomic numbers and fractions give no mass for an ion",
                     "give it in g/mol as `atomic_mass`, beside `table`");
  }

  void read_rest() {
    while (!lines_.rest.empty()) {
      std::string_view const line = lines_.take();
      std::ranges::copy(numbers_in(line, lines_.where), std::back_inserter(numbers_));
    }
    lines_.where.line = 0;
  }

  /// The equation of state has 4 tables for one temperature, 12 for two, and 13 with the entropy.
  std::size_t count_state_blocks(std::size_t in_axes, std::size_t points,
                                 std::size_t groups) const {
    for (std::size_t const blocks : {4, 12, 13}) {
      if (numbers_.size() == in_axes + (blocks + 3 * groups) * points) return blocks;
    }
    throw InputError(lines_.where,
                     fmt::format("the file has {} numbers, and its counts call for {}",
                                 numbers_.size(), in_axes + (12 + 3 * groups) * points),
                     whole_ionmix);
  }

  std::vector<double> take(std::size_t count) {
    std::span const part = std::span(numbers_).subspan(taken_, count);
    taken_ += count;
    return {part.begin(), part.end()};
  }

  static std::vector<double> powers_of_ten(double first, double step, std::size_t count) {
    std::vector<double> powers(count);
    for (std::size_t i = 0; i < count; ++i) powers[i] = std::pow(10, first + step * i);
    return powers;
  }

  std::vector<double> as_axis(std::vector<double> axis, double unit, char const* name) const {
    for (double& value : axis) value *= unit;
    require(axis[0] >= 0 && axis.back() < 1e30 &&
                std::ranges::adjacent_find(axis, std::not_fn(std::less())) == axis.end(),
            fmt::format("the {} do not ascend from 0 or more", name));
    return axis;
  }

  /// They are in J/g: the second table, or the sum of the ions' and the electrons'.
  std::vector<double> take_energies(std::size_t blocks, std::size_t points) {
    std::vector<double> const state = take(blocks * points);
    std::vector<double> energies(points);
    for (std::size_t i = 0; i < points; ++i) {
      energies[i] =
          1e-9 * (blocks == 4 ? state[points + i] : state[6 * points + i] + state[7 * points + i]);
    }
    return energies;
  }

  /// The file has the groups slowest.
  std::vector<double> take_opacities(std::size_t points, std::size_t groups) {
    std::vector<double> const listed = take(points * groups);
    require(std::ranges::min(listed) >= 0 && std::ranges::max(listed) < 1e100,
            "an opacity is negative, or over 1e100");
    std::vector<double> opacities(listed.size());
    for (std::size_t i = 0; i < listed.size(); ++i) {
      opacities[i % points * groups + i / points] = listed[i];
    }
    return opacities;
  }

  io::Lines lines_;
  std::vector<double> numbers_;  ///< after the header
  std::size_t taken_ = 0;
};

}  // namespace

bool is_ionmix(std::string_view text) {
  return text.substr(0, 400).find("atomic #s of gases") != text.npos;
}

PlasmaTable parse_ionmix(std::string_view text, std::string const& file,
                         std::optional<double> atomic_mass) {
  return IonmixParser(text, file).parse(atomic_mass);
}

}  // namespace fluence::radiation
