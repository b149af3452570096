#pragma once

#include "core/vec3.hpp"
#include "transport/gdml/expression.hpp"
#include "transport/gdml/names.hpp"
#include "transport/gdml/unit_system.hpp"

namespace fluence::transport::gdml {

/// The contents of the <define> sections so far, and the values of attributes that may use them.
/// Whatever has a dimension is returned in Fluence's units.
class Defines {
 public:
  void read(Node const& section);

  /// The value of an expression in a required attribute.
  double number(Node const& node, char const* attribute) const;

  /// The same, for a value that must be whole.
  std::int32_t integer(Node const& node, char const* attribute) const;

  /// The value of an expression, times the unit in `unit_attribute` or else the default unit.
  double measure(Node const& node, char const* attribute, char const* unit_attribute,
                 Dimension dimension) const;

  /// The value of an element such as <D value= unit=>, or of the quantity that a <Dref> names.
  double quantity(Node const& node, Dimension dimension) const;

  /// These take the element itself or a reference to one: <position> or <positionref>, and so on.
  Vec3 position(Node const& node) const;
  Vec3 rotation(Node const& node) const;
  Vec3 scale(Node const& node) const;

 private:
  /// A constant, variable, quantity or expression.
  struct Scalar {
    double value = 0;  ///< in CLHEP's units
    std::optional<Dimension> dimension = std::nullopt;
  };

  double evaluate(Node const& node, std::string_view text) const;
  Vec3 read_vector(Node const& node, Dimension dimension) const;
  Scalar read_scalar(Node const& node) const;

  mutable Evaluator evaluator_;
  Catalogue<Scalar> scalars_{"name"};
  Catalogue<Vec3> positions_{"position"};
  Catalogue<Vec3> rotations_{"rotation"};
  Catalogue<Vec3> scales_{"scale"};
};

}  // namespace fluence::transport::gdml
