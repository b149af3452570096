#pragma once

#include "transport/gdml/defines.hpp"
#include "transport/solid/solid.hpp"

namespace fluence::transport::gdml {

/// The contents of the <solids> sections so far.
class Solids {
 public:
  explicit Solids(Defines& defines) : defines_(defines) {}

  void read(Node const& section);

  Solid const& resolve(Node const& reference) const { return solids_.resolve(reference); }

 private:
  Defines& defines_;
  Catalogue<Solid> solids_{"solid"};
};

}  // namespace fluence::transport::gdml
