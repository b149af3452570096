#pragma once

#include <filesystem>

#include "transport/gdml/constant_change.hpp"
#include "transport/gdml/limits.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// The volumes inside a GDML file's world and their materials, read as Geant4 reads them.
/// docs/geometry.md lists what is read, ignored and refused. Throws InputError.
Detector read_gdml(std::filesystem::path const& path, gdml::Limits const& limits = {},
                   std::vector<gdml::ConstantChange> const& changes = {});

}  // namespace fluence::transport
