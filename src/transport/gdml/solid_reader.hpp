#pragma once

#include <map>
#include <memory>

#include "transport/gdml/defines.hpp"
#include "transport/solid/solid.hpp"

namespace fluence::transport::gdml {

struct Form;

/// A solid, with its dimensions if it can be divided (see shape.hpp).
struct Shape {
  Solid solid;
  std::shared_ptr<Form const> form = nullptr;
};

/// The attributes of a solid, in cm and radians.
struct Parameters {
  Node const& node;
  Defines const& defines;
  Catalogue<Shape> const& shapes;  ///< those defined so far

  /// The solid that an attribute of an element names.
  Solid const& solid(Node const& reference, char const* attribute = "ref") const {
    return shapes.resolve(reference, attribute).solid;
  }

  double length(char const* name) const {
    return defines.measure(node, name, "lunit", Dimension::length);
  }
  double angle(char const* name) const {
    return defines.measure(node, name, "aunit", Dimension::angle);
  }

  double length_or(char const* name, double absent) const {
    return node.find(name) ? length(name) : absent;
  }
  double angle_or(char const* name, double absent) const {
    return node.find(name) ? angle(name) : absent;
  }
  double number_or(char const* name, double absent) const {
    return node.find(name) ? defines.number(node, name) : absent;
  }

  /// Half of a length that GDML gives in full.
  double half(char const* name) const { return length(name) / 2; }

  /// The inner radius and the start of a range are zero by default.
  Radii radii(char const* inner, char const* outer) const {
    return {length_or(inner, 0), length(outer)};
  }
  AngleRange range(char const* start, char const* width) const {
    return {angle_or(start, 0), angle(width)};
  }
  AngleRange phi_range() const { return range("startphi", "deltaphi"); }

  /// The range of phi of a tube or a cone. Geant4 refuses a width of zero or less, and ROOT adds a
  /// turn to it.
  AngleRange tube_phi_range() const {
    AngleRange phi{angle_or("startphi", 0), angle_or("deltaphi", 0)};
    if (phi.width > 0) return phi;
    node.warn("its deltaphi is absent or not positive, so a turn is added, as in ROOT",
              "make it positive");
    phi.width += 2 * pi;
    return phi;
  }
};

struct SolidReader {
  Solid (*read)(Parameters const&);  ///< throws std::invalid_argument for impossible dimensions
  Words attributes;                  ///< besides those that every solid has
};

/// By the tag of the element.
using SolidReaders = std::map<std::string_view, SolidReader>;

SolidReaders simple_readers();
SolidReaders faceted_readers();
SolidReaders curved_readers();
SolidReaders boolean_readers();

}  // namespace fluence::transport::gdml
