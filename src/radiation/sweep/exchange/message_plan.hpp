#pragma once

#include "parallel/exchange.hpp"
#include "radiation/sweep/schedule/schedule.hpp"
#include "radiation/sweep/schedule/task_order.hpp"

namespace fluence::radiation {

/// One angle's flux on a shared face, which is copied between the front and a buffer of messages.
struct FaceCopy {
  std::uint32_t slot = 0;   ///< in the front of the whole batch
  std::uint32_t place = 0;  ///< in the buffer
};

/// The messages of a batch of angles, whose items are such faces. They all have room at once in two
/// buffers, so a rank can send as soon as it is ready, whatever its neighbours are doing.
struct MessagePlan {
  /// Adds the rounds' copies to `copies`.
  MessagePlan(Schedule const& schedule, TaskOrder const& order, std::vector<FaceCopy>& copies);

  struct Copies {
    std::size_t first = 0;
    std::uint32_t count = 0;
  };

  struct Round {
    std::uint32_t end_stage = 0;
    std::vector<std::uint32_t> needed;  ///< for each neighbour, the end of its `received` so far
    Copies unpacked;                    ///< before its first stage
    Copies packed;                      ///< after its last
    std::uint32_t first_sent_place = 0;
    std::vector<parallel::Neighbour> sent;
  };

  std::vector<Round> rounds;
  std::vector<parallel::Neighbour> received;     ///< by neighbour, and then as that sends them
  std::vector<std::uint32_t> received_places;    ///< where each begins in the buffer
  std::vector<std::uint32_t> first_received{0};  ///< of each neighbour, and the end
};

}  // namespace fluence::radiation
