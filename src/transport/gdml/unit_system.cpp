#include "transport/gdml/unit_system.hpp"

#include <array>
#include <map>
#include <numbers>

#include "core/text.hpp"

namespace fluence::transport::gdml {
namespace {

constexpr double metre = 1e3;
constexpr double cm = 10;
constexpr double second = 1e9;
constexpr double coulomb = 1 / 1.602176634e-19;
constexpr double volt = 1e-6;
constexpr double joule = coulomb * volt;
constexpr double kilogram = joule * second * second / (metre * metre);
constexpr double gram = 1e-3 * kilogram;
constexpr double gram_per_cm3 = gram / (cm * cm * cm);
constexpr double pascal_unit = joule / (metre * metre * metre);
constexpr double ampere = coulomb / second;
constexpr double weber = volt * second;
constexpr double tesla = weber / (metre * metre);
constexpr double barn = 1e-28 * metre * metre;

/// A value and the names that it goes by.
struct Entry {
  std::string_view names;
  double size = 1;
  std::optional<Dimension> dimension = std::nullopt;
};

/// The names in CLHEP's evaluator.
constexpr Entry built_ins[] = {{"pi", std::numbers::pi},
                               {"e", std::numbers::e},
                               {"gamma", std::numbers::egamma},
                               {"mm millimeter", 1, Dimension::length},
                               {"cm centimeter", cm, Dimension::length},
                               {"decimeter", 100, Dimension::length},
                               {"m meter metre", metre, Dimension::length},
                               {"km kilometer", 1e6, Dimension::length},
                               {"pc parsec", 3.0856775807e19, Dimension::length},
                               {"um micrometer micron", 1e-3, Dimension::length},
                               {"nm nanometer", 1e-6, Dimension::length},
                               {"angstrom", 1e-7, Dimension::length},
                               {"fermi", 1e-12, Dimension::length},
                               {"rad radian", 1, Dimension::angle},
                               {"mrad milliradian", 1e-3, Dimension::angle},
                               {"deg degree", std::numbers::pi / 180, Dimension::angle},
                               {"eV electronvolt", 1e-6, Dimension::energy},
                               {"keV kiloelectronvolt", 1e-3, Dimension::energy},
                               {"MeV megaelectronvolt", 1, Dimension::energy},
                               {"GeV gigaelectronvolt", 1e3, Dimension::energy},
                               {"TeV teraelectronvolt", 1e6, Dimension::energy},
                               {"PeV petaelectronvolt", 1e9, Dimension::energy},
                               {"J joule", joule, Dimension::energy},
                               {"kJ kilojoule", 1e3 * joule, Dimension::energy},
                               {"K kelvin", 1, Dimension::temperature},
                               {"Pa pascal", pascal_unit, Dimension::pressure},
                               {"mbar millibar", 1e2 * pascal_unit, Dimension::pressure},
                               {"bar", 1e5 * pascal_unit, Dimension::pressure},
                               {"kbar kilobar", 1e8 * pascal_unit, Dimension::pressure},
                               {"atm atmosphere", 101325 * pascal_unit, Dimension::pressure},
                               {"mm2 mm3 mol mole sr steradian cd candela lm lumen", 1},
                               {"cm2", 1e2},
                               {"m2", 1e6},
                               {"km2", 1e12},
                               {"barn", barn},
                               {"mbarn millibarn", 1e-3 * barn},
                               {"microbarn", 1e-6 * barn},
                               {"nanobarn", 1e-9 * barn},
                               {"picobarn", 1e-12 * barn},
                               {"cm3 cc mL milliliter", 1e3},
                               {"cL centiliter", 1e4},
                               {"L liter litre", 1e6},
                               {"m3", 1e9},
                               {"km3", 1e18},
                               {"mg milligram", 1e-3 * gram},
                               {"g gram", gram},
                               {"kg kilogram", kilogram},
                               {"ps picosecond", 1e-3},
                               {"ns nanosecond", 1},
                               {"us microsecond", 1e3},
                               {"ms millisecond", 1e6},
                               {"s second", second},
                               {"minute", 60 * second},
                               {"hour", 3600 * second},
                               {"day", 86400 * second},
                               {"year", 365 * 86400 * second},
                               {"Hz hertz Bq becquerel", 1 / second},
                               {"kHz kilohertz kilobecquerel", 1e3 / second},
                               {"MHz megahertz", 1e6 / second},
                               {"Ci curie", 3.7e10 / second},
                               {"N newton", joule / metre},
                               {"W watt", joule / second},
                               {"C coulomb", coulomb},
                               {"A amp ampere", ampere},
                               {"mA milliampere", 1e-3 * ampere},
                               {"microampere", 1e-6 * ampere},
                               {"nanoampere", 1e-9 * ampere},
                               {"V volt", volt},
                               {"kV kilovolt", 1e3 * volt},
                               {"MV megavolt", 1e6 * volt},
                               {"ohm", volt / ampere},
                               {"S siemens", ampere / volt},
                               {"F farad", coulomb / volt},
                               {"H henry", weber / ampere},
                               {"Wb weber", weber},
                               {"T tesla", tesla},
                               {"kGs kilogauss", 0.1 * tesla},
                               {"Gs gauss", 1e-4 * tesla},
                               {"lx lux", 1 / (metre * metre)},
                               {"Gy gray Sv sievert", joule / kilogram},
                               {"kilogray", 1e3 * joule / kilogram}};

/// The further names that Geant4 knows in a `unit` attribute, and other spellings.
constexpr Entry further_units[] = {
    {"millimetre millimeters millimetres milimeter", 1, Dimension::length},
    {"centimetre centimeters centimetres", cm, Dimension::length},
    {"meters metres", metre, Dimension::length},
    {"kilometre kilometers kilometres", 1e6, Dimension::length},
    {"\u00B5m \u03BCm micrometre micrometers micrometres microns", 1e-3, Dimension::length},
    {"nanometre nanometers nanometres", 1e-6, Dimension::length},
    {"in inch inches", 25.4, Dimension::length},
    {"ft foot feet", 304.8, Dimension::length},
    {"yd yard yards", 914.4, Dimension::length},
    {"mil mils thou", 0.0254, Dimension::length},
    {"Ang", 1e-7, Dimension::length},
    {"fm", 1e-12, Dimension::length},
    {"radians", 1, Dimension::angle},
    {"urad microradian", 1e-6, Dimension::angle},
    {"degrees", std::numbers::pi / 180, Dimension::angle},
    {"meV millielectronvolt", 1e-9, Dimension::energy},
    {"g/cm3 g/cm^3 g/cc g/mL g/ml", gram_per_cm3, Dimension::density},
    {"mg/cm3 mg/cm^3 kg/m3 kg/m^3 g/L g/l", 1e-3 * gram_per_cm3, Dimension::density},
    {"g/mole g/mol", gram, Dimension::molar_mass},
    {"kg/mole kg/mol", kilogram, Dimension::molar_mass},
    {"hPa", 1e2 * pascal_unit, Dimension::pressure},
    {"kPa", 1e3 * pascal_unit, Dimension::pressure},
    {"Torr torr", 101325.0 / 760 * pascal_unit, Dimension::pressure},
    {"G", 1e-4 * tesla},
    {"kG", 0.1 * tesla}};

using Table = std::map<std::string_view, Unit>;

template <std::size_t size>
Table extend(Table table, Entry const (&entries)[size]) {
  for (Entry const& entry : entries) {
    for (std::string_view const name : split(entry.names, " ")) {
      table.emplace(name, Unit{entry.size, entry.dimension});
    }
  }
  return table;
}

Table const& built_in_table() {
  static Table const table = extend({}, built_ins);
  return table;
}

Table const& unit_table() {
  static Table const table = extend(built_in_table(), further_units);
  return table;
}

struct Convention {
  std::string_view name;
  std::string_view default_unit;
  double fluence_unit = 1;
};

/// In the order of Dimension.
constexpr std::array<Convention, 7> conventions{{{"length", "mm", cm},
                                                 {"angle", "rad", 1},
                                                 {"energy", "eV", 1},
                                                 {"density", "g/cm3", gram_per_cm3},
                                                 {"molar mass", "g/mole", gram},
                                                 {"temperature", "K", 1},
                                                 {"pressure", "pascal", pascal_unit}}};

Convention const& convention(Dimension dimension) {
  return conventions.at(static_cast<std::size_t>(dimension));
}

}  // namespace

std::string_view name_of(Dimension dimension) { return convention(dimension).name; }

std::string_view default_unit(Dimension dimension) { return convention(dimension).default_unit; }

double to_fluence(double value, Dimension dimension) {
  return value / convention(dimension).fluence_unit;
}

std::optional<Unit> find_unit(std::string_view name) {
  constexpr std::size_t longest_symbol = 4;  // mbar
  bool const is_word = name.size() > longest_symbol && name.find('/') == name.npos;
  std::string const spelling = is_word ? lower_case(name) : std::string(name);
  auto const entry = unit_table().find(spelling);
  if (entry == unit_table().end()) return std::nullopt;
  return entry->second;
}

std::vector<std::string> unit_names(Dimension dimension) {
  std::vector<std::string> names;
  for (auto const& [name, unit] : unit_table()) {
    if (unit.dimension == dimension) names.emplace_back(name);
  }
  return names;
}

std::optional<double> find_built_in(std::string_view name) {
  auto const entry = built_in_table().find(name);
  if (entry == built_in_table().end()) return std::nullopt;
  return entry->second.size;
}

std::optional<double> find_further_constant(std::string_view name) {
  using std::numbers::pi;
  for (auto const& [word, value] :
       {std::pair("pi", pi), {"twopi", 2 * pi}, {"halfpi", pi / 2}, {"avogadro", 6.02214076e23}}) {
    if (same_word(name, word)) return value;
  }
  std::optional const unit = find_unit(name);
  return unit && unit->dimension ? std::optional(unit->size) : std::nullopt;
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (auto const& entry : built_in_table()) names.emplace_back(entry.first);
  return names;
}

}  // namespace fluence::transport::gdml
