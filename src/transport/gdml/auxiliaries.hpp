#pragma once

#include "transport/gdml/document.hpp"

namespace fluence::transport::gdml {

/// Applications of Geant4 keep their own settings in <auxiliary> and <property> elements. This
/// warns of each type in a file that names something which would change a shower, such as a field
/// or a step limit. Regions are left to their own reader.
void warn_of_unapplied_settings(Document const& document);

}  // namespace fluence::transport::gdml
