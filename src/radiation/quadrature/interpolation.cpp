#include "radiation/quadrature/interpolation.hpp"

#include <algorithm>
#include <map>

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

/// The transportation problem: each source has its weight to give and each target its weight to
/// take, at a cost of the squared distance between them. It is solved by successive shortest paths,
/// one target at a time.
class Transportation {
 public:
  Transportation(std::vector<Ordinate> sources, std::vector<Ordinate> const& targets)
      : sources_(std::move(sources)),
        targets_(targets),
        flows_(sources_.size()),
        prices_(sources_.size()) {
    for (Ordinate const& source : sources_) negligible_ = max(negligible_, 1e-14 * source.weight);
    for (std::uint32_t target = 0; target < targets_.size(); ++target) {
      double need = targets_[target].weight;
      while (need > negligible_ && find_path(target)) need -= send(target, need);
    }
  }

  Interpolation shares() const {
    std::vector<std::vector<Interpolation::Term>> rows(targets_.size());
    for (std::uint32_t source = 0; source < sources_.size(); ++source) {
      for (auto const& [target, flow] : flows_[source]) rows[target].push_back({source, flow});
    }
    Interpolation result;
    for (std::uint32_t target = 0; target < targets_.size(); ++target) {
      if (rows[target].empty()) rows[target].push_back({nearest_to(target), 1});
      double sum = 0;
      for (auto const& term : rows[target]) sum += term.share;
      for (auto const& [from, flow] : rows[target]) result.terms.push_back({from, flow / sum});
      result.first.push_back(result.terms.size());
    }
    return result;
  }

 private:
  /// The last link of the cheapest chain from the target in need to a source: `target` takes more
  /// from this source, and as much less from `instead_of`.
  struct Step {
    double cost = infinity;
    std::uint32_t target = 0;
    std::uint32_t instead_of = 0;
    bool is_final = false;
  };

  double cost(std::uint32_t target, std::uint32_t source) const {
    Vec3 const gap = targets_[target].direction - sources_[source].direction;
    return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + prices_[source];
  }

  std::uint32_t nearest_to(std::uint32_t target) const {
    auto const distance = [&](Ordinate const& source) {
      return norm(source.direction - targets_[target].direction);
    };
    return std::ranges::min_element(sources_, {}, distance) - sources_.begin();
  }

  /// Dijkstra's search for the cheapest source that has something left, if any has. It then raises
  /// the prices of those that it passed, so that each target's sources stay its cheapest.
  bool find_path(std::uint32_t first) {
    steps_.assign(sources_.size(), {});
    std::vector<bool> is_reached(targets_.size());
    auto const reach = [&](std::uint32_t target, std::uint32_t instead_of, double so_far) {
      if (is_reached[target]) return;
      is_reached[target] = true;
      for (std::uint32_t source = 0; source < steps_.size(); ++source) {
        Step& step = steps_[source];
        double const total = so_far + cost(target, source);
        if (!step.is_final && total < step.cost) step = {total, target, instead_of};
      }
    };
    auto const comes_before = [](Step const& a, Step const& b) {
      return a.is_final == b.is_final ? a.cost < b.cost : b.is_final;
    };

    reach(first, 0, 0);
    while (true) {
      end_ = std::min_element(steps_.begin(), steps_.end(), comes_before) - steps_.begin();
      if (steps_[end_].is_final) return false;
      if (sources_[end_].weight > negligible_) break;
      steps_[end_].is_final = true;
      for (auto const& [target, flow] : flows_[end_]) {
        reach(target, end_, steps_[end_].cost - cost(target, end_));
      }
    }
    for (std::uint32_t source = 0; source < steps_.size(); ++source) {
      if (steps_[source].is_final) prices_[source] += steps_[end_].cost - steps_[source].cost;
    }
    return true;
  }

  /// Sends as much of `need` as the path allows, and returns that.
  double send(std::uint32_t first, double need) {
    double amount = min(need, sources_[end_].weight);
    for (Step step = steps_[end_]; step.target != first; step = steps_[step.instead_of]) {
      amount = min(amount, flows_[step.instead_of][step.target]);
    }
    sources_[end_].weight -= amount;
    for (std::uint32_t source = end_;; source = steps_[source].instead_of) {
      Step const& step = steps_[source];
      flows_[source][step.target] += amount;
      if (step.target == first) return amount;
      auto& lessened = flows_[step.instead_of];
      lessened[step.target] -= amount;
      if (lessened[step.target] <= 0) lessened.erase(step.target);
    }
  }

  std::vector<Ordinate> sources_;  ///< with the weight that each has left
  std::vector<Ordinate> const& targets_;
  std::vector<std::map<std::uint32_t, double>> flows_;  ///< from each source, by target
  std::vector<double> prices_;                          ///< of each source
  double negligible_ = 0;
  std::vector<Step> steps_;  ///< to each source, in the last search
  std::uint32_t end_ = 0;    ///< the source that it found
};

}  // namespace

void Interpolation::append(Interpolation const& other) {
  for (std::size_t row = 1; row < other.first.size(); ++row) {
    first.push_back(terms.size() + other.first[row]);
  }
  terms.insert(terms.end(), other.terms.begin(), other.terms.end());
}

Interpolation between_sets(Quadrature const& from, Quadrature const& to) {
  return Transportation(from, to).shares();
}

Interpolation reflection(Quadrature const& quadrature, Vec3 normal, Vec3 polar_axis) {
  // Stretching the sphere along the axis makes a change of ring dearer than any turn within one.
  double const stretch = std::abs(dot(normal, polar_axis)) < same_angle ? 1e3 : 0;
  auto const stretched = [&](Vec3 direction) {
    return direction + stretch * dot(direction, polar_axis) * polar_axis;
  };
  std::vector<Ordinate> images;
  std::vector<Ordinate> leaving;
  for (std::size_t i = 0; i < quadrature.size(); i += 2) {
    double const cosine = dot(quadrature[i].direction, normal);
    Vec3 const arriving = quadrature[cosine > 0 ? i : i + 1].direction;
    double const power = quadrature[i].weight * std::abs(cosine);
    images.push_back({stretched(arriving - 2 * std::abs(cosine) * normal), power});
    leaving.push_back({stretched(quadrature[cosine > 0 ? i + 1 : i].direction), power});
  }
  return Transportation(std::move(images), leaving).shares();
}

}  // namespace fluence::radiation
