#pragma once

#include "transport/gdml/defines.hpp"
#include "transport/material/property_table.hpp"

namespace fluence::transport::gdml {

/// What the <property> children of a <material> or an <opticalsurface> give.
PropertyTable read_property_table(Node const& owner, Defines const& defines);

/// Whether two tables differ only in where they were defined.
bool have_same_values(PropertyTable const& one, PropertyTable const& other);

}  // namespace fluence::transport::gdml
