#pragma once

#include "core/vec3.hpp"
#include "transport/gdml/constant_change.hpp"
#include "transport/gdml/expression.hpp"
#include "transport/gdml/matrix.hpp"
#include "transport/gdml/unit_system.hpp"

namespace fluence::transport::gdml {

/// The contents of the <define> sections read so far, and the evaluation of attributes that use
/// them. A value with a dimension is returned in Fluence's units.
class Defines {
 public:
  explicit Defines(std::vector<ConstantChange> changes = {}) : changes_(std::move(changes)) {}

  static Words const& tags();

  /// Reads an element that has one of those tags.
  void read(Node const& node);

  /// Once all is read: throws InputError for a change that names nothing, or cannot be made.
  void check_changes() const;

  /// The value of an expression in an attribute. As in Geant4, one that is empty or absent is 0.
  double number(Node const& node, char const* attribute) const;

  /// The same, for a value that must be whole.
  std::int32_t integer(Node const& node, char const* attribute) const;

  /// The value of an expression, times the unit in `unit_attribute` or else the default unit.
  double measure(Node const& node, char const* attribute, char const* unit_attribute,
                 Dimension dimension) const;

  /// The size of the `lunit` of a solid.
  double length_unit(Node const& node) const;

  /// The value of an attribute of a replica or a division, times its `unit`.
  double length_or_angle(Node const& node, char const* attribute, bool is_angle) const;

  /// The value of an element such as <D value= unit=>, or of the quantity that a <Dref> names.
  double quantity(Node const& node, Dimension dimension) const;

  /// These take the element itself or a reference to one: <position> or <positionref>, and so on.
  Vec3 position(Node const& node) const;
  Vec3 rotation(Node const& node) const;
  Vec3 scale(Node const& node) const;

  /// The position that an attribute names.
  Vec3 named_position(Node const& node, char const* attribute) const {
    return positions_.resolve(node, attribute);
  }

  /// The matrix that a <property> names, in CLHEP's units. Exporters also name constants, each of
  /// which is a matrix of one value.
  Matrix matrix(Node const& property) const;

  /// Some text with the indices in its brackets evaluated. As in Geant4, they count from 1 and
  /// become suffixes from 0: "m[1,n]" is "m_0_2" if n is 3.
  std::string subscripted(Node const& node, std::string_view text) const;

  /// The number of the <variable> that an attribute names, by which a loop sets it.
  std::uint32_t variable(Node const& node, char const* attribute) const;
  void assign(std::uint32_t number, double value) { scalars_.at(number).value = value; }

 private:
  /// A constant, variable, quantity or expression.
  struct Scalar {
    double value = 0;  ///< in CLHEP's units
    std::optional<Dimension> dimension = std::nullopt;
  };

  double evaluate(Node const& node, std::string_view text) const;
  double value_of(Node const& user, std::string_view name) const;
  std::string suffixes(Node const& node, std::string_view indices) const;
  Vec3 read_vector(Node const& node, Dimension dimension) const;
  Scalar read_scalar(Node const& node) const;
  Scalar read_changed(Node const& node, ConstantChange const& change) const;

  std::vector<ConstantChange> changes_;
  mutable Evaluator evaluator_;
  Catalogue<Scalar> scalars_{"name", Names::Rule::local};
  Matrices matrices_;
  Catalogue<Vec3> positions_{"position", Names::Rule::local};
  Catalogue<Vec3> rotations_{"rotation", Names::Rule::local};
  Catalogue<Vec3> scales_{"scale", Names::Rule::local};
};

}  // namespace fluence::transport::gdml
