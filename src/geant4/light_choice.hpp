#pragma once

#include <memory>

#include "geant4/light_import.hpp"

namespace fluence::geant4 {

/// Decides whether the device makes and transports a run's light, from this thread's detector,
/// processes and user actions. Returns null if there is none or if Geant4 keeps it, and adds the
/// reasons to `differences`.
std::unique_ptr<ImportedLight const> choose_light(Options const& options, Differences& differences);

}  // namespace fluence::geant4
