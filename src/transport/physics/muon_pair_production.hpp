#pragma once

#include "transport/physics/grid.hpp"
#include "transport/physics/muon_radiation.hpp"

namespace fluence::transport {

/// The cross section of one atom for a muon to make an electron and a positron with a given energy
/// between them (Kokoulin and Petrukhin, Proc. 12th Int. Cosmic Ray Conf. 6 (1971) 2436), with the
/// share of the atom's electrons (Kelner, Phys. At. Nucl. 61 (1998) 448).
class MuonPairSpectrum {
 public:
  static constexpr double least_transfer = 4 * electron_mass;

  FLUENCE_FUNCTION static double greatest_transfer(Atom const& atom, double energy) {
    return energy + muon_mass * (1 - 0.75 * root_of_e * atom.cube_root_z);
  }

  /// The transfer is between those two.
  FLUENCE_FUNCTION MuonPairSpectrum(Atom const& atom, double energy, double transfer)
      : atom_(atom), radius_(screening_radius(atom)) {
    double const total = energy + muon_mass;
    double const left = total - transfer;
    beta_ = 0.5 * square(transfer) / (total * left);
    screening_ = 2 * electron_mass * root_of_e * radius_ / transfer;
    widest_ = max(1 - 6 * square(muon_mass) / (total * left), 0.0) *
              std::sqrt(max(1 - least_transfer / transfer, 0.0));
    scale_ = 4 / (3 * pi) * square(fine_structure * electron_radius) * atom.z *
             (atom.z + electrons_share(total)) * left / total;
  }

  /// The greatest asymmetry: the difference of the pair's energies, over their sum.
  FLUENCE_FUNCTION double widest() const { return widest_; }

  /// For a unit of the size of the asymmetry, and of the logarithm of the transfer.
  FLUENCE_FUNCTION double operator()(double asymmetry) const {
    double const rho2 = square(asymmetry);
    double const xi = 0.5 * square(mass_ratio) * beta_ * (1 - rho2);
    double const screening = screening_ * (1 + xi) / (1 - rho2);
    return scale_ * (max(electron_term(rho2, xi, screening), 0.0) +
                     max(muon_term(rho2, xi, screening), 0.0) / square(mass_ratio));
  }

 private:
  static constexpr double mass_ratio = muon_mass / electron_mass;

  FLUENCE_FUNCTION double electrons_share(double total) const {
    bool const is_hydrogen = atom_.z < 2;
    auto const logarithm = [&](double limit) {
      return std::log(total / (muon_mass + limit * total));
    };
    double const above =
        0.073 * logarithm((is_hydrogen ? 4.4e-5 : 1.95e-5) * square(atom_.cube_root_z)) - 0.26;
    if (above <= 0) return 0;
    return above / (0.058 * logarithm((is_hydrogen ? 4.8e-5 : 5.3e-5) * atom_.cube_root_z) - 0.14);
  }

  /// These two are the diagrams in which the pair, or else the muon, meets the atom.
  FLUENCE_FUNCTION double electron_term(double rho2, double xi, double screening) const {
    double const b = beta_;
    double const shape = xi > 1000 ? 0.5 * (3 - rho2 + 2 * b * (1 + rho2)) / xi
                                   : ((2 + rho2) * (1 + b) + xi * (3 + rho2)) * std::log1p(1 / xi) +
                                         (1 - rho2 - b) / (1 + xi) - (3 + rho2);
    double const y = 1 + (5 - rho2 + 4 * b * (1 + rho2)) /
                             (2 * (1 + 3 * b) * std::log(3 + 1 / xi) - rho2 - 2 * b * (2 - rho2));
    double const spread = (1 + xi) * y;
    double const nuclear_size = 1 + square(1.5 * atom_.cube_root_z / mass_ratio) * spread;
    return shape * std::log(radius_ * std::sqrt(spread / nuclear_size) / (1 + screening * y));
  }

  FLUENCE_FUNCTION double muon_term(double rho2, double xi, double screening) const {
    double const b = beta_;
    double const both = (1 + 2 * b) * (1 - rho2);
    double const shape = xi < 0.001 ? 0.5 * (5 - rho2 + b * (3 + rho2)) * xi
                                    : ((1 + rho2) * (1 + 1.5 * b) - both / xi) * std::log1p(xi) +
                                          xi * (1 - rho2 - b) / (1 + xi) + both;
    double const y = 1 + (4 + rho2 + 3 * b * (1 + rho2)) /
                             ((1 + rho2) * (1.5 + 2 * b) * std::log(3 + xi) + 1 - 1.5 * rho2);
    return shape * std::log(radius_ * mass_ratio / (1.5 * atom_.cube_root_z * (1 + screening * y)));
  }

  Atom const& atom_;
  double radius_;
  double beta_ = 0;
  double screening_ = 0;
  double widest_ = 0;
  double scale_ = 0;
};

/// Pairs with less energy than the electrons' cut are a continuous loss.
struct MuonPairProduction : ProcessDefaults {
  static constexpr char const* name = "muon_pair_production";
  static constexpr SpeciesSet acts_on = muon_species;
  static constexpr std::uint32_t most_products = 2;
  static constexpr int geant4_subtype = 4;

  /// It starts at 512 MeV, where pairs take under a ten-thousandth of the loss.
  using Grid = OctaveGrid<1, 9, 27>;

  /// For each bin of the Grid, a bound on MuonPairSpectrum times its range of asymmetries.
  static std::vector<double> tabulate_element(int z);

  static RateFunction rates(SlowingProblem const& problem);

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& muon, Target const& target, Rng& rng,
                                        Products& products) {
    double const least = max(target.medium.electron_cut, double{MuonPairSpectrum::least_transfer});
    if (muon.energy <= least) return;
    auto const bound = [&](Radiator const& element) {
      return target.tables_of(element)[Grid::bin(muon.energy)];
    };
    Span<Radiator const> const elements = target.medium.radiators.of(target.matter.radiators);
    double total = 0;
    for (Radiator const& element : elements) total += element.density * bound(element);

    // A few are enough, but for a cut so high that it leaves only the far tail of the spectrum.
    constexpr int most_attempts = 100'000;
    double const range = std::log(muon.energy / least);
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      Radiator const& element = pick_element(elements, total, bound, rng);
      double const transfer = least * std::exp(range * rng.uniform());
      if (transfer >= MuonPairSpectrum::greatest_transfer(element.atom, muon.energy)) continue;
      MuonPairSpectrum const spectrum(element.atom, muon.energy, transfer);
      double const asymmetry = spectrum.widest() * (2 * rng.uniform() - 1);
      if (rng.uniform() * bound(element) < spectrum.widest() * spectrum(asymmetry)) {
        return make_pair(muon, transfer, asymmetry, rng, products);
      }
    }
  }

 private:
  template <class Products>
  FLUENCE_FUNCTION static void make_pair(Particle& muon, double transfer, double asymmetry,
                                         Rng& rng, Products& products) {
    float const azimuth = rng.angle();
    auto const lepton = [&](Species species, double share, float turn) {
      double const versine = sample_radiated_versine(muon.energy, transfer, rng);
      return Particle{deflect(muon.direction, versine, azimuth + turn),
                      max(share * transfer - electron_mass, 0.0), species};
    };
    Particle const electron = lepton(Species::electron, 0.5 * (1 - asymmetry), 0);
    Particle const positron = lepton(Species::positron, 0.5 * (1 + asymmetry), float{pi});
    muon.direction =
        unit(muon.momentum() * muon.direction - electron.momentum() * electron.direction -
             positron.momentum() * positron.direction);
    muon.energy -= electron.available_energy() + positron.available_energy();
    products.emit(electron);
    products.emit(positron);
  }
};

}  // namespace fluence::transport
