#include "radiation/sweep/exchange/message_plan.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

/// A shared face, for one angle.
struct Transfer {
  std::uint32_t round = 0;  ///< in which its zone is swept
  std::uint32_t neighbour = 0;
  std::uint32_t message = 0;  ///< among that neighbour's, if it comes in
  FaceCopy copy = {};
};

/// By angle and turn.
std::vector<std::vector<std::uint32_t>> rounds_of_tasks(TaskOrder const& order) {
  std::vector<std::vector<std::uint32_t>> rounds(order.angles);
  std::size_t task = 0;
  for (std::uint32_t round = 0; round < order.round_ends.size(); ++round) {
    for (; task < order.stage_ends[order.round_ends[round] - 1]; ++task) {
      rounds[order.task_angles[task]].push_back(round);
    }
  }
  return rounds;
}

/// Those that go out and those that come in, by angle and then in the order that both ranks agree
/// on. A message keeps that order.
std::array<std::vector<Transfer>, 2> list_transfers(Schedule const& schedule,
                                                    TaskOrder const& order) {
  std::vector const rounds = rounds_of_tasks(order);
  std::vector<Transfer> out;
  std::vector<Transfer> in;
  for (std::uint32_t angle = 0; angle < order.angles; ++angle) {
    std::uint32_t const ordinate = order.first_angle + angle;
    PairLevels const& pair = schedule.pairs[ordinate / 2];
    for (SharedFace const& face : pair.shared_faces) {
      Transfer transfer{rounds[angle][pair.turn(ordinate, face.level)], face.neighbour};
      transfer.copy.slot = angle * schedule.most.slots + face.slot;
      if (pair.flows_out(ordinate, face)) {
        out.push_back(transfer);
        continue;
      }
      transfer.message =
          order.find_receipt(angle, face.neighbour, pair.progress(ordinate, face.other_depth))
              ->message;
      in.push_back(transfer);
    }
  }
  return {std::move(out), std::move(in)};
}

void add_copy(FaceCopy copy, MessagePlan::Copies& list, std::vector<FaceCopy>& copies) {
  if (list.count++ == 0) list.first = copies.size();
  copies.push_back(copy);
}

}  // namespace

MessagePlan::MessagePlan(Schedule const& schedule, TaskOrder const& order,
                         std::vector<FaceCopy>& copies) {
  std::size_t const neighbours = schedule.neighbours.size();
  for (std::uint32_t const end : order.round_ends) {
    rounds.emplace_back().end_stage = end;
    rounds.back().needed.resize(neighbours);
  }
  auto [out, in] = list_transfers(schedule, order);

  std::ranges::stable_sort(out, {}, [](Transfer const& t) {
    return std::pair{t.round, t.neighbour};
  });
  for (std::uint32_t place = 0; place < out.size(); ++place) {
    Round& round = rounds[out[place].round];
    if (round.sent.empty()) round.first_sent_place = place;
    parallel::count_item(round.sent, schedule.neighbours[out[place].neighbour]);
    add_copy({out[place].copy.slot, place}, round.packed, copies);
  }

  auto const message_of = [](Transfer const& t) { return std::pair{t.neighbour, t.message}; };
  std::ranges::stable_sort(in, {}, message_of);
  std::uint32_t place = 0;
  for (std::uint32_t neighbour = 0; neighbour < neighbours; ++neighbour) {
    for (; place < in.size() && in[place].neighbour == neighbour; ++place) {
      if (place == 0 || message_of(in[place - 1]) != message_of(in[place])) {
        received.push_back({schedule.neighbours[neighbour], 0});
        received_places.push_back(place);
      }
      ++received.back().items;
      in[place].copy.place = place;
      rounds[in[place].round].needed[neighbour] = received.size();
    }
    first_received.push_back(received.size());
  }
  std::ranges::stable_sort(in, {}, &Transfer::round);
  for (Transfer const& transfer : in)
    add_copy(transfer.copy, rounds[transfer.round].unpacked, copies);
}

}  // namespace fluence::radiation
