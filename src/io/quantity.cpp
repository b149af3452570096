#include "io/quantity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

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

constexpr double erg = 1e-16;  // GJ
constexpr double per_kelvin = units::kev / units::kelvin;

// The case of a symbol matters: meV is not MeV.
constexpr std::array known_units{
    Unit{length, "nm", units::nm, "nanometer nanometre"},
    Unit{length, "um", units::um, "micron micrometer micrometre", "µm μm"},
    Unit{length, "mm", units::mm, "millimeter millimetre"},
    Unit{length, "cm", units::cm, "centimeter centimetre"},
    Unit{length, "m", units::m, "meter metre"},
    Unit{length, "km", units::km, "kilometer kilometre"},
    Unit{length, "in", 2.54 * units::cm, "inch inches"},
    Unit{energy, "eV", units::ev, "electronvolt"},
    Unit{energy, "keV", units::kev, "kiloelectronvolt"},
    Unit{energy, "MeV", units::mev, "megaelectronvolt"},
    Unit{energy, "GeV", units::gev, "gigaelectronvolt"},
    Unit{energy, "TeV", units::tev, "teraelectronvolt"},
    Unit{magnetic_field, "T", units::tesla, "tesla", "Wb/m2 Vs/m2 V.s/m2"},
    Unit{magnetic_field, "mT", 1e-3 * units::tesla, "millitesla"},
    Unit{magnetic_field, "uT", 1e-6 * units::tesla, "microtesla", "µT μT"},
    Unit{magnetic_field, "kG", 0.1 * units::tesla, "kilogauss", "kgauss kGauss kGs"},
    Unit{magnetic_field, "G", 1e-4 * units::tesla, "gauss", "Gs"},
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
    Unit{opacity, "1/um", 1e4, "", "/um um-1 um⁻¹ 1/µm /µm µm-1 µm⁻¹"},
    Unit{opacity, "1/mm", 10, "", "/mm mm-1 mm⁻¹"},
    Unit{opacity, "1/cm", 1, "", "/cm cm-1 cm⁻¹"},
    Unit{opacity, "1/m", 0.01, "", "/m m-1 m⁻¹"},
    Unit{heat_capacity, "GJ/cm3/keV", 1, "", "GJ/cm³/keV"},
    Unit{heat_capacity, "erg/cm3/keV", erg, "", "erg/cm³/keV"},
    Unit{heat_capacity, "erg/cm3/eV", 1e3 * erg, "", "erg/cm³/eV"},
    Unit{heat_capacity, "erg/cm3/K", erg* per_kelvin, "", "erg/cm³/K"},
    Unit{heat_capacity, "J/cm3/K", 1e-9 * per_kelvin, "", "J/cm³/K"},
    Unit{heat_capacity, "J/m3/K", 1e-15 * per_kelvin, "", "J/m³/K"},
    Unit{power_density, "GJ/cm3/ns", 1, "", "GJ/cm³/ns"},
    Unit{power_density, "erg/cm3/s", 1e-9 * erg, "", "erg/cm³/s"},
    Unit{power_density, "W/cm3", 1e-18, "", "W/cm³"},
    Unit{power_density, "W/m3", 1e-24, "", "W/m³"},
    Unit{density, "g/cm3", 1, "", "g/cm³ g/cc"},
    Unit{density, "mg/cm3", 1e-3, "", "mg/cm³ mg/cc"},
    Unit{density, "kg/m3", 1e-3, "", "kg/m³"},
    Unit{number_density, "1/cm3", 1, "", "/cm3 cm-3 cm⁻³ 1/cm³ /cm³ 1/cc /cc"},
    Unit{number_density, "1/m3", 1e-6, "", "/m3 m-3 m⁻³ 1/m³ /m³"},
    Unit{mass_opacity, "cm2/g", 1, "", "cm²/g"},
    Unit{mass_opacity, "m2/kg", 10, "", "m²/kg"},
    Unit{specific_heat, "GJ/g/keV", 1},
    Unit{specific_heat, "erg/g/keV", erg},
    Unit{specific_heat, "erg/g/eV", 1e3 * erg},
    Unit{specific_heat, "erg/g/K", erg* per_kelvin},
    Unit{specific_heat, "J/g/eV", 1e-6},
    Unit{specific_heat, "J/g/K", 1e-9 * per_kelvin},
    Unit{specific_heat, "J/kg/K", 1e-12 * per_kelvin},
    Unit{energy_density, "GJ/cm3", 1, "", "GJ/cm³"},
    Unit{energy_density, "J/cm3", 1e-9, "", "J/cm³"},
    Unit{energy_density, "erg/cm3", erg, "", "erg/cm³"},
    Unit{specific_energy, "GJ/g", 1},
    Unit{specific_energy, "MJ/g", 1e-3},
    Unit{specific_energy, "J/g", 1e-9},
    Unit{specific_energy, "erg/g", erg},
    Unit{specific_energy, "MJ/kg", 1e-6},
    Unit{specific_energy, "J/kg", 1e-12},
    Unit{flux, "GJ/cm2/ns", 1, "", "GJ/cm²/ns"},
    Unit{flux, "erg/cm2/s", 1e-9 * erg, "", "erg/cm²/s"},
    Unit{flux, "TW/cm2", 1e-6, "", "TW/cm²"},
    Unit{flux, "W/cm2", 1e-18, "", "W/cm²"},
    Unit{flux, "W/m2", 1e-22, "", "W/m²"},
    Unit{spectral_flux, "GJ/cm2/ns/keV", 1, "", "GJ/cm²/ns/keV"},
    Unit{spectral_flux, "erg/cm2/s/keV", 1e-9 * erg, "", "erg/cm²/s/keV"},
    Unit{spectral_flux, "W/cm2/keV", 1e-18, "", "W/cm²/keV"},
    Unit{spectral_flux, "W/cm2/eV", 1e-15, "", "W/cm²/eV"},
};

char const* name_of(Dimension dimension) {
  constexpr std::array names{"length",
                             "energy",
                             "magnetic field",
                             "angle",
                             "time",
                             "temperature",
                             "memory",
                             "length per energy",
                             "opacity",
                             "heat capacity",
                             "power density",
                             "density",
                             "number density",
                             "opacity per mass",
                             "specific heat",
                             "energy density",
                             "specific energy",
                             "flux",
                             "spectral flux"};
  return names.at(static_cast<std::size_t>(dimension));
}

bool measures(Unit const& unit, Dimension dimension) {
  return unit.dimension == dimension || (unit.dimension == energy && dimension == temperature);
}

bool is_among(std::string_view word, std::string_view words) {
  return !words.empty() && std::ranges::count(split(words, " "), word) > 0;
}

/// Null if there is none. A power may be written cm^3 or cm3, and a quotient with blanks.
Unit const* unit_called(std::string_view name) {
  std::string word(trim(with_plain_signs(name)));
  std::erase(word, '^');
  if (word.find('/') != word.npos) std::erase(word, ' ');
  std::string const lower = lower_case(word);
  std::string const singular = lower.ends_with('s') ? lower.substr(0, lower.size() - 1) : lower;
  for (Unit const& unit : known_units) {
    if (word == unit.symbol || is_among(word, unit.other_symbols) || is_among(lower, unit.names) ||
        is_among(singular, unit.names)) {
      return &unit;
    }
  }
  return nullptr;
}

/// In Fluence's units.
double size_of(std::string_view name, Dimension dimension) {
  Unit const* const unit = unit_called(name);
  if (unit != nullptr && measures(*unit, dimension)) return unit->value;
  if (trim(name).empty()) throw std::invalid_argument("has no unit");
  if (unit == nullptr)
    throw std::invalid_argument(fmt::format("has an unknown unit, '{}'", trim(name)));
  throw std::invalid_argument(fmt::format("has a unit of {}, '{}', but needs one of {}",
                                          name_of(unit->dimension), trim(name),
                                          name_of(dimension)));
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

/// Whether a word is a list such as 0,0,1. One like 1,5 or 1,000,000 may be a single number.
bool is_tight_list(std::string_view word) {
  std::vector<std::string_view> const items = split(word, ",");
  auto const is_group = [](std::string_view item) {
    return std::min(item.find_first_not_of("0123456789"), item.size()) == 3;
  };
  return items.size() > 2 && !std::all_of(items.begin() + 1, items.end(), is_group);
}

/// The numbers and units in a text, without the blanks, brackets and commas that part them.
std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word : split(text, " \t\n()[]")) {
    if (word.ends_with(',')) word.remove_suffix(1);
    for (std::string_view const item : split(word, is_tight_list(word) ? "," : "")) {
      if (!item.empty()) words.push_back(item);
    }
  }
  return words;
}

}  // namespace

std::vector<double> parse_quantity(std::string_view text, Dimension dimension,
                                   std::string_view wanted) {
  std::string plain = with_plain_signs(text);
  // A quotient is one word, with or without blanks.
  for (std::size_t at = 0; (at = plain.find(" / ", at)) != plain.npos;) plain.replace(at, 3, "/");
  std::vector<double> values;
  std::size_t converted = 0;
  bool follows_star = false;
  for (std::string_view const word : words_in(plain)) {
    std::string_view unit = word;
    std::optional const number = take_number(unit);
    if (number && follows_star) throw std::invalid_argument("has a product of numbers");
    if (number) values.push_back(*number);
    follows_star = unit == "*";
    if (unit.starts_with('*')) unit.remove_prefix(1);  // as in Geant4's 10*GeV
    if (unit.empty()) continue;
    if (unit.find_first_of("0123456789,.+-") == 0 || (values.empty() && !unit_called(unit))) {
      throw std::invalid_argument(fmt::format("has '{}' where a number should be", word));
    }
    if (converted == values.size()) {
      throw std::invalid_argument(fmt::format("has no number before '{}'", word));
    }
    for (Conversion const convert(unit, dimension, wanted); converted < values.size();
         ++converted) {
      values[converted] = convert(values[converted]);
      if (std::abs(values[converted]) > 1e100) throw std::invalid_argument("is too large");
    }
  }
  if (values.empty()) throw std::invalid_argument("has no number");
  if (converted < values.size()) throw std::invalid_argument("has no unit");
  return values;
}

double unit_value(std::string_view name, Dimension dimension, std::string_view wanted) {
  return Conversion(name, dimension, wanted)(1);
}

std::optional<double> find_unit(std::string_view name, Dimension dimension,
                                std::string_view wanted) {
  Unit const* const unit = unit_called(name);
  if (unit == nullptr || !measures(*unit, dimension)) return std::nullopt;
  return unit_value(name, dimension, wanted);
}

bool is_unit(std::string_view name) { return unit_called(name) != nullptr; }

std::string unit_names(Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (Unit const& unit : known_units) {
    if (measures(unit, dimension)) symbols.push_back(unit.symbol);
  }
  return fmt::format("{}", fmt::join(symbols, ", "));
}

}  // namespace fluence::io
