#include "radiation/coverage/extension.hpp"

#include <algorithm>

#include "radiation/coverage/drives.hpp"
#include "radiation/problem/opacity_law.hpp"
#include "radiation/problem/phase_space.hpp"

namespace fluence::radiation {
namespace {

bool can_extend(Problem const& problem) {
  bool varies = false;
  for (Material const& material : problem.materials) {
    if (material.absorption->is_list() || material.scattering->is_list()) return false;
    varies =
        varies || material.absorption->varies_by_group() || material.scattering->varies_by_group();
  }
  return varies && problem.group_settings.extends;
}

/// New groups are as wide as the end one, within limits.
double added_ratio(std::vector<double> const& bounds, std::size_t end_group) {
  return clamp(bounds[end_group + 1] / bounds[end_group], 1.25, 4.0);
}

std::vector<double> extended_bounds(std::vector<double> bounds, Drives const& drives) {
  constexpr double worth_extending = 0.01;
  double const up = added_ratio(bounds, bounds.size() - 2);
  double const down = added_ratio(bounds, 0);
  // The hardest photons go farthest, so fewer of them may be left out.
  if (drives.doubt({Range::groups, true}) > worth_extending) {
    while (drives.share_above(bounds.back()) > 1e-5) bounds.push_back(bounds.back() * up);
  }
  if (drives.doubt({Range::groups, false}) > worth_extending) {
    while (drives.share_below(bounds[0]) > 1e-3) bounds.insert(bounds.begin(), bounds[0] / down);
  }
  return bounds;
}

/// Gives the materials and boundaries the problem's new groups, of which those from `first` on are
/// the `count` old.
void regroup_materials(Problem& problem, std::size_t first, std::size_t count) {
  auto const widened = [=](Source const& listed) {
    return [=](double start, double end, std::span<double> groups) {
      std::ranges::fill(groups, 0);
      listed(start, end, groups.subspan(first, count));
    };
  };
  for (Boundary& boundary : problem.boundaries) {
    if (boundary.flux) boundary.flux = widened(boundary.flux);
  }
  std::map<std::shared_ptr<OpacityLaw const>, std::shared_ptr<OpacityLaw const>> laws;
  for (Material& material : problem.materials) {
    for (auto* const law : {&material.absorption, &material.scattering}) {
      if (!(*law)->varies_by_group()) continue;
      auto& regrouped = laws[*law];
      if (!regrouped)
        regrouped = std::make_shared<OpacityLaw const>((*law)->spectrum().regroup(problem));
      *law = regrouped;
    }
    material.source = widened(material.source);
    std::vector<double> opacities(problem.groups());
    material.absorption->fill(material.temperature, material.density, opacities);
    material.scattering->fill(material.temperature, material.density, opacities);
  }
}

}  // namespace

std::vector<double> bounds_for_heating(Problem const& problem, Shortfall const& shortfall) {
  if (shortfall.gap.range != Range::groups || !shortfall.gap.is_above || !can_extend(problem)) {
    return {};
  }
  // Enough for twice the temperature so far, as the matter may still be warming.
  double const needed = 2 * 16 * shortfall.hottest;
  std::vector<double> bounds = problem.bounds;
  double const up = added_ratio(bounds, bounds.size() - 2);
  while (bounds.back() < needed) bounds.push_back(bounds.back() * up);
  if (bounds.size() == problem.bounds.size() || std::ssize(bounds) > most_groups + 1) return {};
  return bounds;
}

std::optional<Grouping> set_groups(Problem& problem, std::vector<double> bounds) {
  if (bounds.size() <= problem.bounds.size()) return {};
  auto const first = std::ranges::lower_bound(bounds, problem.bounds[0] / 1.1) - bounds.begin();
  Grouping listed{std::exchange(problem.bounds, std::move(bounds)), problem.materials,
                  problem.boundaries};
  try {
    regroup_materials(problem, first, listed.bounds.size() - 1);
  } catch (InputError const&) {  // a formula does not hold there, so the gap is judged as it is
    listed.swap_with(problem);
    return {};
  }
  return listed;
}

std::optional<Grouping> extend_groups(Problem& problem, Domain const& domain,
                                      parallel::World const& world) {
  if (!can_extend(problem)) return {};
  std::vector<double> bounds = extended_bounds(problem.bounds, Drives(problem, domain, world));
  if (std::ssize(bounds) > most_groups + 1) return {};

  return set_groups(problem, std::move(bounds));
}

}  // namespace fluence::radiation
