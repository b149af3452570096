#pragma once

#include <span>

#include "exec/memory.hpp"
#include "exec/transfer.hpp"
#include "parallel/exchange.hpp"

namespace fluence::radiation {

/// Carries items between the ranks' device arrays: directly if MPI can reach that memory, and
/// otherwise through pinned host memory.
class DeviceMessenger {
 public:
  /// What goes out, or comes in.
  struct Load {
    std::span<parallel::Neighbour const> neighbours;
    double* array = nullptr;
    std::uint32_t const* picks = nullptr;  ///< the items' places in the array; null if in order
  };

  /// A load is at most `capacity` numbers.
  explicit DeviceMessenger(std::size_t capacity);

  /// What the constructor allocates on the device, and at most on the host.
  static std::size_t bytes(std::size_t capacity) { return 2 * sizeof(double) * capacity; }

  /// An item is `width` numbers. Waits for the other ranks, unless both loads are empty.
  void exchange(Load const& out, Load const& in, std::uint32_t width);

 private:
  std::size_t capacity_;
  bool is_direct_;
  exec::Array<double> boxes_;  ///< the outbox, then the inbox
  exec::PinnedBuffer staging_;
  parallel::Exchange exchange_;
};

}  // namespace fluence::radiation
