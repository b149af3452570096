#pragma once

namespace fluence::radiation {

/// How the sweep finds the flux between the corners of a zone.
enum class Closure {
  second_order,  ///< and with the diffusion limit, on every shape
  upstream,      ///< the published closure, on every shape
};

}  // namespace fluence::radiation
