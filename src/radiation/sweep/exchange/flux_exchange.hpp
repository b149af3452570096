#pragma once

#include "exec/profile.hpp"
#include "radiation/domain/device_messenger.hpp"
#include "radiation/sweep/schedule/sweep_plan.hpp"

namespace fluence::radiation {

/// Hands the flux on to other ranks: the front's after each stage, so that their zones see the
/// inflow that they would on one rank, and the cuts' after each sweep.
class FluxExchange {
 public:
  FluxExchange(Domain const& domain, Schedule const& schedule, SweepPlan const& sweep_plan,
               std::uint32_t groups, BatchPlan const& plan, exec::Profile& profile);

  /// What the constructor allocates on the device: for any plan, and for this one.
  static std::size_t table_bytes(Schedule const& schedule);
  static std::size_t buffer_bytes(Schedule const& schedule, std::uint32_t groups,
                                  BatchPlan const& plan);

  void pass_front(std::size_t stage, double* front, std::uint32_t groups);

  /// Swaps each shared cut's groups with its partner's.
  void swap_cuts(double* lagged, std::uint32_t groups);

 private:
  /// Items to be sent or received together.
  struct List {
    std::size_t first_pick = 0;
    std::vector<parallel::Neighbour> neighbours;
  };
  using Items = std::vector<std::pair<int, std::uint32_t>>;  ///< each one's rank and place

  static List add_list(Items items, std::vector<std::uint32_t>& picks);
  DeviceMessenger::Load load(List const& list, double* array) const;

  exec::Profile& profile_;
  std::vector<List> sent_;  ///< after each stage; none without neighbours
  std::vector<List> received_;
  List cuts_;
  exec::Array<std::uint32_t> picks_;
  DeviceMessenger messenger_;
};

}  // namespace fluence::radiation
