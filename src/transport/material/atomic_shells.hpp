#pragma once

#include <array>
#include <cstdint>
#include <vector>

/// The shells of an atom, and how it relaxes when one has lost an electron. data/README.md has the
/// sources.
namespace fluence::transport {

/// K, L1 to L3 and M1 to M5: the shells whose vacancies are followed.
inline constexpr std::uint32_t inner_shells = 9;

/// In place of a shell's index: any shell whose vacancies are not followed.
inline constexpr std::uint8_t outer_shell = inner_shells;

inline constexpr std::uint32_t absorption_share_steps = 16;
inline constexpr std::uint32_t compton_profile_steps = 40;

/// One way in which a vacancy is filled.
struct Transition {
  /// A Coster-Kronig transition counts as emitting nothing: its electron is too slow to go far.
  enum class Emits : std::uint8_t { nothing, photon, electron };

  double energy = 0;  ///< MeV, of what is emitted
  float probability = 0;
  Emits emits = Emits::nothing;
  std::uint8_t vacancies[2] = {outer_shell, outer_shell};  ///< those that it leaves, further out
};

/// The parameters of Bote, Salvat, Jablonski and Powell's formulae for ionisation by electrons.
struct ImpactCoefficients {
  float a[5] = {};  ///< near the threshold
  float scale = 0;  ///< this and the rest: far above it
  float b = 0;
  float g[4] = {};
};

struct AtomicShell {
  double binding = 0;  ///< MeV
  double electrons = 0;

  /// Its part of the photoelectric absorption by itself and the shells after it, at equal steps of
  /// sqrt(binding / energy) from 0 to 1. It is 0 for a shell that is bound by under 100 eV.
  std::array<float, absorption_share_steps + 1> absorption_shares = {};

  /// The component of an electron's momentum along any axis, in units of m c, that is exceeded in
  /// size with the probabilities 2^-10 to 1, at four equal steps in each octave.
  std::array<float, compton_profile_steps + 1> momenta = {};

  ImpactCoefficients impact;

  /// None for an outer shell, or one that is bound by under 990 eV. What their probabilities leave
  /// of 1 emits nothing that is followed.
  std::vector<Transition> transitions;
};

/// The occupied shells, in the order K, L1, L2 and so on. Z is from 1 to max_atomic_number.
std::vector<AtomicShell> const& atomic_shells(int z);

}  // namespace fluence::transport
