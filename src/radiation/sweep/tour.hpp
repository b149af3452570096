#pragma once

#include "radiation/sweep/relay.hpp"
#include "radiation/sweep/stage.hpp"

namespace fluence::radiation {

/// An itinerary, with what the device and the other ranks need to follow it.
class Tour {
 public:
  Tour(Domain const& domain, Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan,
       exec::Profile& profile);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Schedule const& schedule, std::uint32_t groups, BatchPlan const& plan);

  Itinerary const& itinerary() const { return itinerary_; }
  std::vector<Itinerary::Slice> const& slices() const { return itinerary_.slices; }

  /// Queues some sweeps of a slice, each stage of one followed by that of the next. `values` has
  /// its stored flux, if they use that.
  void sweep(Itinerary::Slice const& slice, std::byte* values,
             std::initializer_list<BatchSweep> sweeps);

  Relay& relay() { return relay_; }

 private:
  std::size_t value_bytes_;
  Itinerary itinerary_;
  exec::Array<Leg> legs_;
  exec::Array<Call> calls_;
  Relay relay_;
};

}  // namespace fluence::radiation
