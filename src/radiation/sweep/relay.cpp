#include "radiation/sweep/relay.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

std::size_t relay_capacity(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan) {
  return std::max(std::size_t{schedule.most.crossings} * plan.angles * Seat::per_face * plan.groups,
                  schedule.shared_cuts.size() * groups);
}

}  // namespace

Relay::Relay(Domain const& domain, Schedule const& schedule, Itinerary const& itinerary,
             std::uint32_t groups, BatchPlan const& plan, exec::Profile& profile)
    : profile_(profile), courier_(relay_capacity(schedule, groups, plan)) {
  if (domain.neighbours.empty()) return;
  std::vector<Items> leaving(itinerary.stages.size());
  std::vector<Items> entering(leaving.size());
  for (std::uint32_t angle = 0; angle < 2 * schedule.routes.size(); ++angle) {
    Route const& route = schedule.routes[angle / 2];
    std::size_t const first_stage = std::size_t{angle / plan.angles} * schedule.most.levels;
    for (Crossing const& crossing : route.crossings) {
      std::uint32_t const own = route.turn(angle, crossing.own_level);
      std::uint32_t const other = route.turn(angle, crossing.other_level);
      (own < other ? leaving : entering)[first_stage + min(own, other)].emplace_back(
          crossing.rank, angle % plan.angles * schedule.most.slots + crossing.slot);
    }
  }
  std::vector<std::uint32_t> picks;
  for (Items& items : leaving) sent_.push_back(add_list(std::move(items), picks));
  for (Items& items : entering) received_.push_back(add_list(std::move(items), picks));
  cuts_ = add_list(schedule.shared_cuts, picks);
  picks_ = exec::Array(picks);
}

std::size_t Relay::table_bytes(Schedule const& schedule) {
  std::size_t picks = schedule.shared_cuts.size();
  for (Route const& route : schedule.routes) picks += 2 * route.crossings.size();
  return sizeof(std::uint32_t) * picks;
}

std::size_t Relay::buffer_bytes(Schedule const& schedule, std::uint32_t groups,
                                BatchPlan const& plan) {
  return Courier::bytes(relay_capacity(schedule, groups, plan));
}

Relay::List Relay::add_list(Items items, std::vector<std::uint32_t>& picks) {
  std::stable_sort(items.begin(), items.end(),
                   [](auto const& a, auto const& b) { return a.first < b.first; });
  List list{picks.size(), {}};
  for (auto const& [rank, place] : items) {
    parallel::count_item(list.neighbours, rank);
    picks.push_back(place);
  }
  return list;
}

Courier::Load Relay::load(List const& list, double* array) const {
  return {list.neighbours, array, picks_.data() + list.first_pick};
}

void Relay::pass_front(std::size_t stage, double* front, std::uint32_t groups) {
  if (sent_.empty()) return;
  exec::DeviceRange const range(profile_, "exchange");
  courier_.exchange(load(sent_[stage], front), load(received_[stage], front),
                    Seat::per_face * groups);
}

void Relay::swap_cuts(double* ports, std::uint32_t groups) {
  courier_.exchange(load(cuts_, ports), load(cuts_, ports), groups);
}

}  // namespace fluence::radiation
