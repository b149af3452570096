#pragma once

#include "transport/physics/muon_ionisation.hpp"

namespace fluence::transport {

/// Coulomb scattering of a muon of one energy: by screened nuclei of finite size, and by electrons,
/// in collisions too soft to make a delta ray. As in Geant4's Wentzel VI model (Ivanchenko et al.,
/// J. Phys. Conf. Ser. 219 (2010) 032045), the few hardest collisions of a step are sampled singly,
/// and the rest add up to a Gaussian. In a thin foil they are all sampled.
///
/// It works in Q, the square of the momentum transfer.
class MuonScattering {
 public:
  /// Both are across the first direction, in the frame of `from_frame_of`.
  struct Deflection {
    Vec3 angle;
    Vec3 shift;  ///< over the length of the step
  };

  FLUENCE_FUNCTION MuonScattering(MatterView const& matter, Medium const& medium, double energy)
      : elements_(medium.radiators.of(matter.radiators)) {
    MuonCollisions const collisions(energy);
    momentum2_ = static_cast<float>(collisions.momentum_squared());
    beta2_ = static_cast<float>(collisions.beta_squared());
    rutherford_ = 2 * electron_mass * collisions.rutherford();
    electron_limit_ = static_cast<float>(2 * electron_mass *
                                         min(medium.electron_cut, collisions.greatest_transfer()));
  }

  /// The first transport mean free path.
  FLUENCE_FUNCTION double transport_mfp() const {
    return 2 * momentum2_ / summed_below(4 * momentum2_);
  }

  FLUENCE_FUNCTION Deflection sample(double length, Rng& rng) const {
    constexpr double hard_collisions = 2;  // at most, on average
    double strength = 0;
    for (Radiator const& element : elements_) strength += length * strength_of(element);
    float const split = min<double>(strength / hard_collisions, 4 * momentum2_);

    double const width = std::sqrt(length * summed_below(split) / (2 * momentum2_));
    Vec3 const soft = width * sample_normal_pair(rng);
    Deflection sum{soft, 0.5 * soft + width / std::sqrt(12.0) * sample_normal_pair(rng)};

    // They are proposed as if nuclei were points, and electrons could take any momentum.
    for (Radiator const& element : elements_) {
      float const screening = screening_of(element.atom);
      auto const proposed = static_cast<float>(length * strength_of(element) / (split + screening));
      for (int left = rng.poisson(min(proposed, most_proposed)); left > 0; --left) {
        float const q = (split + screening) / rng.fraction() - screening;
        if (q >= 4 * momentum2_ || rng.fraction() > acceptance(element.atom, q)) continue;
        double const angle = 2 * std::asin(std::sqrt(q / (4 * momentum2_)));
        Vec3 const across = sample_azimuth(rng);
        sum.angle = sum.angle + angle * across;
        sum.shift = sum.shift + rng.fraction() * std::sin(angle) * across;
      }
    }
    return sum;
  }

 private:
  /// Only a step in which the Gaussian has taken all angles would have more.
  static constexpr float most_proposed = 8;

  /// An element's collisions in each cm, for a unit of Q, are up to this over (Q + screening)^2.
  FLUENCE_FUNCTION double strength_of(Radiator const& element) const {
    return rutherford_ * element.density * element.atom.z * (element.atom.z + 1);
  }

  /// Moliere's, with the factor by which Geant4 raises it for light atoms.
  FLUENCE_FUNCTION float screening_of(Atom const& atom) const {
    constexpr float thomas_fermi = fine_structure * electron_mass / 0.88534;
    auto const z = static_cast<float>(atom.z);
    float const radial = square(thomas_fermi * static_cast<float>(atom.cube_root_z));
    if (z < 2) return radial;
    return radial * (1 + single::exp(-0.001F * z * z)) *
           min(1.13F + 3.76F * square(float{fine_structure} * z) / beta2_, 1.13F * z);
  }

  /// R^2 / 12, in 1/MeV^2, for a charge that falls off exponentially with the root-mean-square
  /// radius R = 1.27 A^0.27 fm (Butkevich et al., Nucl. Instrum. Meth. A 488 (2002) 282). The mass
  /// number is that of the line of stable nuclei.
  FLUENCE_FUNCTION static float size_of(Atom const& atom) {
    auto const z = static_cast<float>(atom.z);
    float const mass_number = z < 2 ? 1 : z * (2 + z / 156);
    return 3.45e-6F * single::exp(0.54F * single::log(mass_number));
  }

  FLUENCE_FUNCTION float acceptance(Atom const& atom, float q) const {
    auto const z = static_cast<float>(atom.z);
    float const form_factor = 1 / square(1 + size_of(atom) * q);
    float const spin = 1 - beta2_ * q / (4 * momentum2_);
    return (z * square(form_factor) * spin + (q < electron_limit_ ? 1.0F : 0.0F)) / (z + 1);
  }

  /// The sum of Q over the collisions in each cm that have less than `limit`.
  FLUENCE_FUNCTION double summed_below(float limit) const {
    double sum = 0;
    for (Radiator const& element : elements_) {
      float const screening = screening_of(element.atom);
      auto const of_point = [&](float highest) {
        float const x = highest / screening;
        return max(single::log1p(x) - x / (1 + x), 0.0F);
      };
      float const size = size_of(element.atom) * limit;
      float const w = size / (1 + size);
      float const lost_to_size = single::log1p(size) + w * polynomial(w, 3, -1.5, 1 / 3.);
      double const z = element.atom.z;
      sum +=
          element.density * z *
          (z * max(of_point(limit) - lost_to_size, 0.0F) + of_point(min(limit, electron_limit_)));
    }
    return rutherford_ * sum;
  }

  FLUENCE_FUNCTION static Vec3 sample_azimuth(Rng& rng) {
    float const azimuth = rng.angle();
    return {single::cos(azimuth), single::sin(azimuth), 0};
  }

  FLUENCE_FUNCTION static Vec3 sample_normal_pair(Rng& rng) {
    double const radius = std::sqrt(2 * rng.exponential());
    return radius * sample_azimuth(rng);
  }

  Span<Radiator const> elements_;
  float momentum2_ = 0;
  float beta2_ = 0;
  float electron_limit_ = 0;  ///< the Q of a collision that would make a delta ray
  double rutherford_ = 0;
};

}  // namespace fluence::transport
