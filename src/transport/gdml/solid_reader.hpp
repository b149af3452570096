#pragma once

#include <map>

#include "transport/gdml/defines.hpp"
#include "transport/solid/solid.hpp"

namespace fluence::transport::gdml {

/// The attributes of a solid, in cm and radians.
struct Parameters {
  Node const& node;
  Defines const& defines;
  Catalogue<Solid> const& solids;  ///< those defined so far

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
