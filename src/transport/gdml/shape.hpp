#pragma once

#include "transport/gdml/solid_reader.hpp"
#include "transport/solid/faceted.hpp"
#include "transport/solid/simple.hpp"

namespace fluence::transport::gdml {

/// The dimensions of a solid of a kind that can be divided or parameterised, from which others of
/// that kind can be made.
struct Form {
  enum class Kind { box, trd, para, tube, cone, polycone, polyhedra };

  Kind kind = Kind::box;
  bool mirrored = false;  ///< whether a <reflectedSolid> turned it over along z

  // A box, trd or para.
  double half_z = 0;
  TrapezoidEnd low;
  TrapezoidEnd high;
  Vec3 lean;  ///< the shift of its centre along x and y, per unit of z

  // The others.
  std::vector<ZPlane> planes;  ///< with the radii of a polyhedra's corners
  AngleRange phi;
  int sides = 0;

  bool is_round() const { return kind >= Kind::tube; }
  bool has_sections() const { return kind >= Kind::polycone; }
};

/// Throws std::invalid_argument for impossible dimensions.
Shape make_shape(Form form);

/// The form of a solid of the kind `tag`, if that kind has one.
std::optional<Form> read_form(std::string_view tag, Parameters const& p);

/// The form in a <tube_dimensions>, <polycone_dimensions> or <polyhedra_dimensions>, whose
/// attributes are not those of the solid.
std::optional<Form> read_renamed_form(std::string_view tag, Parameters const& p);

/// The form of a <reflectedSolid> of `original`, if it only reflects z.
std::optional<Form> read_mirrored_form(Form original, Parameters const& p);

}  // namespace fluence::transport::gdml
