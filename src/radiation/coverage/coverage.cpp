#include "radiation/coverage/coverage.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "radiation/coverage/drives.hpp"
#include "radiation/material/planck.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {

std::optional<InputError> foresee_gap(Problem const& problem, Domain const& domain,
                                      parallel::World const& world) {
  if (std::ranges::none_of(problem.materials, has_gaps)) return {};
  Shortfall const worst = Drives(problem, domain, world).worst_gap();
  if (min(worst.share, 1.0) <= problem.convergence.max_uncovered) return {};
  return explain(problem, worst, {});
}

Coverage::Coverage(Problem const& problem, Domain const& domain, parallel::World const& world)
    : problem_(problem),
      domain_(domain),
      world_(world),
      is_complete_(std::ranges::none_of(problem.materials, has_gaps)) {
  if (is_complete_) return;
  volumes_ = domain.zone_volumes();
  std::set<std::pair<OpacityLaw const*, OpacityLaw const*>> seen;
  for (Material const& material : problem.materials) {
    if ((material.absorption->varies_by_group() || material.scattering->varies_by_group()) &&
        seen.emplace(material.absorption.get(), material.scattering.get()).second) {
      by_group_.push_back(records_.size());
    }
    extremes_.insert(extremes_.end(), {material.temperature, -material.lowest.temperature});
    records_.push_back({{}, material.lowest.temperature, material.temperature});
  }
  step_doubts_.resize(records_.size() * Gap::count);
}

/// They are kept for 64 temperatures in each octave, which the top bits of a double number.
Coverage::Properties const& Coverage::properties_of(std::uint32_t material, double temperature) {
  constexpr int dropped = 46;
  std::uint64_t const bin =
      std::bit_cast<std::uint64_t>(max(temperature, lowest_opacity_temperature)) >> dropped;
  auto const [entry, is_new] = properties_.try_emplace(std::uint64_t{material} << 32 | bin);
  if (is_new) {
    auto const middle = std::bit_cast<double>((2 * bin + 1) << (dropped - 1));
    entry->second = {opacity_doubts(problem_, problem_.materials[material], middle),
                     mean_opacity(problem_, problem_.materials[material], middle)};
    // What a grey material emits beyond the groups may reach any other.
    Material const& own = problem_.materials[material];
    if (own.absorption->varies_by_group() || own.absorption->is_zero()) return entry->second;
    for (std::uint32_t const other : by_group_) {
      Doubts const doubts = opacity_doubts(problem_, problem_.materials[other], middle);
      for (bool const is_above : {false, true}) {
        std::size_t const i = Gap{Range::groups, is_above}.index();
        entry->second.doubts[i] = max(entry->second.doubts[i], doubts[i]);
      }
    }
  }
  return entry->second;
}

void Coverage::add_zone(std::uint32_t zone, double temperature, double opacity_temperature,
                        double radiation_energy) {
  std::size_t const m = domain_.zones[zone].material;
  Material const& material = problem_.materials[m];
  double const volume = volumes_[zone];
  double* const doubts = &step_doubts_[m * Gap::count];
  extremes_[2 * m] = max(extremes_[2 * m], opacity_temperature);
  extremes_[2 * m + 1] = max(extremes_[2 * m + 1], -temperature);

  Properties const& properties = properties_of(m, opacity_temperature);
  double const collisions = volume * min(properties.opacity, 1 / domain_.zones[zone].width);
  double const own = radiation_constant * square(square(opacity_temperature));
  double const all = max(own, radiation_energy);
  step_.collision_rate += collisions * all;
  for (std::size_t i = 0; i < Gap::count; ++i) {
    doubts[i] += collisions * (Gap::at(i).is_in_energy() ? own : all) * properties.doubts[i];
  }

  HeatView const heat = problem_.heat.view(InPlace{});
  HeatLaw const& law = problem_.heat_law_of(domain_.mesh_zones[zone]);
  MatterState const& start = problem_.state_of(domain_.mesh_zones[zone]);
  double const energy = heat(law, temperature).energy;
  double const first_radiation = radiation_constant * square(square(start.radiation_temperature));
  step_.held += volume * (energy + radiation_energy);
  step_.gained += volume * (std::abs(energy - heat(law, start.temperature).energy) +
                            std::abs(radiation_energy - first_radiation));
  if (!material.heat_table) return;
  double const top = material.heat_table->knots().back();
  auto const missing = [&](double from, double to) {
    return volume *
           std::abs(energy_beyond_table(material, to) - energy_beyond_table(material, from));
  };
  doubts[Gap{Range::capacity_temperatures, false}.index()] +=
      missing(min(start.temperature, top), min(temperature, top));
  doubts[Gap{Range::capacity_temperatures, true}.index()] +=
      missing(max(start.temperature, top), max(temperature, top));
}

void Coverage::end_step(double end, double step) {
  std::array sums{step_.collision_rate, step_.gained, step_.held};
  world_.sum(sums);
  world_.sum(step_doubts_);
  world_.largest(extremes_);
  totals_ = {end, totals_.collided + step * sums[0], sums[0], max(totals_.gained, sums[1]),
             max(totals_.held, sums[2])};
  for (std::size_t m = 0; m < records_.size(); ++m) {
    Record& record = records_[m];
    record.hottest = max(record.hottest, extremes_[2 * m]);
    record.coldest = min(record.coldest, -extremes_[2 * m + 1]);
    for (std::size_t i = 0; i < Gap::count; ++i) {
      double const now = std::exchange(step_doubts_[m * Gap::count + i], 0);
      double& sum = record.in_doubt[i];
      sum = Gap::at(i).is_in_capacity() ? max(sum, now) : sum + step * now;
    }
  }
  step_ = {};
}

std::optional<Shortfall> Coverage::shortfall(bool is_ending, double margin) const {
  if (is_complete_) return {};
  // Until the end, the rest of the run is taken to be like the last step.
  double const collided =
      totals_.collided + max(problem_.time->end - totals_.time, 0.0) * totals_.collision_rate;
  double const gained = is_ending ? totals_.gained : max(totals_.gained, totals_.held);
  Shortfall worst;
  double total = 0;
  for (std::uint32_t m = 0; m < records_.size(); ++m) {
    for (std::size_t i = 0; i < Gap::count; ++i) {
      Gap const gap = Gap::at(i);
      double const in_doubt = records_[m].in_doubt[i];
      if (in_doubt == 0 || (!gap.is_above && !is_ending)) continue;
      double const share = in_doubt / (gap.is_in_capacity() ? gained + in_doubt : collided);
      total += share;
      if (share > worst.share) worst = {m, gap, share, records_[m].coldest, records_[m].hottest};
    }
  }
  worst.share = min(total, 1.0);
  if (worst.share <= margin * problem_.convergence.max_uncovered) return {};
  return worst;
}

InputError Coverage::fault(Shortfall shortfall) const {
  shortfall.hottest = max(shortfall.hottest, Drives(problem_, domain_, world_).hottest());
  return explain(problem_, shortfall, totals_.time);
}

void Coverage::save(io::CheckpointWriter& checkpoint) const {
  checkpoint.write_value("coverage/totals", totals_);
  checkpoint.write("coverage/materials", records_);
  checkpoint.write("coverage/bounds", problem_.bounds);
}

void Coverage::restore(io::CheckpointReader const& checkpoint) {
  totals_ = checkpoint.read_value<Totals>("coverage/totals");
  checkpoint.read_piece<Record>("coverage/materials", 0, records_);
}

bool Coverage::is_in(io::CheckpointReader const& checkpoint) {
  return checkpoint.has("coverage/totals");
}

std::vector<double> Coverage::bounds_in(io::CheckpointReader const& checkpoint) {
  return is_in(checkpoint) ? checkpoint.read<double>("coverage/bounds") : std::vector<double>{};
}

}  // namespace fluence::radiation
