#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/units.hpp"
#include "transport/material/property_table.hpp"
#include "transport/optical/curves.hpp"

namespace fluence::transport {

/// Gives the properties of one material or surface, checked and in Fluence's units. It notes which
/// were asked for, so that it can refuse the others. Each function throws InputError.
class PropertyReader {
 public:
  /// What a value may be, and its unit in a PropertyTable.
  struct Kind {
    double least = 0;
    double most = infinity;
    double unit = 1;
  };

  static constexpr Kind amount{0, infinity, 1};
  static constexpr Kind share{0, 1, 1};
  static constexpr Kind length{0, infinity, units::mm};
  static constexpr Kind time{0, infinity, units::ns};

  /// `owner` is for messages, as "material 'Water'". It hides the properties that `ignored` names,
  /// and gives those of Geant4 10 under their present names.
  PropertyReader(PropertyTable table, std::string owner, std::vector<std::string> const& ignored);

  std::optional<OpticalCurve> curve(std::string const& name, Kind kind);
  std::optional<double> constant(std::string const& name, Kind kind);

  /// The same for a curve that sets the energies of new photons, which must be those of light.
  std::optional<OpticalCurve> spectrum(std::string const& name, Kind kind = amount);

  /// A constant that the property `user` cannot do without.
  double needed(std::string const& name, Kind kind, std::string const& user);

  /// Reads "the property NAME of OWNER CAUSE; REMEDY".
  [[noreturn]] void refuse(std::string const& name, std::string_view cause,
                           std::string_view remedy) const;

  /// Refuses what was not asked for, unless it is only for particles that Fluence does not have.
  void refuse_unread() const;

 private:
  void rename_older_properties();
  double checked(std::string const& name, double value, Kind kind) const;

  PropertyTable table_;
  std::string owner_;
  std::set<std::string> asked_;
};

}  // namespace fluence::transport
