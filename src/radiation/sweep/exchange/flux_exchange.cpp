#include "radiation/sweep/exchange/flux_exchange.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

std::size_t exchange_capacity(Schedule const& schedule, std::uint32_t groups,
                              BatchPlan const& plan) {
  return std::max(
      std::size_t{schedule.most.shared_faces} * plan.angles * FaceNode::per_face * plan.groups,
      schedule.shared_cuts.size() * groups);
}

}  // namespace

FluxExchange::FluxExchange(Domain const& domain, Schedule const& schedule,
                           SweepPlan const& sweep_plan, std::uint32_t groups, BatchPlan const& plan,
                           exec::Profile& profile)
    : profile_(profile), messenger_(exchange_capacity(schedule, groups, plan)) {
  if (domain.neighbours.empty()) return;
  std::vector<Items> leaving(sweep_plan.stages.size());
  std::vector<Items> entering(leaving.size());
  for (std::uint32_t angle = 0; angle < 2 * schedule.pairs.size(); ++angle) {
    PairLevels const& route = schedule.pairs[angle / 2];
    std::size_t const first_stage = std::size_t{angle / plan.angles} * schedule.most.levels;
    for (SharedFace const& shared_face : route.shared_faces) {
      std::uint32_t const own = route.turn(angle, shared_face.own_level);
      std::uint32_t const other = route.turn(angle, shared_face.other_level);
      (own < other ? leaving : entering)[first_stage + min(own, other)].emplace_back(
          shared_face.rank, angle % plan.angles * schedule.most.slots + shared_face.slot);
    }
  }
  std::vector<std::uint32_t> picks;
  for (Items& items : leaving) sent_.push_back(add_list(std::move(items), picks));
  for (Items& items : entering) received_.push_back(add_list(std::move(items), picks));
  cuts_ = add_list(schedule.shared_cuts, picks);
  picks_ = exec::Array(picks);
}

std::size_t FluxExchange::table_bytes(Schedule const& schedule) {
  std::size_t picks = schedule.shared_cuts.size();
  for (PairLevels const& route : schedule.pairs) picks += 2 * route.shared_faces.size();
  return sizeof(std::uint32_t) * picks;
}

std::size_t FluxExchange::buffer_bytes(Schedule const& schedule, std::uint32_t groups,
                                       BatchPlan const& plan) {
  return DeviceMessenger::bytes(exchange_capacity(schedule, groups, plan));
}

FluxExchange::List FluxExchange::add_list(Items items, std::vector<std::uint32_t>& picks) {
  std::stable_sort(items.begin(), items.end(),
                   [](auto const& a, auto const& b) { return a.first < b.first; });
  List list{picks.size(), {}};
  for (auto const& [rank, place] : items) {
    parallel::count_item(list.neighbours, rank);
    picks.push_back(place);
  }
  return list;
}

DeviceMessenger::Load FluxExchange::load(List const& list, double* array) const {
  return {list.neighbours, array, picks_.data() + list.first_pick};
}

void FluxExchange::pass_front(std::size_t stage, double* front, std::uint32_t groups) {
  if (sent_.empty()) return;
  exec::DeviceRange const range(profile_, "exchange");
  messenger_.exchange(load(sent_[stage], front), load(received_[stage], front),
                      FaceNode::per_face * groups);
}

void FluxExchange::swap_cuts(double* lagged, std::uint32_t groups) {
  messenger_.exchange(load(cuts_, lagged), load(cuts_, lagged), groups);
}

}  // namespace fluence::radiation
