#include "radiation/sweep/schedule/task_scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace fluence::radiation {

TaskCosts::TaskCosts(Machine const& machine, std::uint32_t groups)
    : stage(machine.stage),
      corner(groups / machine.sweep_rate),
      launch(machine.launch),
      copy(face_bytes(groups) / machine.copy_rate),
      wire(face_bytes(groups) / machine.network.bandwidth),
      latency(machine.network.latency),
      is_polled(machine.is_polled) {}

std::vector<Granularity> granularities(double work, double levels) {
  std::vector<Granularity> all;
  for (double const stage : {infinity, 1.5 * work / levels, 0.6 * work / levels}) {
    for (double const rounds : {100, 600}) all.push_back({stage, work / rounds});
  }
  return all;
}

TaskScheduler::TaskScheduler(TaskGraph const& graph, std::uint32_t first_angle,
                             std::uint32_t angles, TaskCosts const& costs, Granularity granularity)
    : graph_(graph),
      costs_(costs),
      granularity_(granularity),
      angles_(angles),
      by_priority_(angles),
      arrivals_(graph.neighbours.size()),
      order_{first_angle, angles} {
  order_.receipts.resize(graph.neighbours.size() * angles);
  for (std::uint32_t angle = 0; angle < angles; ++angle) {
    find_ready(angle);
    for (std::uint32_t turn = 0; turn < graph.task_count(first_angle + angle); ++turn) {
      all_work_ += costs.corner * graph.task(first_angle + angle, turn).corners;
    }
  }
  // The angles with furthest to go after this rank come first (Adams et al., J. Comput. Phys. 407
  // (2020) 109234). Like angles are staggered, in the same way on all ranks, so that a few of each
  // octant lead the rest and a few trail them. Multiples of the golden ratio spread evenly.
  std::iota(by_priority_.begin(), by_priority_.end(), 0);
  std::ranges::stable_sort(by_priority_, std::greater(), [&](std::uint32_t angle) {
    std::uint32_t const pair = (first_angle + angle) / 2;
    return graph.share_downwind(first_angle + angle) - 0.5 * std::fmod(pair * std::numbers::phi, 1);
  });
}

double TaskScheduler::next_start() const {
  return max(clock_, std::ranges::min(angles_, {}, &Angle::ready).ready);
}

void TaskScheduler::find_ready(std::uint32_t angle) {
  auto& [done, ready] = angles_[angle];
  std::uint32_t const ordinate = order_.first_angle + angle;
  ready = infinity;
  if (done == graph_.task_count(ordinate)) return;
  auto const& [before, needed] = graph_.previous(ordinate);
  if (!needed.empty() && angles_[before - order_.first_angle].done < needed[done]) return;
  double last = 0;
  for (TaskGraph::Link const& link : graph_.task(ordinate, done).links) {
    if (link.needed[ordinate % 2] == 0) continue;
    auto const* const receipt =
        order_.find_receipt(angle, link.neighbour, link.needed[ordinate % 2]);
    if (receipt == nullptr) return;
    last = max<double>(last, arrivals_[link.neighbour][receipt->message]);
  }
  ready = last;
}

void TaskScheduler::receive(std::uint32_t neighbour, MessageNotice const& notice) {
  if (notice.angles.empty()) return;
  std::uint32_t const message = arrivals_[neighbour].size();
  arrivals_[neighbour].push_back(notice.arrival);
  for (auto const& [angle, progress] : notice.angles) {
    order_.receipts[neighbour * order_.angles + angle].push_back({progress, message});
    if (angles_[angle].ready == infinity) find_ready(angle);
  }
}

std::vector<MessageNotice> TaskScheduler::take_turn(double earliest) {
  double const start = next_start();
  double const round = min(granularity_.round, costs_.round_stages * stage_limit());
  if (start == infinity || start > earliest + costs_.latency + round / 2) return {};
  std::vector<MessageNotice> notices(graph_.neighbours.size());
  faces_out_.assign(notices.size(), 0);
  faces_in_ = 0;
  clock_ = start;
  // CPU cores keep time badly, so a message is left to wait for a round if there is other work.
  double const early = costs_.is_polled ? start - granularity_.round : start;
  double const arrived =
      std::ranges::min(angles_, {}, &Angle::ready).ready <= early ? early : start;
  double last_stage = 0;
  for (std::uint32_t i = 0; i < costs_.round_stages && clock_ - start < granularity_.round; ++i) {
    double const work = run_stage(arrived, notices);
    if (work == 0) break;
    last_stage = costs_.stage + work;
    clock_ += last_stage;
  }
  order_.round_ends.push_back(order_.stage_ends.size());

  for (std::uint32_t const faces : {faces_in_, std::reduce(faces_out_.begin(), faces_out_.end())}) {
    if (faces > 0) clock_ += costs_.launch + faces * costs_.copy;
  }
  for (std::size_t i = 0; i < notices.size(); ++i) {
    if (faces_out_[i] == 0) continue;
    link_free_ = max(link_free_, clock_) + faces_out_[i] * costs_.wire;
    double const polled = costs_.is_polled ? clock_ + last_stage : 0;
    notices[i].arrival = static_cast<float>(max(link_free_ + costs_.latency, polled));
  }
  return notices;
}

double TaskScheduler::stage_limit() const {
  if (granularity_.stage == infinity) return infinity;
  double const done = work_done_ / all_work_;
  return costs_.stage / 2 + 2 * min(done, 1 - done) * granularity_.stage;
}

/// Takes the angles whose inflow had come by a time. Returns the seconds of work.
double TaskScheduler::run_stage(double time, std::vector<MessageNotice>& notices) {
  std::size_t const first = order_.task_angles.size();
  double const limit = stage_limit();
  double work = 0;
  for (std::uint32_t const angle : by_priority_) {
    if (angles_[angle].ready > time) continue;
    work += run_task(angle, notices);
    if (work >= limit) break;
  }
  if (work == 0) return 0;
  for (std::uint32_t angle = 0; angle < angles_.size(); ++angle) {
    bool const follows = !graph_.previous(order_.first_angle + angle).needed.empty();
    if (follows && angles_[angle].ready == infinity) find_ready(angle);
  }
  work_done_ += work;
  std::sort(order_.task_angles.begin() + first, order_.task_angles.end());
  order_.stage_ends.push_back(order_.task_angles.size());
  return work;
}

double TaskScheduler::run_task(std::uint32_t angle, std::vector<MessageNotice>& notices) {
  std::uint32_t const ordinate = order_.first_angle + angle;
  TaskGraph::Task const task = graph_.task(ordinate, angles_[angle].done++);
  for (TaskGraph::Link const& link : task.links) {
    faces_in_ += link.faces_out[1 - ordinate % 2];
    if (link.faces_out[ordinate % 2] == 0) continue;
    faces_out_[link.neighbour] += link.faces_out[ordinate % 2];
    auto& sent = notices[link.neighbour].angles;
    auto const listed = std::ranges::find(sent, angle, [](auto const& entry) { return entry[0]; });
    (listed == sent.end() ? sent.emplace_back() : *listed) = {angle, task.progress};
  }
  order_.task_angles.push_back(angle);
  find_ready(angle);
  return task.corners * costs_.corner;
}

}  // namespace fluence::radiation
