#pragma once

#include "transport/physics/random.hpp"
#include "transport/physics/urban_medium.hpp"

/// The deflection and sideways shift that multiple scattering gives at the end of a step.
namespace fluence::transport {

/// A finished step.
struct UrbanStep {
  Species species = Species::electron;
  float path = 0;
  float shortest_path = 0;  ///< UrbanLimits::shortest
  float start_energy = 0;
  float end_energy = 0;  ///< after the mean loss
  float start_mfp = 0;
  float end_mfp = 0;

  /// The path in transport mean free paths. Lewis's theory makes the mean cosine exp(-tau).
  FLUENCE_FUNCTION float tau() const {
    float const change = start_mfp - end_mfp;
    if (std::fabs(change) <= 0.01F * start_mfp) return path / start_mfp;
    return path / change * single::log(start_mfp / end_mfp);
  }
};

/// beta p, in MeV.
FLUENCE_FUNCTION float speed_times_momentum(float energy) {
  constexpr float mass = electron_mass;
  return energy * (energy + 2 * mass) / (energy + mass);
}

/// The factor by which a positron scatters as if the material were thicker.
FLUENCE_FUNCTION float positron_thickness_factor(UrbanMedium const& medium, float energy) {
  constexpr float slow = 0.6F;
  constexpr float fast = 0.9F;
  float const beta = std::sqrt(speed_times_momentum(energy) / (energy + float{electron_mass}));
  float const when_slow =
      medium.positron_slow * (1 - single::exp(-medium.positron_rise * min(beta, slow)));
  float const when_fast =
      medium.positron_fast + medium.positron_fastest * single::exp(113 * (max(beta, fast) - 1));
  return interpolate(when_slow, when_fast, clamp((beta - slow) / (fast - slow), 0.0F, 1.0F));
}

/// The width of the central peak after `path`: Highland's formula, corrected.
FLUENCE_FUNCTION float central_width(UrbanMedium const& medium, UrbanStep const& step, float path) {
  constexpr float highland = 13.6 * units::mev;
  float thickness = path / medium.radiation_length;
  if (step.species == Species::positron) {
    thickness *= positron_thickness_factor(medium, std::sqrt(step.start_energy * step.end_energy));
  }
  float const beta_p2 =
      speed_times_momentum(step.start_energy) * speed_times_momentum(step.end_energy);
  return highland * std::sqrt(thickness / beta_p2) *
         (medium.width_constant + medium.width_log * single::log(thickness));
}

/// The distribution of the versine v = 1 - cos(theta) after a step. It is a mixture of an
/// isotropic part and a forward part, weighted to give Lewis's mean cosine.
///
/// Usually the forward part is a core exp(-v / x) up to v = xi x, joined smoothly to a tail
/// (v + (c - xi) x)^-c. When the angles are large it is (2 - v)^a instead, and matches Lewis's
/// second moment too. Means are kept as versines, since in a thin step a cosine rounds to 1.
class UrbanAngles {
 public:
  FLUENCE_FUNCTION UrbanAngles(UrbanMedium const& medium, UrbanStep const& step) {
    float const tau = step.tau();
    if (tau >= 8) return;
    float const mean = -single::expm1(-tau);
    if (tau < negligible) {
      form_ = Form::unscattered;
    } else if (step.end_energy >= 0.5F * step.start_energy) {
      fit_core_and_tail(medium, step, tau, mean);
    }
    if (form_ != Form::broad) return;
    // Lewis's second moment, (1 + 2 exp(-2.5 tau)) / 3, gives a in closed form.
    power_ = -4 / single::expm1(-1.5F * tau) - 3;
    isotropic_ = mean - 2 * single::exp(-tau) / power_;
  }

  FLUENCE_FUNCTION float sample_versine(Rng& rng) const {
    if (form_ == Form::unscattered) return 0;
    bool const isotropic = rng.fraction() < isotropic_;
    bool const core = rng.fraction() < core_;
    float const u = rng.fraction();
    if (isotropic) return 2 * u;
    // The three shapes share one logarithm and one exponential, so that a warp stays together.
    bool const broad = form_ == Form::broad;
    float const log = single::log(broad ? u : interpolate(core ? core_end_ : tail_end_, 1.0F, u));
    float const root = single::expm1(log / (broad ? power_ + 1 : 1 - power_));  // less 1
    return clamp(broad ? -2 * root : scale_ * (core ? -log : power_ * root + joint_), 0.0F, 2.0F);
  }

  /// The probability density that `sample_versine` follows, for a step that scatters at all.
  double density(double v) const {
    double shape = (power_ + 1) / 2 * std::pow(1 - v / 2, power_);
    if (form_ == Form::core_and_tail) {
      double const y = v / scale_;
      shape = y < joint_ ? core_ * std::exp(-y) / (scale_ * (1 - core_end_))
                         : (1 - core_) * (power_ - 1) / (scale_ * power_ * (1 - tail_end_)) *
                               std::pow(1 + (y - joint_) / power_, -power_);
    }
    return interpolate(shape, 0.5, max<double>(isotropic_, 0));
  }

 private:
  enum class Form { unscattered, core_and_tail, broad };

  static constexpr float negligible = 1e-16F;

  /// Leaves the form broad if a narrow core cannot describe the step.
  FLUENCE_FUNCTION void fit_core_and_tail(UrbanMedium const& medium, UrbanStep const& step,
                                          float tau, float mean) {
    // The fits do not hold for very short paths, which are scaled from the shortest that they do.
    float const fitted = max(step.path, min(step.shortest_path, float{1 * units::mm}));
    float const width = central_width(medium, step, fitted) * std::sqrt(step.path / fitted);
    float const w2 = square(width);
    if (w2 < negligible) {
      form_ = Form::unscattered;
      return;
    }
    if (width > float{pi / 6}) return;
    float const x = w2 * polynomial(w2, 1, -1 / 12., 1 / 360., -1 / 20160.);  // 2 - 2 cos(width)
    float const u =
        single::exp(single::log(fitted > step.path ? fitted / step.start_mfp : tau) * (1 / 6.0F));
    float const xi =
        max(polynomial(u, medium.tail[0], medium.tail[1], medium.tail[2]) +
                medium.tail[3] * single::log(step.path / (tau * medium.radiation_length)),
            1.9F);
    float const c = std::fabs(xi - 2) < 0.001F ? 2.001F : xi;  // the tail's mean is singular at 2

    float const core_end = single::exp(-xi);
    float const core_mean = x * (1 - (1 + xi) * core_end) / (1 - core_end);
    if (1 - core_mean <= 0.999F * (1 - mean)) return;
    float const backward = 2 + (c - xi) * x;
    float const log_ratio = single::log(c * x / backward);
    float const tail_end = single::exp((c - 1) * log_ratio);
    float const tail_mean =
        (xi * x - 2 * tail_end - c * x * single::expm1((c - 2) * log_ratio) / (c - 2)) /
        (1 - tail_end);
    float const core_height = core_end * c * (1 - tail_end);
    float const tail_height = (c - 1) * (1 - core_end);

    form_ = Form::core_and_tail;
    core_ = tail_height / (core_height + tail_height);
    float const forward_mean = interpolate(tail_mean, core_mean, core_);
    isotropic_ = (mean - forward_mean) / (1 - forward_mean);
    scale_ = x;
    joint_ = xi;
    power_ = c;
    core_end_ = core_end;
    tail_end_ = tail_end;
  }

  Form form_ = Form::broad;
  float isotropic_ = 1;  ///< the probability of the isotropic part
  float core_ = 0;       ///< and, within the forward part, of the core
  float power_ = 0;      ///< a or c
  float scale_ = 0;      ///< x
  float joint_ = 0;      ///< xi
  float core_end_ = 0;   ///< the parts of the untruncated core and tail that lie beyond their ends
  float tail_end_ = 0;
};

/// A vector of some length at right angles to a direction, in single precision. The azimuth is in
/// the frame of `from_frame_of`.
FLUENCE_FUNCTION Vec3 sideways(Vec3 direction, float length, float azimuth) {
  auto const x = static_cast<float>(direction.x);
  auto const y = static_cast<float>(direction.y);
  auto const z = static_cast<float>(direction.z);
  float const sign = std::copysign(1.0F, z);
  float const u = length * single::cos(azimuth);
  float const v = length * single::sin(azimuth);
  float const along = sign * x * u + y * v;
  float const lean = along / (sign + z);
  return {u - x * lean, sign * v - y * lean, -along};
}

/// As `deflect`, but the angle is good only to a millionth of itself: no momentum has to balance.
FLUENCE_FUNCTION Vec3 scatter_by(Vec3 direction, float versine, float azimuth) {
  Vec3 const side = sideways(direction, std::sqrt(versine * (2 - versine)), azimuth);
  Vec3 const turned = multiply_add(1 - double{versine}, direction, side);
  return renormalising(dot(turned, turned)) * turned;
}

/// The length of the sideways shift, for a true `path` that made an `advance`.
FLUENCE_FUNCTION float lateral_distance(double path, double advance) {
  return 0.73F * std::sqrt(static_cast<float>(max((path - advance) * (path + advance), 0.0)));
}

/// The azimuth of the shift less that of the deflection, with the density exp(-2.16 |psi|).
FLUENCE_FUNCTION float sample_lateral_azimuth(Rng& rng) {
  constexpr float slope = 2.160F;
  float const u = 2 * rng.fraction() - 1;
  float const kept = 1 - single::exp(-slope * float{pi});
  return std::copysign(single::log(1 - std::fabs(u) * kept) * (1 / slope), u);
}

}  // namespace fluence::transport
