#pragma once

#include "core/single.hpp"
#include "core/span.hpp"
#include "exec/hints.hpp"
#include "transport/physics/lpm.hpp"
#include "transport/physics/particle.hpp"

/// Bremsstrahlung spectra: Seltzer and Berger's tables below 1 GeV, and Tsai's formula with the LPM
/// effect above. The medium's polarisation suppresses soft photons in both (Ter-Mikaelian, 1954).
namespace fluence::transport {

inline constexpr double relativistic_bremsstrahlung_energy = 1 * units::gev;

/// One element of a material.
struct Radiator {
  Atom atom;
  double density = 0;       ///< atoms/cm^3
  std::uint32_t table = 0;  ///< which element's block of the Seltzer-Berger tables is its own
};

/// The Seltzer-Berger tables of all elements in use, which share their grids.
struct SeltzerBergerTables {
  Span<double const> log_energies;
  Span<double const> fractions;
  Span<double const> values;  ///< [table][energy][fraction]: (beta / Z)^2 k dsigma/dk
  Span<double const> peaks;   ///< [table][energy]: the greatest of those values
};

/// What a material does to a radiating particle, besides offering atoms.
struct RadiatingMedium {
  Span<Radiator const> radiators;
  double electron_density = 0;
  double radiation_length = 0;

  /// The square of the photon energy below which the polarisation suppresses emission.
  FLUENCE_FUNCTION double dielectric_scale(double energy) const {
    return 4 * pi * electron_radius * square(hbar_c / electron_mass) * electron_density *
           square(energy + electron_mass);
  }
};

/// Each spectrum gives k dsigma/dk per atom, before dielectric suppression, and a bound on that.
class TabulatedSpectrum {
 public:
  /// No photon below `softest` will be asked for.
  FLUENCE_FUNCTION TabulatedSpectrum(SeltzerBergerTables const& tables, Species species,
                                     double energy, double softest)
      : tables_(tables),
        positron_(species == Species::positron),
        energy_(energy),
        softest_(softest),
        inverse_beta2_(1 / beta_squared(energy)) {
    double const x = single::log(static_cast<float>(energy));
    Span<double const> const grid = tables.log_energies;
    row_ = last_not_above(x, grid.size - 1, [&](std::uint32_t i) { return grid[i]; });
    part_ = clamp((x - grid[row_]) / (grid[row_ + 1] - grid[row_]), 0.0, 1.0);
  }

  FLUENCE_FUNCTION double operator()(Radiator const& radiator, double k) const {
    Span<double const> const grid = tables_.fractions;
    double const x = exec::quotient(k, energy_);
    std::uint32_t const column =
        last_not_above(x, grid.size - 1, [&](std::uint32_t i) { return grid[i]; });
    double const part = exec::quotient(x - grid[column], grid[column + 1] - grid[column]);
    auto const along_row = [&](std::uint32_t row) {
      std::uint32_t const index = row * grid.size + column;
      return interpolate(tables_.values[index], tables_.values[index + 1], part);
    };
    std::uint32_t const row = row_of(radiator);
    return scale(radiator, k) * interpolate(along_row(row), along_row(row + 1), part_);
  }

  FLUENCE_FUNCTION double bound(Radiator const& radiator) const {
    std::uint32_t const row = row_of(radiator);
    return scale(radiator, softest_) *
           interpolate(tables_.peaks[row], tables_.peaks[row + 1], part_);
  }

 private:
  FLUENCE_FUNCTION std::uint32_t row_of(Radiator const& radiator) const {
    return radiator.table * tables_.log_energies.size + row_;
  }

  /// (Z / beta)^2, and for a positron the nucleus's repulsion, which grows as it slows.
  FLUENCE_FUNCTION double scale(Radiator const& radiator, double k) const {
    double const z = radiator.atom.z;
    if (!positron_) return z * z * inverse_beta2_;
    if (k >= energy_) return 0;
    float const exponent = static_cast<float>(2 * pi * fine_structure * z) *
                           (inverse_speed(energy_) - inverse_speed(energy_ - k));
    return exponent < -12 ? 0 : z * z * inverse_beta2_ * single::exp(exponent);
  }

  FLUENCE_FUNCTION static float inverse_speed(double energy) {
    auto const tau = static_cast<float>(energy * (1 / electron_mass));
    return (tau + 1) / std::sqrt(tau * (tau + 2));
  }

  SeltzerBergerTables const& tables_;
  bool positron_;
  double energy_;
  double softest_;
  double inverse_beta2_;
  std::uint32_t row_;
  double part_;
};

class RelativisticSpectrum {
 public:
  FLUENCE_FUNCTION RelativisticSpectrum(RadiatingMedium const& medium, double energy)
      : total_(energy + electron_mass),
        dielectric_(medium.dielectric_scale(energy)),
        lpm_ratio_(lpm_energy(medium.radiation_length) / total_) {}

  FLUENCE_FUNCTION double operator()(Radiator const& radiator, double k) const {
    Atom const& atom = radiator.atom;
    double const y = k / total_;
    // The LPM effect matters once it reaches photons that the polarisation does not suppress.
    if (dielectric_ * square(lpm_ratio_) < square(total_)) {
      return fully_screened(atom, y, suppression(atom, k));
    }
    return atom.z < 5 ? fully_screened(atom, y, {}) : partly_screened(atom, y);
  }

  FLUENCE_FUNCTION double bound(Radiator const& radiator) const {
    return fully_screened(radiator.atom, 0, {});
  }

 private:
  static constexpr double unit = 16 * fine_structure * electron_radius * electron_radius / 3;

  FLUENCE_FUNCTION static double fully_screened(Atom const& atom, double y, Suppression lpm) {
    double const z = atom.z;
    double const logs = z * (atom.elastic_log - atom.coulomb) + atom.inelastic_log;
    double const shape = y * y / 4 * lpm.g + (1 - y + y * y / 2) * lpm.phi;
    return unit * z * (shape * logs + (1 - y) * (z + 1) / 12);
  }

  /// With Tsai's screening functions for the Thomas-Fermi atom.
  FLUENCE_FUNCTION double partly_screened(Atom const& atom, double y) const {
    double const g = 100 * electron_mass * y / (total_ * (1 - y) * atom.cube_root_z);
    double const e = g / atom.cube_root_z;
    double const phi = 16.863 - 2 * std::log(1 + 0.311877 * g * g) + 2.4 * std::exp(-0.9 * g) +
                       1.6 * std::exp(-1.5 * g);
    double const psi = 24.34 - 2 * std::log(1 + 13.111641 * e * e) + 2.8 * std::exp(-8 * e) +
                       1.2 * std::exp(-29.2 * e);
    double const z = atom.z;
    double const logs =
        z * (phi / 4 - atom.log_z / 3 - atom.coulomb) + psi / 4 - 2 * atom.log_z / 3;
    double const differences = z / polynomial(g, 1, 6.5, 6) + 1 / polynomial(e, 1, 40, 400);
    return unit * z * max((1 - y + 0.75 * y * y) * logs + (1 - y) * differences / 12, 0.0);
  }

  FLUENCE_FUNCTION Suppression suppression(Atom const& atom, double k) const {
    double const s_prime = std::sqrt(0.125 * lpm_ratio_ * k / (total_ - k));
    double const s = s_prime / std::sqrt(lpm_xi(atom, s_prime)) * (1 + dielectric_ / (k * k));
    return lpm_suppression(s, clamp(1 + std::log(s) / std::log(lpm_s1(atom)), 1.0, 2.0));
  }

  double total_;
  double dielectric_;
  double lpm_ratio_;
};

}  // namespace fluence::transport
