#pragma once

#include <string>

#include "core/error.hpp"

namespace fluence::transport::gdml {

/// Another value for a <constant>, <variable>, <quantity> or <expression>, as if the file had it.
struct ConstantChange {
  std::string name;
  std::string value;  ///< a number, perhaps with a unit, or an expression
  Location where;
};

}  // namespace fluence::transport::gdml
