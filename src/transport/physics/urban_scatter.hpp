#pragma once

#include "transport/physics/grid.hpp"
#include "transport/physics/random.hpp"
#include "transport/physics/urban_medium.hpp"

/// The deflection and sideways shift that multiple scattering gives at the end of a step.
namespace fluence::transport {

/// A finished step.
struct UrbanStep {
  Species species = Species::electron;
  double path = 0;
  double shortest_path = 0;  ///< UrbanLimits::shortest
  double start_energy = 0;
  double end_energy = 0;  ///< after the mean loss
  double start_mfp = 0;
  double end_mfp = 0;

  /// The path in transport mean free paths. Lewis's theory makes the mean cosine exp(-tau).
  FLUENCE_FUNCTION double tau() const {
    double const change = start_mfp - end_mfp;
    if (std::fabs(change) <= 0.01 * start_mfp) return path / start_mfp;
    return path * std::log(start_mfp / end_mfp) / change;
  }
};

/// The factor by which a positron scatters as if the material were thicker.
FLUENCE_FUNCTION double positron_thickness_factor(UrbanMedium const& medium, double energy) {
  constexpr double slow = 0.6;
  constexpr double fast = 0.9;
  double const beta = std::sqrt(beta_squared(energy));
  double const when_slow =
      medium.positron_slow * (1 - std::exp(-medium.positron_rise * min(beta, slow)));
  double const when_fast =
      medium.positron_fast + medium.positron_fastest * std::exp(113 * (max(beta, fast) - 1));
  return interpolate(when_slow, when_fast, clamp((beta - slow) / (fast - slow), 0.0, 1.0));
}

/// The width of the central peak after `path`: Highland's formula, corrected.
FLUENCE_FUNCTION double central_width(UrbanMedium const& medium, UrbanStep const& step,
                                      double path) {
  double thickness = path / medium.radiation_length;
  if (step.species == Species::positron) {
    thickness *= positron_thickness_factor(medium, std::sqrt(step.start_energy * step.end_energy));
  }
  double const start = step.start_energy + electron_mass;
  double const end = step.end_energy + electron_mass;
  double const inverse_beta_p2 =
      start * end /
      (step.start_energy * (start + electron_mass) * step.end_energy * (end + electron_mass));
  return 13.6 * units::mev * std::sqrt(thickness * inverse_beta_p2) *
         (medium.width_constant + medium.width_log * std::log(thickness));
}

/// The distribution of the versine v = 1 - cos(theta) after a step. It is a mixture of an
/// isotropic part and a forward part, weighted to give Lewis's mean cosine.
///
/// Usually the forward part is a core exp(-v / x) up to v = xi x, joined smoothly to a tail
/// (v + (c - xi) x)^-c. When the angles are large it is (2 - v)^a instead, and matches Lewis's
/// second moment too.
class UrbanAngles {
 public:
  FLUENCE_FUNCTION UrbanAngles(UrbanMedium const& medium, UrbanStep const& step) {
    double const tau = step.tau();
    if (tau >= 8) return;
    double const mean_cosine = std::exp(-tau);
    if (step.end_energy >= 0.5 * step.start_energy)
      fit_core_and_tail(medium, step, tau, mean_cosine);
    if (form_ != Form::broad) return;
    // The mean cosine and its square are kept as deficits from 1, for accuracy in a thin step.
    double const first = -std::expm1(-tau);
    double const second = -2 * std::expm1(-2.5 * tau) / 3;
    power_ = (8 - 2 * first - 9 * second) / (3 * second - 2 * first);
    forward_ = (power_ + 2) * mean_cosine / power_;
  }

  FLUENCE_FUNCTION double sample_versine(Rng& rng) const {
    if (form_ == Form::unscattered) return 0;
    bool const forward = rng.uniform() < forward_;
    bool const core = rng.uniform() < core_;
    double const u = rng.uniform();
    if (!forward) return 2 * u;
    // The three shapes share one logarithm and one exponential, so that a warp stays together.
    bool const broad = form_ == Form::broad;
    double const log = std::log(broad ? u : interpolate(core ? core_end_ : tail_end_, 1, u));
    if (!broad && core) return min(-scale_ * log, 2.0);
    double const root = std::exp(log / (broad ? power_ + 1 : 1 - power_));
    return clamp(broad ? 2 - 2 * root : scale_ * (power_ * (root - 1) + joint_), 0.0, 2.0);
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
    return interpolate(0.5, shape, min(forward_, 1.0));
  }

 private:
  enum class Form { unscattered, core_and_tail, broad };

  /// Leaves the form broad if a narrow core cannot describe the step.
  FLUENCE_FUNCTION void fit_core_and_tail(UrbanMedium const& medium, UrbanStep const& step,
                                          double tau, double mean_cosine) {
    // The fits do not hold for very short paths, which are scaled from the shortest that they do.
    double const fitted = max(step.path, min(step.shortest_path, 1 * units::mm));
    double const width = central_width(medium, step, fitted) * std::sqrt(step.path / fitted);
    if (tau < 1e-16 || square(width) < 1e-16) {
      form_ = Form::unscattered;
      return;
    }
    if (width > pi / 6) return;
    double const w2 = square(width);
    double const x =
        w2 * polynomial(w2, 1, -1.0 / 12, 1.0 / 360, -1.0 / 20160);  // 2 - 2 cos(width)
    double const u = std::exp(std::log(fitted > step.path ? fitted / step.start_mfp : tau) / 6);
    double const xi =
        max(polynomial(u, medium.tail[0], medium.tail[1], medium.tail[2]) +
                medium.tail[3] * std::log(step.path / (tau * medium.radiation_length)),
            1.9);
    double const c = std::fabs(xi - 2) < 0.001 ? 2.001 : xi;  // the tail's mean is singular at 2

    double const core_end = std::exp(-xi);
    double const core_mean = 1 - x * (1 - (1 + xi) * core_end) / (1 - core_end);
    if (core_mean <= 0.999 * mean_cosine) return;
    double const backward = 2 + (c - xi) * x;
    double const tail_end = std::exp((c - 1) * std::log(c * x / backward));
    double const tail_mean =
        (1 - xi * x + tail_end - (c * x - backward * tail_end) / (c - 2)) / (1 - tail_end);
    double const core_height = core_end * c * (1 - tail_end);
    double const tail_height = (c - 1) * (1 - core_end);

    form_ = Form::core_and_tail;
    core_ = tail_height / (core_height + tail_height);
    forward_ = mean_cosine / interpolate(tail_mean, core_mean, core_);
    scale_ = x;
    joint_ = xi;
    power_ = c;
    core_end_ = core_end;
    tail_end_ = tail_end;
  }

  Form form_ = Form::broad;
  double forward_ = 0;   ///< the probability of the forward part
  double core_ = 0;      ///< and, within that, of the core
  double power_ = 0;     ///< a or c
  double scale_ = 0;     ///< x
  double joint_ = 0;     ///< xi
  double core_end_ = 0;  ///< the parts of the untruncated core and tail that lie beyond their ends
  double tail_end_ = 0;
};

/// The length of the sideways shift, for a true `path` that made an `advance`.
FLUENCE_FUNCTION double lateral_distance(double path, double advance) {
  return 0.73 * std::sqrt(max((path - advance) * (path + advance), 0.0));
}

/// The azimuth of the shift less that of the deflection, with the density exp(-2.16 |psi|).
FLUENCE_FUNCTION double sample_lateral_azimuth(Rng& rng) {
  constexpr double slope = 2.160;
  double const u = 2 * rng.uniform() - 1;
  return std::copysign(std::log(1 - std::fabs(u) * (1 - std::exp(-slope * pi))) / slope, u);
}

}  // namespace fluence::transport
