#include "radiation/time/step_error.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fluence::radiation {
namespace {

/// The energy density of radiation in equilibrium with a zone's matter.
double equilibrium_energy(ZoneMeans const& zone) {
  return radiation_constant * square(square(zone.opacity_temperature));
}

/// The estimate goes as the square of its length.
double length_ratio(double error, double allowed) {
  return error > 0 ? std::sqrt(error / max(allowed, 1e-300)) : 0;
}

}  // namespace

ErrorEstimator::ErrorEstimator(parallel::World const& world, Model const& model,
                               Stepper const& stepper)
    : world_(world),
      problem_(model.problem),
      stepper_(stepper),
      volumes_(model.domain.zone_volumes()),
      trends_(volumes_.size()) {}

void ErrorEstimator::start() {
  for (std::size_t z = 0; z < trends_.size(); ++z) {
    trends_[z].last = stepper_.zones()[z];
  }
  survey_drive();
}

void ErrorEstimator::restore(ArchiveReader const& archive) {
  archive.read("error/trends", Per::zone, 1, trends_.data());
  peak_radiation_ = archive.file().read_value<double>("error/peak_radiation");
  survey_drive();
}

void ErrorEstimator::save(ArchiveWriter const& archive) const {
  archive.write("error/trends", Per::zone, 1, trends_.data());
  archive.file().write_value("error/peak_radiation", peak_radiation_);
}

void ErrorEstimator::survey_drive() {
  std::vector<double> times{0};
  for (double const stop : problem_.time->stops) {
    if (stop < problem_.time->end) times.push_back(stop);
  }
  times.push_back(problem_.time->end);
  std::vector<double> const powers = stepper_.conditions().mean_powers(times);

  double energy = 0;
  for (std::size_t i = 0; i < powers.size(); ++i) {
    energy += powers[i] * (times[i + 1] - times[i]);
    pieces_.push_back({times[i + 1], energy});
  }
  double const peak = std::ranges::max(powers);
  double highest = 0;
  for (std::size_t i = 0; i < powers.size(); ++i) {
    highest = max(highest, powers[i]);
    if (pieces_[i].energy > 0)
      pieces_[i].faintness = min(peak / highest, energy / pieces_[i].energy);
  }
}

/// The foot of a pulse grows by many powers of ten before it matters. Until it has a tenth of the
/// pulse's strength, the energy that it has brought counts as if it had that.
double ErrorEstimator::faint_energy(double time, double held) const {
  Piece const& piece =
      *std::ranges::lower_bound(pieces_, min(time, pieces_.back().end), {}, &Piece::end);
  return max(0.1 * piece.faintness - 1, 0.0) * min(held, piece.energy);
}

std::vector<ZoneMeans> ErrorEstimator::predict(double step) const {
  std::vector<ZoneMeans> zones(trends_.size());
  for (std::size_t z = 0; z < zones.size(); ++z) {
    Trend const& trend = trends_[z];
    double const now = trend.last.opacity_temperature;
    // A zone that a front has reached warms ever more slowly. By its last rate it would be too
    // clear, and hurry the front.
    double const rate = clamp(2 * trend.temperature_rate - trend.earlier_temperature_rate,
                              min(trend.temperature_rate, 0.0), max(trend.temperature_rate, 0.0));
    zones[z].temperature = now;
    zones[z].opacity_temperature = max(now + step / 2 * rate, now / 2);
  }
  return zones;
}

StepError ErrorEstimator::estimate(Interval step, std::vector<ZoneMeans> const& after) const {
  double const length = step.end - step.start;
  auto const error = [&](double old, double now, double rate) {
    return std::abs(now - old - length * rate) / 2;
  };
  Opacities::Mismatch const mismatch = stepper_.opacity_mismatch();
  std::array<double, 6> sums{mismatch.mismatched, mismatch.exchanged};
  auto& [mismatched, exchanged, radiation, equilibrium, radiation_error, matter_error] = sums;
  for (std::size_t z = 0; z < after.size(); ++z) {
    ZoneMeans const& old = trends_[z].last;
    ZoneMeans const& now = after[z];
    Trend const& trend = trends_[z];
    radiation += volumes_[z] * max(std::abs(old.radiation_energy), std::abs(now.radiation_energy));
    equilibrium += volumes_[z] * max(equilibrium_energy(old), equilibrium_energy(now));
    radiation_error +=
        volumes_[z] * error(old.radiation_energy, now.radiation_energy, trend.radiation_rate);
    // Cold matter only adds up what it absorbs. Its error counts as far as it changes the emission.
    matter_error +=
        volumes_[z] *
        min(error(old.material_energy, now.material_energy, trend.matter_rate),
            error(equilibrium_energy(old), equilibrium_energy(now), trend.equilibrium_rate));
  }
  world_.sum(sums);

  // An exponential that changes by a share p in each step has the estimate p^2 / 2. Over a factor e
  // the steps then err by p^2 / 3, and light in flight by up to p / 8. No error can be told from
  // what the iteration leaves.
  double const tolerance = problem_.time->tolerance;
  double const noise = 2 * problem_.convergence.tolerance;
  double const share = max(min(square(8 * tolerance), tolerance) / 2, noise);
  double const faint = faint_energy(step.end, radiation + equilibrium);
  double const radiation_scale = max(radiation, 1e-2 * peak_radiation_) + faint;
  double const matter_scale = max(radiation + equilibrium, 1e-6 * peak_radiation_) + faint;

  // A heat front that opacities hold back errs little in each step, but does so in all of them. So
  // they are judged by the energy that the step moves. The few zones at a front are a small part of
  // what resists the flow, and their errors have either sign, so they get a wide margin. A front
  // that is held to one zone a step has a mismatch of over a half.
  double const held = matter_scale + stepper_.totals().material_energy;
  double const opacity_ratio = length_ratio(
      mismatched, min(25 * tolerance, 0.35) * exchanged + max(2 * square(tolerance), noise) * held);

  double const brought = length * (stepper_.power().source + stepper_.power().inflow);
  double const ratio = max(length_ratio(radiation_error, share * radiation_scale),
                           length_ratio(matter_error, share * matter_scale));
  double const brief_ratio =
      length_ratio(max(radiation_error, matter_error), share * matter_scale + brought);
  return {max(opacity_ratio, ratio), max(opacity_ratio, min(ratio, brief_ratio))};
}

void ErrorEstimator::accept(double step, bool is_sliver, std::vector<ZoneMeans> const& after) {
  peak_radiation_ = max(peak_radiation_, stepper_.totals().radiation_energy);
  for (std::size_t z = 0; z < after.size(); ++z) {
    ZoneMeans const old = trends_[z].last;
    ZoneMeans const& now = after[z];
    Trend& trend = trends_[z];
    trend.last = now;
    if (is_sliver) continue;
    trend.earlier_temperature_rate = trend.temperature_rate;
    trend.temperature_rate = (now.opacity_temperature - old.opacity_temperature) / step;
    trend.radiation_rate = (now.radiation_energy - old.radiation_energy) / step;
    trend.matter_rate = (now.material_energy - old.material_energy) / step;
    trend.equilibrium_rate = (equilibrium_energy(now) - equilibrium_energy(old)) / step;
  }
}

void ErrorEstimator::follow_changes(std::vector<ZoneMeans> const& before) {
  for (std::size_t z = 0; z < before.size(); ++z) {
    ZoneMeans& last = trends_[z].last;
    double const moved = last.radiation_energy - before[z].radiation_energy;  // by the limiter
    last = stepper_.zones()[z];
    bool const has_dimmed = last.radiation_energy < before[z].radiation_energy;
    last.radiation_energy +=
        moved * (has_dimmed ? last.radiation_energy / before[z].radiation_energy : 1);
  }
}

}  // namespace fluence::radiation
