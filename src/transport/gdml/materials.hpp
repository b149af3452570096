#pragma once

#include <map>

#include "transport/gdml/defines.hpp"
#include "transport/material/material.hpp"

namespace fluence::transport::gdml {

/// The isotopes, elements and materials read so far, and the NIST materials.
class Materials {
 public:
  Materials(Defines const& defines, bool reads_optics)
      : defines_(defines), reads_optics_(reads_optics) {}

  static Words const& tags();

  /// Reads an element that has one of those tags.
  void read(Node const& node);

  /// The number of the material that a <materialref> names.
  std::uint32_t resolve(Node const& reference);

  /// The number of Geant4's vacuum, whatever the files define.
  std::uint32_t vacuum(Node const& user) { return find_nist(user, "G4_Galactic").value(); }

  /// Makes a material that a volume uses. Only then must Fluence have physics data for it.
  Material build(std::uint32_t number) const;

 private:
  /// An element or an isotope.
  struct Atom {
    double z = 0;
    double molar_mass = 0;

    bool operator==(Atom const&) const = default;
    bool operator<(Atom const& other) const {
      return std::pair(z, molar_mass) < std::pair(other.z, other.molar_mass);
    }
  };

  struct Share {
    Atom atom;
    double mass = 0;

    bool operator==(Share const&) const = default;
  };

  struct Entry {
    Node source;                   ///< its definition, or the first use of a NIST material
    std::vector<Share> shares;     ///< they sum to 1
    MaterialRecipe recipe;         ///< without its constituents
    std::optional<Material> nist;  ///< replaces the recipe
    PropertyTable optics = {};
  };

  std::uint32_t read_material(Node const& node);
  Atom read_atom(Node const& node) const;
  Atom read_element(Node const& node) const;
  MaterialRecipe read_properties(Node const& node) const;
  std::vector<Share> read_shares(Node const& node);
  std::vector<Share> read_component(Node const& node);
  double read_amount(Node const& component) const;

  std::optional<Atom> find_element(Node const& user, std::string_view name) const;
  std::optional<std::uint32_t> find_material(Node const& reference);
  std::optional<std::uint32_t> find_nist(Node const& user, std::string const& name);
  static Atom usable_atom(Atom atom, Entry const& entry);

  Defines const& defines_;
  bool reads_optics_;
  Catalogue<Atom> isotopes_{"isotope"};
  Catalogue<Atom> elements_{"element"};
  std::map<std::string_view, std::uint32_t> elements_by_formula_;
  Catalogue<std::uint32_t> own_materials_{"material"};  ///< indices in entries_
  std::map<std::string, std::uint32_t> nist_materials_;
  std::vector<Entry> entries_;
};

}  // namespace fluence::transport::gdml
