#pragma once

namespace fluence::radiation {

/// How the sweep finds the flux between the corners of a zone.
enum class Closure {
  upstream,      ///< the published closure, on every shape
  automatic,     ///< that, amended on the shapes where it has the wrong diffusion limit
  second_order,  ///< and amended on hexahedra too, to be of second order
};

}  // namespace fluence::radiation
