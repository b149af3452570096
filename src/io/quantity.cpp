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
  std::string_view other_spellings = {};
};

using enum Dimension;

// Case matters: meV is not MeV.
constexpr std::array known_units{
    Unit{length, "nm", units::nm, "nanometer nanometre"},
    Unit{length, "um", units::um, "µm μm micron micrometer micrometre"},
    Unit{length, "mm", units::mm, "millimeter millimetre"},
    Unit{length, "cm", units::cm, "centimeter centimetre"},
    Unit{length, "m", units::m, "meter metre"},
    Unit{length, "km", units::km, "kilometer kilometre"},
    Unit{energy, "eV", units::ev},
    Unit{energy, "keV", units::kev},
    Unit{energy, "MeV", units::mev},
    Unit{energy, "GeV", units::gev},
    Unit{energy, "TeV", units::tev},
    Unit{magnetic_field, "T", units::tesla, "tesla"},
    Unit{magnetic_field, "mT", 1e-3 * units::tesla, "millitesla"},
    Unit{magnetic_field, "kG", 0.1 * units::tesla, "kilogauss"},
    Unit{magnetic_field, "G", 1e-4 * units::tesla, "gauss"},
    Unit{angle, "deg", units::degree, "degree degrees"},
    Unit{angle, "rad", 1, "radian radians"},
    Unit{angle, "mrad", 1e-3, "milliradian"},
    Unit{angle, "urad", 1e-6, "µrad μrad microradian"},
    Unit{Dimension::time, "fs", 1e-6 * units::ns, "femtosecond femtoseconds"},
    Unit{Dimension::time, "ps", 1e-3 * units::ns, "picosecond picoseconds"},
    Unit{Dimension::time, "ns", units::ns, "nanosecond nanoseconds"},
    Unit{Dimension::time, "sh", 10 * units::ns, "shake shakes"},
    Unit{Dimension::time, "us", 1e3 * units::ns, "µs μs microsecond microseconds"},
    Unit{Dimension::time, "ms", 1e6 * units::ns, "millisecond milliseconds"},
    Unit{Dimension::time, "s", 1e9 * units::ns, "second seconds"},
    Unit{Dimension::time, "min", 60e9 * units::ns, "minute minutes"},
    Unit{Dimension::time, "h", 3600e9 * units::ns, "hour hours"},
    Unit{temperature, "K", units::kelvin, "kelvin"},
    Unit{memory, "B", 1, "byte bytes"},
    Unit{memory, "kB", 1e3, "KB"},
    Unit{memory, "MB", 1e6},
    Unit{memory, "GB", 1e9},
    Unit{memory, "TB", 1e12},
    Unit{memory, "KiB", 0x1p10},
    Unit{memory, "MiB", 0x1p20},
    Unit{memory, "GiB", 0x1p30},
    Unit{memory, "TiB", 0x1p40},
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

/// Numbers as written, and the size of their unit.
struct Written {
  std::vector<double> values;
  double unit = 1;
};

Written read_written(std::string_view text, Dimension dimension) {
  text = trim(text);
  std::size_t const unit_start = text.find_last_of("0123456789. \t") + 1;
  std::vector<double> values;
  for (std::string_view word : split(text.substr(0, unit_start), " \t")) {
    if (word.ends_with(',')) word.remove_suffix(1);  // "1, 2, 3" is a list, but "1,5" is unclear
    if (word.empty()) continue;
    auto const number = parse_number(word);
    if (!number)
      throw std::invalid_argument(fmt::format("has '{}' where a number should be", word));
    values.push_back(*number);
  }
  if (values.empty()) throw std::invalid_argument("has no number");
  return {values, unit_value(text.substr(unit_start), dimension)};
}

std::vector<double> scaled(std::vector<double> values, double multiplier, double divisor) {
  for (double& value : values) {
    value = value * multiplier / divisor;
    if (std::abs(value) > 1e100) throw std::invalid_argument("is too large");
  }
  return values;
}

}  // namespace

double unit_value(std::string_view name, Dimension dimension) {
  if (name.empty()) throw std::invalid_argument("has no unit");
  for (Unit const& unit : known_units) {
    auto const others = split(unit.other_spellings, " ");
    if (name != unit.symbol && std::find(others.begin(), others.end(), name) == others.end())
      continue;
    if (measures(unit, dimension)) return unit.value;
    throw std::invalid_argument(fmt::format("has a unit of {}, '{}', but needs one of {}",
                                            name_of(unit.dimension), name, name_of(dimension)));
  }
  throw std::invalid_argument(fmt::format("has an unknown unit, '{}'", name));
}

std::vector<double> parse_quantity(std::string_view text, Dimension dimension) {
  auto const [values, unit] = read_written(text, dimension);
  return scaled(values, unit, 1);
}

std::vector<double> parse_quantity(std::string_view text, Dimension dimension,
                                   std::string_view wanted) {
  auto const [values, unit] = read_written(text, dimension);
  double const ratio = unit / unit_value(wanted, dimension);
  // A double holds 1000 exactly but not 0.001, so a change of prefix uses the whole number.
  double const larger = std::max(ratio, 1 / ratio);
  double const whole = std::round(larger);
  if (std::abs(larger - whole) > 1e-14 * whole) return scaled(values, ratio, 1);
  return ratio >= 1 ? scaled(values, whole, 1) : scaled(values, 1, whole);
}

std::string unit_names(Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (Unit const& unit : known_units) {
    if (measures(unit, dimension)) symbols.push_back(unit.symbol);
  }
  return fmt::format("{}", fmt::join(symbols, ", "));
}

}  // namespace fluence::io
