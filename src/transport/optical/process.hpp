#pragma once

#include "transport/material/material.hpp"
#include "transport/optical/luminescence.hpp"
#include "transport/optical/options.hpp"
#include "transport/optical/property_reader.hpp"

/// An optical process is what can happen to a photon within a material. It is a struct of its own
/// constants in that material, with two functions:
///
///     // Fills those constants, and returns the mean free path if the material has the process.
///     std::optional<OpticalCurve> read(MaterialOptics const&);
///
///     FLUENCE_FUNCTION OpticalOutcome interact(OpticalPhoton&, Rng&) const;
namespace fluence::transport {

/// What a process reads a material from.
struct MaterialOptics {
  Material const& material;
  PropertyReader& properties;
  OpticalOptions const& options;
  std::optional<OpticalCurve> const& index;  ///< of refraction
  std::vector<SpectrumPoint>& spectra;       ///< which it may add to
};

/// What became of a photon in one step.
struct OpticalOutcome {
  enum class Fate : std::uint8_t { alive, absorbed, detected, escaped, lost };

  Fate fate = Fate::alive;
  bool deposits = false;      ///< whether Geant4 counts its energy as a deposit
  std::uint32_t emitted = 0;  ///< photons that follow its end
  Luminescence const* light = nullptr;
};

/// Some processes, with their constants in one material.
template <class... Types>
struct OpticalProcessList : Types... {
  static constexpr int size = sizeof...(Types);

  /// The mean free path of each.
  std::vector<OpticalCurve> read(MaterialOptics const& source) {
    constexpr double never = 1e30;
    return {Types::read(source).value_or(OpticalCurve::level(never))...};
  }

  /// By the process at that place in the list.
  FLUENCE_FUNCTION OpticalOutcome interact(int chosen, OpticalPhoton& photon, Rng& rng) const {
    OpticalOutcome outcome;
    int place = 0;
    ((place++ == chosen ? static_cast<void>(outcome = Types::interact(photon, rng)) : void()), ...);
    return outcome;
  }
};

}  // namespace fluence::transport
