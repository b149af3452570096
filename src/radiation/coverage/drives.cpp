#include "radiation/coverage/drives.hpp"

#include <algorithm>
#include <numeric>

#include "radiation/material/planck.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {
namespace {

/// c a T^4
double black_flux(double temperature) {
  return light_speed * radiation_constant * square(square(temperature));
}

/// The times between which a wall's temperature is taken to be that of the later one.
std::vector<double> sample_times(Problem const& problem) {
  if (!problem.time) return {-1, 0};
  TimeControl const& time = *problem.time;
  int const count = static_cast<int>(clamp(std::round(time.end / time.step), 1000.0, 10'000.0));
  std::vector<double> times;
  for (int i = 0; i <= count; ++i) times.push_back(time.end * i / count);
  // A pulse may be far shorter than those intervals.
  std::ranges::copy_if(time.stops, std::back_inserter(times),
                       [&](double stop) { return stop > 0 && stop < time.end; });
  std::ranges::sort(times);
  return times;
}

}  // namespace

Drives::Drives(Problem const& problem, Domain const& domain, parallel::World const& world)
    : problem_(problem),
      duration_(problem.time ? problem.time->end : 1),
      sources_(problem.groups()) {
  add_materials(domain, world);
  add_walls(domain, world);
  total_ = std::accumulate(sources_.begin(), sources_.end(), 1e-300);
  for (auto const& [bin, body] : black_bodies_) total_ += body.energy;
}

void Drives::add_to(BlackBodies& bodies, double temperature, double energy) {
  if (!(temperature > 0 && energy > 0)) return;
  BlackBody& body = bodies[static_cast<int>(std::floor(32 * std::log2(temperature)))];
  body = {max(body.temperature, temperature), body.energy + energy};
}

void Drives::add_materials(Domain const& domain, parallel::World const& world) {
  // Each material's extent, and its volume as if all were at its highest temperatures.
  constexpr std::size_t width = 4;
  std::vector<double> sums(width * problem_.materials.size());
  auto const share = [](double own, double highest) {
    return own < highest ? square(square(own / highest)) : 1;
  };
  for (std::uint32_t c = 0; c < domain.corner_count(); ++c) {
    Cell const zone = domain.zones[domain.corners[c].zone];
    Material const& material = problem_.materials[zone.material];
    MatterState const& start = problem_.state_of(domain.mesh_zones[domain.corners[c].zone]);
    double const volume = domain.corners[c].volume;
    double* const own = &sums[width * zone.material];
    own[0] += volume;
    own[1] += volume / zone.width;
    own[2] += volume * share(start.temperature, material.temperature);
    own[3] += volume * share(start.radiation_temperature, material.radiation_temperature);
  }
  world.sum(sums);

  std::vector<double> rates(problem_.groups());
  for (std::size_t m = 0; m < problem_.materials.size(); ++m) {
    Material const& material = problem_.materials[m];
    Extent const volume{sums[width * m], sums[width * m + 1]};
    material.source(0, problem_.time ? duration_ : 0, rates);
    for (std::size_t g = 0; g < rates.size(); ++g)
      sources_[g] += rates[g] * volume.size * duration_;

    double const temperature = material.temperature;
    double const opacity =
        material.absorption->is_zero() ? 0 : mean_opacity(problem_, material, temperature);
    double emitted =
        black_flux(temperature) * min(opacity * volume.size, volume.per_width) * duration_;
    double absorbed = 0;
    if (problem_.time) {
      emitted = min(emitted,
                    problem_.heat.view(InPlace{})(material.heat, temperature).energy * volume.size);
      double const held =
          black_flux(material.radiation_temperature) / light_speed * sums[width * m + 3];
      absorbed = held * min(opacity * light_speed * duration_, 1.0);
      add_to(black_bodies_, material.radiation_temperature, held);
    }
    emitted *= sums[width * m + 2] / volume.size;
    add_to(black_bodies_, temperature, emitted);
    exchanged_.push_back(emitted + absorbed);
  }
}

void Drives::add_walls(Domain const& domain, parallel::World const& world) {
  std::size_t const materials = problem_.materials.size();
  std::vector<double> sums(2 * problem_.boundaries.size() * materials);
  for (std::size_t i = domain.first_wall; i < domain.borders.size(); ++i) {
    Border const border = domain.borders[i];
    Cell const zone = domain.zones[domain.corners[border.corner].zone];
    std::size_t const at = 2 * (border.kind * materials + zone.material);
    double const area = problem_.boundaries[border.kind].exposure(domain.sides[border.side].outer);
    sums[at] += area;
    sums[at + 1] += area / zone.width;
  }
  world.sum(sums);

  std::vector<double> const times = sample_times(problem_);
  for (Boundary const& boundary : problem_.boundaries) {
    double area = 0;
    for (std::size_t m = 0; m < materials; ++m) {
      std::size_t const at = 2 * exposed_.size();
      area += exposed_.emplace_back(Extent{sums[at], sums[at + 1]}).size;
    }
    std::vector<double> fluxes(sources_.size());
    if (boundary.flux) boundary.flux(0, problem_.time ? duration_ : 0, fluxes);
    for (std::size_t g = 0; g < fluxes.size(); ++g) sources_[g] += fluxes[g] * area * duration_;
    BlackBodies& wall = walls_.emplace_back();
    for (std::size_t i = 1; i < times.size() && area > 0; ++i) {
      double const temperature = boundary.temperature(times[i]);
      add_to(wall, temperature, black_flux(temperature) / 4 * (times[i] - times[i - 1]));
    }
    for (auto const& [bin, body] : wall)
      add_to(black_bodies_, body.temperature, area * body.energy);
  }
}

double Drives::share_below(double energy) const {
  double sum = 0;
  for (auto const& [bin, body] : black_bodies_) {
    sum += body.energy * planck_share_below(energy, body.temperature);
  }
  return sum / total_;
}

double Drives::share_above(double energy) const {
  double sum = 0;
  for (auto const& [bin, body] : black_bodies_) {
    sum += body.energy * planck_share_above(energy, body.temperature);
  }
  return sum / total_;
}

double Drives::hottest() const {
  double temperature = 0;
  for (auto const& [bin, body] : black_bodies_) {
    if (body.energy > 1e-5 * total_) temperature = body.temperature;
  }
  return temperature;
}

/// Any of the radiation may reach any material.
Doubts Drives::spectral_doubts(std::uint32_t material) const {
  Material const& of = problem_.materials[material];
  if (!of.absorption->varies_by_group() && !of.scattering->varies_by_group()) return {};
  std::vector<double> shares = sources_;
  for (double& share : shares) share /= total_;
  Doubts sum = opacity_doubts(problem_, of, shares);
  for (auto const& [bin, body] : black_bodies_) {
    if (body.energy < 1e-5 * total_) continue;
    Doubts const doubts = opacity_doubts(problem_, of, body.temperature);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += doubts[i] * body.energy / total_;
  }
  return sum;
}

/// A temperature that matter beside a wall is sure to reach. It is taken to see only a quarter of
/// the wall's radiation, and to keep a tenth of what it gains.
double Drives::temperature_reached(std::uint32_t material, std::size_t wall) const {
  Material const& of = problem_.materials[material];
  Extent const area = exposed_[wall * problem_.materials.size() + material];
  HeatView const heat = problem_.heat.view(InPlace{});
  Span<double const> cuts;
  if (!problem_.bounds.empty()) cuts = InPlace{}(problem_.bounds).subspan(1, problem_.groups() - 1);
  double const hottest = walls_[wall].rbegin()->second.temperature;
  for (int tenths = 7; tenths > 0; --tenths) {
    double const temperature = hottest * tenths / 10;
    double gained = 0;
    for (auto const& [bin, body] : walls_[wall]) {
      if (body.temperature < temperature) continue;
      PlanckSpectrum incoming(cuts, body.temperature);
      PlanckSpectrum emitted(cuts, temperature);
      double power = 0;
      for (std::uint32_t g = 0; g < problem_.groups(); ++g) {
        power += min((*of.absorption)(g, temperature, of.density), area.per_width / area.size / 6) *
                 (incoming.next().flux / 4 - emitted.next().flux);
      }
      if (power > 0) gained += power * body.energy / (black_flux(body.temperature) / 4);
    }
    double const needed = heat(of.heat, temperature).energy - heat(of.heat, of.temperature).energy;
    if (gained / 10 > needed) return max(temperature, of.temperature);
  }
  return of.temperature;
}

Doubts Drives::temperature_doubts(std::uint32_t material) const {
  Material const& of = problem_.materials[material];
  if (!problem_.time) {
    Doubts doubts = opacity_doubts(problem_, of, of.temperature);
    Doubts const coldest = opacity_doubts(problem_, of, of.lowest.temperature);
    for (std::size_t i = 0; i < doubts.size(); ++i) doubts[i] = max(doubts[i], coldest[i]);
    return doubts;
  }

  auto const doubts_at = [&](double temperature) {
    Doubts doubts = opacity_doubts(problem_, of, temperature);
    if (of.heat_table) {
      double const held = problem_.heat.view(InPlace{})(of.heat, temperature).energy +
                          black_flux(temperature) / light_speed;
      double const missing = std::abs(energy_beyond_table(of, temperature));
      Gap const gap{Range::capacity_temperatures, temperature > of.heat_table->knots().back()};
      if (missing > 0) doubts[gap.index()] = missing / (held + missing);
    }
    return doubts;
  };
  // With no source, nothing gets hotter than the hottest drive.
  Doubts const cold = std::ranges::max(sources_) > 0 ? Doubts{} : doubts_at(hottest());
  Doubts sum{};
  auto const add = [&](double energy, double temperature) {
    Doubts const hot = doubts_at(temperature);
    for (std::size_t i = 0; i < sum.size(); ++i) {
      sum[i] += (Gap::at(i).is_above ? hot : cold)[i] * energy / total_;
    }
  };
  add(exchanged_[material], of.temperature);
  for (std::size_t wall = 0; wall < walls_.size(); ++wall) {
    double energy = 0;
    for (auto const& [bin, body] : walls_[wall]) {
      energy += body.energy * exposed_[wall * problem_.materials.size() + material].size;
    }
    if (energy > 0.01 * total_) add(energy, temperature_reached(material, wall));
  }
  constexpr double plain = 0.25;
  std::ranges::replace_if(
      sum, [](double doubt) { return doubt < plain; }, 0);
  return sum;
}

double Drives::doubt(Gap gap) const {
  double worst = 0;
  for (std::uint32_t m = 0; m < problem_.materials.size(); ++m) {
    worst = max(worst, spectral_doubts(m)[gap.index()]);
  }
  return worst;
}

Shortfall Drives::worst_gap() const {
  Shortfall worst;
  for (std::uint32_t m = 0; m < problem_.materials.size(); ++m) {
    if (!has_gaps(problem_.materials[m])) continue;
    double const start = problem_.materials[m].temperature;
    Doubts const in_energy = spectral_doubts(m);
    Doubts const in_temperature = temperature_doubts(m);
    for (std::size_t i = 0; i < Gap::count; ++i) {
      Gap const gap = Gap::at(i);
      double const share = (gap.is_in_energy() ? in_energy : in_temperature)[i];
      if (!(share > worst.share)) continue;
      worst = {m, gap, share, problem_.materials[m].lowest.temperature,
               problem_.time ? max(start, hottest()) : start};
      if (!gap.is_in_energy()) continue;
      worst.coldest = worst.hottest = hottest();
      for (auto const& [bin, body] : black_bodies_) {
        if (body.energy > 0.01 * total_) worst.coldest = min(worst.coldest, body.temperature);
      }
    }
  }
  return worst;
}

}  // namespace fluence::radiation
