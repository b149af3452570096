#pragma once

#include "transport/physics/process.hpp"

/// Atomic relaxation: the cascade of fluorescence, Coster-Kronig and Auger transitions that follows
/// a vacancy in an inner shell.
namespace fluence::transport {

/// Enough for an Auger electron from the K shell, two from the L shells and four M X-rays.
inline constexpr std::uint32_t most_relaxation_products = 7;

/// The transition in whose probability `level` falls, or null if it is beyond them all.
FLUENCE_FUNCTION Transition const* find_transition(Span<Transition const> transitions,
                                                   float level) {
  for (Transition const& transition : transitions) {
    level -= transition.probability;
    if (level < 0) return &transition;
  }
  return nullptr;
}

/// Fills a vacancy in a shell of the target's element, and gives all its binding energy to
/// `products`: as particles that are above the medium's cuts, and the rest as a deposit.
template <class Products>
FLUENCE_FUNCTION void relax(Target const& target, std::uint32_t shell, Rng& rng,
                            Products& products) {
  ShellView const& atoms = target.matter.atoms;
  Span<Shell const> const shells = atoms.of(*target.element);
  Medium const& medium = target.medium;
  double const lower_cut = min(medium.photon_cut, medium.electron_cut);
  double left = shells[shell].binding;
  std::uint32_t emitted = 0;

  // Four bits count the vacancies of each shell. The deepest is filled first, and they only move
  // outwards, so this ends, and any products that there is no room for are the softest.
  auto const one_in = [](std::uint32_t index) {
    return index < inner_shells ? std::uint64_t{1} << 4 * index : 0;
  };
  std::uint64_t vacancies = one_in(shell);
  while (vacancies != 0 && emitted < most_relaxation_products) {
    while ((vacancies >> 4 * shell & 15) == 0) ++shell;
    if (shells[shell].binding <= lower_cut) break;
    vacancies -= one_in(shell);
    Transition const* const transition =
        find_transition(shells[shell].transitions.of(atoms.transitions), rng.fraction());
    if (transition == nullptr) continue;
    vacancies += one_in(transition->vacancies[0]) + one_in(transition->vacancies[1]);

    bool const is_photon = transition->emits == Transition::Emits::photon;
    double const energy = min(transition->energy, left);  // the data are rounded
    if (energy <= (is_photon ? medium.photon_cut : medium.electron_cut)) continue;
    products.emit({sample_isotropic(rng), energy, is_photon ? Species::photon : Species::electron});
    left -= energy;
    ++emitted;
  }
  products.deposit(left);
}

}  // namespace fluence::transport
