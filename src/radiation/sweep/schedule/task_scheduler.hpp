#pragma once

#include "core/units.hpp"
#include "radiation/problem/machine.hpp"
#include "radiation/sweep/schedule/task_graph.hpp"
#include "radiation/sweep/schedule/task_order.hpp"

namespace fluence::radiation {

/// What the parts of a sweep take, in seconds.
struct TaskCosts {
  TaskCosts(Machine const& machine, std::uint32_t groups);

  double stage;   ///< besides its corners
  double corner;  ///< of one angle
  double launch;  ///< of the kernel that packs a round's faces, or unpacks them
  double copy;    ///< of a face, likewise
  double wire;    ///< of a face on the network
  double latency;
  bool is_polled;
  std::uint32_t round_stages = most_round_stages;
};

/// How finely a sweep is pipelined. Small stages and rounds get flux to the ranks downwind sooner,
/// and large ones take fewer launches and messages. So a rank's stages grow until it has done half
/// of its work, and then shrink again, as the pipeline fills and drains.
struct Granularity {
  double stage = infinity;  ///< the seconds of work at which the largest takes no more angles
  double round = infinity;  ///< and at which a round ends
};

/// Those that are worth a trial, where the mean rank has so many seconds of work, in about so many
/// levels of each angle.
std::vector<Granularity> granularities(double work, double levels);

/// What a rank's scheduler tells a neighbour's of a message.
struct MessageNotice {
  float arrival = 0;
  std::vector<std::array<std::uint32_t, 2>> angles;  ///< each with its progress; none if no message
};

/// Orders one rank's tasks for a batch of angles, by list scheduling against a model clock. The
/// ranks' schedulers take turns, and tell each other when their messages would arrive.
class TaskScheduler {
 public:
  TaskScheduler(TaskGraph const& graph, std::uint32_t first_angle, std::uint32_t angles,
                TaskCosts const& costs, Granularity granularity);

  /// Infinite if no task is left whose messages have been sent.
  double next_start() const;

  /// Runs a round, unless it would start so long after the `earliest` of any rank that a message
  /// might yet come first. Returns a notice for each neighbour if it does.
  std::vector<MessageNotice> take_turn(double earliest);

  void receive(std::uint32_t neighbour, MessageNotice const& notice);

  double clock() const { return clock_; }
  TaskOrder& order() { return order_; }

 private:
  struct Angle {
    std::uint32_t done = 0;  ///< of its tasks
    double ready = 0;        ///< when the inflow of the next has come
  };

  void find_ready(std::uint32_t angle);
  double stage_limit() const;
  double run_stage(double time, std::vector<MessageNotice>& notices);
  double run_task(std::uint32_t angle, std::vector<MessageNotice>& notices);

  TaskGraph const& graph_;
  TaskCosts costs_;
  Granularity granularity_;
  std::vector<Angle> angles_;
  std::vector<std::uint32_t> by_priority_;
  std::vector<std::vector<float>> arrivals_;  ///< of each neighbour's messages
  std::vector<std::uint32_t> faces_out_;      ///< to each neighbour, in this round
  std::uint32_t faces_in_ = 0;
  double all_work_ = 0;  ///< in seconds
  double work_done_ = 0;
  double clock_ = 0;
  double link_free_ = 0;
  TaskOrder order_;
};

}  // namespace fluence::radiation
