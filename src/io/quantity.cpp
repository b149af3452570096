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
};

char const* name_of(Dimension dimension) {
  constexpr std::array names{"length", "energy", "magnetic field", "angle"};
  return names.at(static_cast<std::size_t>(dimension));
}

double unit_value(std::string_view name, Dimension dimension) {
  if (name.empty()) throw std::invalid_argument("has no unit");
  for (Unit const& unit : known_units) {
    auto const others = split(unit.other_spellings, " ");
    if (name != unit.symbol && std::find(others.begin(), others.end(), name) == others.end())
      continue;
    if (unit.dimension == dimension) return unit.value;
    throw std::invalid_argument(fmt::format("has a unit of {}, '{}', but needs one of {}",
                                            name_of(unit.dimension), name, name_of(dimension)));
  }
  throw std::invalid_argument(fmt::format("has an unknown unit, '{}'", name));
}

}  // namespace

std::vector<double> parse_quantity(std::string_view text, Dimension dimension) {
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
  double const unit = unit_value(text.substr(unit_start), dimension);
  for (double& value : values) {
    value *= unit;
    if (std::abs(value) > 1e100) throw std::invalid_argument("is too large");
  }
  return values;
}

std::string unit_names(Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (Unit const& unit : known_units) {
    if (unit.dimension == dimension) symbols.push_back(unit.symbol);
  }
  return fmt::format("{}", fmt::join(symbols, ", "));
}

}  // namespace fluence::io
