#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace fluence::transport {

/// A set of models. Each is slower than the one before it, and right for more problems.
enum class PhysicsList : std::uint8_t {
  fast,      ///< Urban's multiple scattering at all energies, and atoms without structure
  standard,  ///< adds Rayleigh scattering, and single Coulomb scattering at high energies
  precise,   ///< adds atomic shells, and transports charged particles collision by collision
};

inline constexpr std::array physics_list_names{"fast", "standard", "precise"};

inline char const* name_of(PhysicsList list) {
  return physics_list_names.at(static_cast<std::size_t>(list));
}

/// The choices among the processes: those of one medium, or the most that any medium has.
struct PhysicsOptions {
  PhysicsList list = PhysicsList::fast;
  bool rayleigh = false;
  bool muons = false;  ///< whether the problem has any; they have the same models in every medium

  auto operator<=>(PhysicsOptions const&) const = default;
};

}  // namespace fluence::transport
