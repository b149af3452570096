#include "radiation/sweep/schedule/pipeline.hpp"

#include <algorithm>
#include <bit>

#include "parallel/exchange.hpp"

namespace fluence::radiation {
namespace {

/// A notice travels as the count of its angles, its arrival, and the angles.
void append(MessageNotice const& notice, std::vector<std::uint32_t>& words) {
  words.push_back(notice.angles.size());
  words.push_back(std::bit_cast<std::uint32_t>(notice.arrival));
  for (auto const& entry : notice.angles) words.insert(words.end(), entry.begin(), entry.end());
}

MessageNotice take_notice(std::uint32_t const*& words) {
  MessageNotice notice;
  notice.angles.resize(*words++);
  notice.arrival = std::bit_cast<float>(*words++);
  for (auto& entry : notice.angles) entry = {*words++, *words++};
  return notice;
}

/// Runs each of some independent schedulers to its end, with its counterparts on the other ranks.
void run_together(std::vector<TaskScheduler>& schedulers, std::vector<int> const& neighbours,
                  parallel::World const& world) {
  while (true) {
    std::vector<double> earliest;  // negated
    earliest.reserve(schedulers.size());
    for (TaskScheduler const& scheduler : schedulers) earliest.push_back(-scheduler.next_start());
    world.largest(earliest);
    if (std::ranges::max(earliest) == -infinity) return;

    parallel::MessagesByRank messages;
    for (std::size_t i = 0; i < schedulers.size(); ++i) {
      std::vector<MessageNotice> const notices = schedulers[i].take_turn(-earliest[i]);
      for (std::size_t k = 0; k < neighbours.size(); ++k) {
        append(notices.empty() ? MessageNotice{} : notices[k], messages[neighbours[k]]);
      }
    }
    std::vector<std::uint32_t> const words = parallel::exchange_messages(messages);
    std::uint32_t const* next = words.data();
    for (std::size_t k = 0; k < neighbours.size(); ++k) {
      for (TaskScheduler& scheduler : schedulers) scheduler.receive(k, take_notice(next));
    }
  }
}

/// The seconds of a batch on the mean rank, with no launches or waiting.
double mean_work(Schedule const& schedule, TaskCosts const& costs, std::uint32_t angles,
                 parallel::World const& world) {
  std::array corners{0.0};
  for (Level const& level : schedule.pairs[0].levels) corners[0] += level.corners;
  world.sum(corners);
  return corners[0] / world.size() * angles * costs.corner;
}

}  // namespace

std::vector<TaskOrder> plan_pipeline(Schedule const& schedule, Machine const& machine,
                                     std::uint32_t angles, std::uint32_t groups,
                                     parallel::World const& world) {
  if (schedule.most_anywhere.shared_faces == 0) return {};
  TaskGraph graph(schedule.neighbours);
  for (PairLevels const& pair : schedule.pairs) graph.add_pair(pair);
  TaskCosts const costs(machine, groups);

  // Each granularity is tried on the first batch.
  std::vector const choices =
      granularities(mean_work(schedule, costs, angles, world), schedule.most_anywhere.levels);
  std::vector<TaskScheduler> trials;
  trials.reserve(choices.size());
  for (Granularity const choice : choices) trials.emplace_back(graph, 0, angles, costs, choice);
  run_together(trials, graph.neighbours, world);
  std::vector<double> seconds;
  seconds.reserve(trials.size());
  for (TaskScheduler const& trial : trials) seconds.push_back(trial.clock());
  world.largest(seconds);
  std::size_t const best = std::ranges::min_element(seconds) - seconds.begin();

  std::vector<TaskScheduler> rest;
  std::uint32_t const all_angles = 2 * schedule.pairs.size();
  for (std::uint32_t first = angles; first < all_angles; first += angles) {
    rest.emplace_back(graph, first, min(angles, all_angles - first), costs, choices[best]);
  }
  if (!rest.empty()) run_together(rest, graph.neighbours, world);
  if (schedule.most.shared_faces == 0) return {};
  std::vector<TaskOrder> orders{std::move(trials[best].order())};
  for (TaskScheduler& scheduler : rest) orders.push_back(std::move(scheduler.order()));
  return orders;
}

}  // namespace fluence::radiation
