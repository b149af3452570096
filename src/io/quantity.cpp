#include "io/quantity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <stdexcept>

#include "core/encoding.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace fluence::io {
namespace {

struct Unit {
  Dimension dimension;
  std::string_view symbol;
  double value;
  std::string_view names = {};  ///< in any case, and singular or plural
  std::string_view other_symbols = {};
};

using enum Dimension;

// The case of a symbol matters: meV is not MeV.
constexpr std::array known_units{
    Unit{length, "nm", units::nm, "nanometer nanometre"},
    Unit{length, "um", units::um, "micron micrometer micrometre", "µm μm"},
    Unit{length, "mm", units::mm, "millimeter millimetre"},
    Unit{length, "cm", units::cm, "centimeter centimetre"},
    Unit{length, "m", units::m, "meter metre"},
    Unit{length, "km", units::km, "kilometer kilometre"},
    Unit{energy, "eV", units::ev, "electronvolt"},
    Unit{energy, "keV", units::kev, "kiloelectronvolt"},
    Unit{energy, "MeV", units::mev, "megaelectronvolt"},
    Unit{energy, "GeV", units::gev, "gigaelectronvolt"},
    Unit{energy, "TeV", units::tev, "teraelectronvolt"},
    Unit{magnetic_field, "T", units::tesla, "tesla"},
    Unit{magnetic_field, "mT", 1e-3 * units::tesla, "millitesla"},
    Unit{magnetic_field, "uT", 1e-6 * units::tesla, "microtesla", "µT μT"},
    Unit{magnetic_field, "kG", 0.1 * units::tesla, "kilogauss"},
    Unit{magnetic_field, "G", 1e-4 * units::tesla, "gauss"},
    Unit{angle, "deg", units::degree, "degree", "°"},
    Unit{angle, "rad", 1, "radian"},
    Unit{angle, "mrad", 1e-3, "milliradian"},
    Unit{angle, "urad", 1e-6, "microradian", "µrad μrad"},
    Unit{Dimension::time, "fs", 1e-6 * units::ns, "femtosecond"},
    Unit{Dimension::time, "ps", 1e-3 * units::ns, "picosecond"},
    Unit{Dimension::time, "ns", units::ns, "nanosecond"},
    Unit{Dimension::time, "sh", 10 * units::ns, "shake"},
    Unit{Dimension::time, "us", 1e3 * units::ns, "microsecond", "µs μs"},
    Unit{Dimension::time, "ms", 1e6 * units::ns, "millisecond"},
    Unit{Dimension::time, "s", 1e9 * units::ns, "second sec"},
    Unit{Dimension::time, "min", 60e9 * units::ns, "minute"},
    Unit{Dimension::time, "h", 3600e9 * units::ns, "hour"},
    Unit{temperature, "K", units::kelvin, "kelvin"},
    Unit{memory, "B", 1, "byte"},
    Unit{memory, "kB", 1e3, "kilobyte", "KB"},
    Unit{memory, "MB", 1e6, "megabyte"},
    Unit{memory, "GB", 1e9, "gigabyte"},
    Unit{memory, "TB", 1e12, "terabyte"},
    Unit{memory, "KiB", 0x1p10, "kibibyte"},
    Unit{memory, "MiB", 0x1p20, "mebibyte"},
    Unit{memory, "GiB", 0x1p30, "gibibyte"},
    Unit{memory, "TiB", 0x1p40, "tebibyte"},
    Unit{length_per_energy, "mm/MeV", units::mm / units::mev},
    Unit{length_per_energy, "cm/MeV", units::cm / units::mev},
};

char const* name_of(Dimension dimension) {
  constexpr std::array names{"length", "energy",      "magnetic field", "angle",
                             "time",   "temperature", "memory",         "length per energy"};
  return names.at(static_cast<std::size_t>(dimension));
}

bool measures(Unit const& unit, Dimension dimension) {
  return unit.dimension == dimension || (unit.dimension == energy && dimension == temperature);
}

bool is_called(Unit const& unit, std::string const& word) {
  if (word == unit.symbol || std::ranges::count(split(unit.other_symbols, " "), word) > 0)
    return true;
  std::string lower = word;
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return std::ranges::any_of(split(unit.names, " "), [&](std::string_view name) {
    return !name.empty() && (lower == name || lower == std::string(name) + 's');
  });
}

/// In Fluence's units.
double size_of(std::string_view name, Dimension dimension) {
  std::string const word(trim(with_plain_signs(name)));
  if (word.empty()) throw std::invalid_argument("has no unit");
  for (Unit const& unit : known_units) {
    if (!is_called(unit, word)) continue;
    if (measures(unit, dimension)) return unit.value;
    throw std::invalid_argument(fmt::format("has a unit of {}, '{}', but needs one of {}",
                                            name_of(unit.dimension), word, name_of(dimension)));
  }
  throw std::invalid_argument(fmt::format("has an unknown unit, '{}'", word));
}

/// A change of unit. A double holds 1000 exactly but not 0.001, so a change to a wanted prefix
/// multiplies or divides by the whole number.
class Conversion {
 public:
  Conversion(std::string_view from, Dimension dimension, std::string_view wanted)
      : multiplier_(size_of(from, dimension)) {
    if (wanted.empty()) return;
    double const ratio = multiplier_ /= size_of(wanted, dimension);
    double const larger = std::max(ratio, 1 / ratio);
    double const whole = std::round(larger);
    if (std::abs(larger - whole) > 1e-14 * whole) return;
    multiplier_ = ratio >= 1 ? whole : 1;
    divisor_ = ratio >= 1 ? 1 : whole;
  }

  double operator()(double value) const { return value * multiplier_ / divisor_; }

 private:
  double multiplier_;
  double divisor_ = 1;
};

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> values;
  for (std::string_view word : split(text, " \t\n")) {
    if (word.ends_with(',')) word.remove_suffix(1);  // "1, 2, 3" is a list, but "1,5" is unclear
    if (word.empty()) continue;
    auto const number = parse_number(word);
    if (!number) {
      throw std::invalid_argument(fmt::format("has '{}' where a number should be", word));
    }
    values.push_back(*number);
  }
  if (values.empty()) throw std::invalid_argument("has no number");
  return values;
}

}  // namespace

std::vector<double> parse_quantity(std::string_view text, Dimension dimension,
                                   std::string_view wanted) {
  std::string const plain(trim(with_plain_signs(text)));
  std::size_t const unit_start = plain.find_last_of("0123456789. \t\n*") + 1;
  std::string_view numbers = trim(std::string_view(plain).substr(0, unit_start));
  if (numbers.ends_with('*')) numbers.remove_suffix(1);  // as in Geant4's 10*GeV
  std::vector<double> values = numbers_in(numbers);
  Conversion const convert(plain.substr(unit_start), dimension, wanted);
  for (double& value : values) {
    value = convert(value);
    if (std::abs(value) > 1e100) throw std::invalid_argument("is too large");
  }
  return values;
}

double unit_value(std::string_view name, Dimension dimension, std::string_view wanted) {
  return Conversion(name, dimension, wanted)(1);
}

std::optional<double> find_unit(std::string_view name, Dimension dimension,
                                std::string_view wanted) {
  try {
    return unit_value(name, dimension, wanted);
  } catch (std::invalid_argument const&) {
    return std::nullopt;
  }
}

std::string unit_names(Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (Unit const& unit : known_units) {
    if (measures(unit, dimension)) symbols.push_back(unit.symbol);
  }
  return fmt::format("{}", fmt::join(symbols, ", "));
}

}  // namespace fluence::io
