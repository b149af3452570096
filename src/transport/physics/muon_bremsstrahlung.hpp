#pragma once

#include "transport/material/nist.hpp"
#include "transport/physics/muon_radiation.hpp"

namespace fluence::transport {

/// Bremsstrahlung of muons on nuclei of finite size and on atomic electrons (Kelner, Kokoulin and
/// Petrukhin, MEPhI preprint 024-95, 1995), as Groom, Mokhov and Striganov give it.
struct MuonBremsstrahlung : ProcessDefaults {
  static constexpr char const* name = "muon_bremsstrahlung";
  static constexpr SpeciesSet acts_on = muon_species;
  static constexpr int geant4_subtype = 3;

  /// The one number that describes the size of the nucleus.
  static std::vector<double> tabulate_element(int z) {
    return {1.54 * std::pow(natural_molar_mass(z), 0.27)};
  }

  /// k dsigma/dk for each atom, for a photon of energy k. It is greatest at k = 0.
  FLUENCE_FUNCTION static double intensity(Atom const& atom, double size, double energy, double k) {
    constexpr double mass_ratio = muon_mass / electron_mass;
    double const total = energy + muon_mass;
    double const v = k / total;
    double const least_transfer = 0.5 * square(muon_mass) * v / (total - k);  // of momentum
    auto const screened = [&](double radius) {
      return radius / (electron_mass + root_of_e * least_transfer * radius);
    };

    double const of_nucleus = std::log(screened(screening_radius(atom)) / size *
                                       (muon_mass + least_transfer * (size * root_of_e - 2)));
    double of_electrons = 0;
    if (k * (1 + 0.5 * muon_mass * mass_ratio / total) < total) {
      double const radius = (atom.z < 2 ? 446 : 1429) / square(atom.cube_root_z);
      of_electrons = std::log(screened(radius) * muon_mass /
                              (1 + least_transfer * mass_ratio / (electron_mass * root_of_e)));
    }
    return 16 / 3. * fine_structure * square(electron_radius / mass_ratio) *
           polynomial(v, 1, -1, 0.75) * atom.z *
           (atom.z * max(of_nucleus, 0.0) + max(of_electrons, 0.0));
  }

  static RateFunction rates(SlowingProblem const& problem) {
    std::vector<std::pair<Radiator, double>> elements;
    for (Radiator const& element : problem.medium.radiators.of(problem.matter.radiators)) {
      elements.emplace_back(element, tabulate_element(static_cast<int>(element.atom.z))[0]);
    }
    return [elements, cut = problem.medium.photon_cut](double energy) {
      if (energy < least_energy) return Rates{};
      auto const of_all = [&](double k) {
        double sum = 0;
        for (auto const& [element, size] : elements) {
          sum += element.density * intensity(element.atom, size, energy, k);
        }
        return sum;
      };
      // Softer photons take too little to count.
      return radiative_rates(of_all, 1e-4 * min(cut, energy), cut, energy);
    };
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& muon, Target const& target, Rng& rng,
                                        Products& products) {
    double const cut = target.medium.photon_cut;
    if (muon.energy <= cut) return;
    auto const intensity_of = [&](Radiator const& element, double k) {
      return intensity(element.atom, target.tables_of(element)[0], muon.energy, k);
    };
    auto const bound = [&](Radiator const& element) { return intensity_of(element, 0); };
    Span<Radiator const> const elements = target.medium.radiators.of(target.matter.radiators);
    double total = 0;
    for (Radiator const& element : elements) total += element.density * bound(element);

    // Only a cut just under the muon's energy, where the cross section vanishes, can use these up.
    constexpr int most_attempts = 1000;
    double const range = std::log(muon.energy / cut);
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      Radiator const& element = pick_element(elements, total, bound, rng);
      double const k = min(cut * std::exp(range * rng.uniform()), muon.energy);
      if (rng.uniform() * bound(element) > intensity_of(element, k)) continue;

      double const versine = sample_radiated_versine(muon.energy, k, rng);
      Particle const photon{deflect(muon.direction, versine, rng.angle()), k, Species::photon};
      muon = {recoil_direction(muon, photon), muon.energy - k, muon.species};
      return products.emit(photon);
    }
  }

 private:
  /// The formula is for fast muons. Here they radiate a millionth of their loss.
  static constexpr double least_energy = 100 * units::mev;
};

}  // namespace fluence::transport
