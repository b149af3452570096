#pragma once

#include "transport/gdml/document.hpp"

namespace fluence::transport::gdml {

/// Refuses the first thing under `root` that is valid GDML but that Fluence cannot read. This comes
/// before any other check, so that nobody mends a file that could not load anyway.
void refuse_unsupported(Node const& root);

}  // namespace fluence::transport::gdml
