#pragma once

#include <filesystem>

#include "transport/gdml/constant_change.hpp"
#include "transport/gdml/limits.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// Whether to read the properties of materials, and optical surfaces. If they are ignored, no fault
/// in them is found, and materials that differ only in them may be taken as one.
enum class OpticalData { read, ignore };

/// The volumes inside a GDML file's world and their materials, read as Geant4 reads them.
/// docs/geometry.md lists what is read, ignored and refused. Throws InputError.
Detector read_gdml(std::filesystem::path const& path, gdml::Limits const& limits = {},
                   std::vector<gdml::ConstantChange> const& changes = {},
                   OpticalData optics = OpticalData::read);

}  // namespace fluence::transport
