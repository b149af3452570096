#include "radiation/temperature/deficits.hpp"

#include "exec/reduce.hpp"

namespace fluence::radiation {

/// Over every `stride`-th amount from the `first`.
struct SumBySign {
  ZoneAmounts amounts;
  std::uint32_t first;
  std::uint32_t stride;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* sums) const {
    sums[0] += amounts.surpluses[first + i * stride];
    sums[1] += amounts.deficits[first + i * stride];
  }
};

/// The kernels of one round, each for a zone and a component. A zone in deficit *requests* the same
/// share of each neighbour's *offer*. Zones see each other's numbers through their corners, since
/// those are what ranks exchange.
struct DeficitRound {
  DomainView domain;
  ZoneAmounts amounts;
  double least_offer;  ///< so that a deficit among empty zones spreads evenly

  FLUENCE_FUNCTION double offer(std::uint32_t i) const {
    return amounts.surpluses[i] + least_offer;
  }

  FLUENCE_FUNCTION void publish(std::uint32_t i, double value) const {
    std::uint32_t const z = i / amounts.width;
    for (auto c = domain.zones[z].first_corner; c < domain.zones[z + 1].first_corner; ++c) {
      amounts.published[c * amounts.width + i % amounts.width] = value;
    }
  }

  /// A neighbour counts once for each vertex of the face between, and so alike from both sides.
  FLUENCE_FUNCTION double sum_around(std::uint32_t i) const {
    std::uint32_t const z = i / amounts.width;
    double sum = 0;
    for (auto c = domain.zones[z].first_corner; c < domain.zones[z + 1].first_corner; ++c) {
      for (Side const& side : domain.sides_of(c)) {
        if (!domain.is_interior(side) || side.across == c) continue;
        sum += amounts.published[side.across * amounts.width + i % amounts.width];
      }
    }
    return sum;
  }
};

struct PublishOffers {
  DeficitRound round;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const { round.publish(i, round.offer(i)); }
};

struct MakeRequests {
  DeficitRound round;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double const deficit = round.amounts.deficits[i];
    double const offered = deficit > 0 ? round.sum_around(i) : 0;
    round.amounts.requests[i] = offered > 0 ? deficit / offered : 0;
  }
};

struct PublishRequests {
  DeficitRound round;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    round.publish(i, round.amounts.requests[i]);
  }
};

/// A zone takes over the deficits that are requested of it, and fills them if it has much more. It
/// gives at most half of what it has, and next to nothing if that would be of no help.
struct MeetRequests {
  DeficitRound round;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double& surplus = round.amounts.surpluses[i];
    double& deficit = round.amounts.deficits[i];
    deficit = (round.amounts.requests[i] > 0 ? 0 : deficit) + round.offer(i) * round.sum_around(i);
    double const given = surplus > 0 ? deficit / (1 + square(deficit / surplus)) : 0;
    surplus -= given;
    deficit -= given;
  }
};

struct ScaleSurpluses {
  double* surpluses;
  std::uint32_t stride;
  double factor;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    surpluses[std::size_t{z} * stride] *= factor;
  }
};

SignedSums sum_by_sign(State const& state, ZoneAmounts const& amounts) {
  auto sums = exec::sum<2>("sum_by_sign", state.view().domain.zone_count * amounts.width,
                           SumBySign{amounts, 0, 1}, state.view().scratch);
  state.world().sum(sums);
  return {sums[0], sums[1]};
}

std::vector<SignedSums> sum_components_by_sign(State const& state, ZoneAmounts const& amounts) {
  std::vector<double> sums;
  for (std::uint32_t component = 0; component < amounts.width; ++component) {
    auto const own =
        exec::sum<2>("sum_by_sign", state.view().domain.zone_count,
                     SumBySign{amounts, component, amounts.width}, state.view().scratch);
    sums.insert(sums.end(), own.begin(), own.end());
  }
  state.world().sum(sums);
  std::vector<SignedSums> components(amounts.width);
  for (std::size_t i = 0; i < components.size(); ++i)
    components[i] = {sums[2 * i], sums[2 * i + 1]};
  return components;
}

void fill_from_neighbours(State& state, ZoneAmounts const& amounts) {
  constexpr int most_rounds = 8;
  constexpr double negligible = 1e-12;  // of the whole
  DomainView const& domain = state.view().domain;
  std::uint32_t const count = domain.zone_count * amounts.width;
  for (int i = 0; i < most_rounds; ++i) {
    SignedSums const sums = sum_by_sign(state, amounts);
    if (sums.deficit <= negligible * sums.surplus) return;
    DeficitRound const round{domain, amounts, 1e-4 * negligible * (sums.surplus + sums.deficit)};
    exec::launch("publish_offers", count, PublishOffers{round});
    state.update_ghosts(amounts.published, amounts.width);
    exec::launch("make_requests", count, MakeRequests{round});
    exec::launch("publish_requests", count, PublishRequests{round});
    state.update_ghosts(amounts.published, amounts.width);
    exec::launch("meet_requests", count, MeetRequests{round});
  }
}

void scale_surpluses(StateView const& state, ZoneAmounts const& amounts, std::uint32_t component,
                     double factor) {
  exec::launch("scale_surpluses", state.domain.zone_count,
               ScaleSurpluses{amounts.surpluses + component, amounts.width, factor});
}

}  // namespace fluence::radiation
