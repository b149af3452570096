#include "transport/optical/property_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace fluence::transport {
namespace {

/// The light yields of hadrons and ions, and the properties that only ultracold neutrons feel.
bool is_for_other_particles(std::string_view name) {
  constexpr std::array prefixes{"PROTONSCINT", "DEUTERONSCINT", "TRITONSCINT",
                                "ALPHASCINT",  "IONSCINT",      "MR_"};
  constexpr std::array names{"FERMIPOT", "DIFFUSION", "SPINFLIP", "LOSS",
                             "LOSSCS",   "ABSCS",     "SCATCS"};
  return std::ranges::any_of(prefixes, [&](char const* one) { return name.starts_with(one); }) ||
         std::ranges::find(names, name) != names.end();
}

template <class Map>
void rename_entry(Map& map, std::string const& from, std::string const& to) {
  if (auto const node = map.extract(from)) map.try_emplace(to, node.mapped());
}

}  // namespace

PropertyReader::PropertyReader(PropertyTable table, std::string owner,
                               std::vector<std::string> const& ignored)
    : table_(std::move(table)), owner_(std::move(owner)) {
  for (std::string const& name : ignored) {
    table_.curves.erase(name);
    table_.constants.erase(name);
  }
  rename_older_properties();
}

void PropertyReader::rename_older_properties() {
  auto& [curves, constants] = table_;
  bool const has_both = curves.contains("FASTCOMPONENT") && curves.contains("SLOWCOMPONENT");
  for (auto const& [speed, number] : {std::pair{"FAST", '1'}, {"SLOW", '2'}}) {
    std::string const old = speed;
    std::string const stem = "SCINTILLATION";
    rename_entry(curves, old + "COMPONENT", stem + "COMPONENT" + number);
    rename_entry(constants, old + "TIMECONSTANT", stem + "TIMECONSTANT" + number);
    rename_entry(constants, old + "SCINTILLATIONRISETIME", stem + "RISETIME" + number);
  }
  if (std::optional const fast = constant("YIELDRATIO", share); fast && has_both) {
    constants.try_emplace("SCINTILLATIONYIELD1", PropertyTable::Constant{*fast});
    constants.try_emplace("SCINTILLATIONYIELD2", PropertyTable::Constant{1 - *fast});
  }
}

double PropertyReader::checked(std::string const& name, double value, Kind kind) const {
  constexpr double greatest = 1e30;  // which single precision holds
  if (!(value >= kind.least && value <= kind.most)) {
    refuse(name, fmt::format("has the value {:g}", value),
           kind.most < infinity ? fmt::format("use values from {:g} to {:g}", kind.least, kind.most)
                                : fmt::format("use values of {:g} or more", kind.least));
  }
  return min(value * kind.unit, greatest);
}

std::optional<OpticalCurve> PropertyReader::curve(std::string const& name, Kind kind) {
  asked_.insert(name);
  auto const entry = table_.curves.find(name);
  if (entry == table_.curves.end()) {
    if (!table_.constants.contains(name)) return std::nullopt;
    refuse(name, "is a constant", "give a matrix of two columns: energies, and values");
  }
  std::vector<double> const& energies = entry->second.energies;
  if (energies.empty()) refuse(name, "is empty", "give some rows, or remove it");
  if (!std::ranges::all_of(energies, [](double one) { return one >= 0 && one < units::tev; })) {
    refuse(name, "has an energy that is negative or huge", "put photon energies in column 1");
  }
  std::vector<std::size_t> order(energies.size());
  std::iota(order.begin(), order.end(), 0);
  if (energies.front() > energies.back()) std::ranges::reverse(order);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return energies[i]; });

  // Kernels have the energies in single precision. A repeated one is a jump in the curve.
  OpticalCurve curve;
  float least = 0;
  for (std::size_t const i : order) {
    float const energy = max(static_cast<float>(energies[i] * units::mev), least);
    curve.energies.push_back(energy);
    curve.values.push_back(checked(name, entry->second.values.at(i), kind));
    least = std::nextafter(energy, 2 * energy + 1);
  }
  return curve;
}

std::optional<OpticalCurve> PropertyReader::spectrum(std::string const& name, Kind kind) {
  std::optional const found = curve(name, kind);
  if (found && (found->energies.front() == 0 || found->energies.back() > 1.001 * units::kev)) {
    refuse(name,
           fmt::format("spans {:g} to {:g} eV, which is not light",
                       found->energies.front() / units::ev, found->energies.back() / units::ev),
           "use energies above 0 and up to 1 keV; a bare number is in MeV, so write 2.5*eV");
  }
  return found;
}

std::optional<double> PropertyReader::constant(std::string const& name, Kind kind) {
  asked_.insert(name);
  auto const entry = table_.constants.find(name);
  if (entry != table_.constants.end()) return checked(name, entry->second.value, kind);
  if (!table_.curves.contains(name)) return std::nullopt;
  refuse(name, "is a table", "give a matrix of one value");
}

double PropertyReader::needed(std::string const& name, Kind kind, std::string const& user) {
  std::optional const value = constant(name, kind);
  if (!value) refuse(user, fmt::format("needs {}, which is missing", name), "add it");
  return *value;
}

void PropertyReader::refuse(std::string const& name, std::string_view cause,
                            std::string_view remedy) const {
  Location where;
  if (table_.curves.contains(name)) where = table_.curves.at(name).where;
  if (table_.constants.contains(name)) where = table_.constants.at(name).where;
  throw InputError(where, fmt::format("the property {} of {} {}", name, owner_, cause), remedy);
}

void PropertyReader::refuse_unread() const {
  std::vector<std::string> unread;
  auto const gather = [&](auto const& entries) {
    for (auto const& [name, entry] : entries) {
      if (!asked_.contains(name) && !is_for_other_particles(name)) unread.push_back(name);
    }
  };
  gather(table_.curves);
  gather(table_.constants);
  if (unread.empty()) return;
  std::string const ignoring =
      fmt::format("to run without {}, set light.ignore = [\"{}\"]",
                  unread.size() > 1 ? "all such" : "it", fmt::join(unread, "\", \""));
  std::string const hint = suggest(unread.front(), {asked_.begin(), asked_.end()}, "");
  refuse(unread.front(), "is not implemented", hint.empty() ? ignoring : hint + " Or, " + ignoring);
}

}  // namespace fluence::transport
