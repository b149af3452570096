#pragma once

#include "transport/offload/exchange.hpp"
#include "transport/offload/pool.hpp"

namespace fluence::transport::offload {

/// The service's thread, which carries tracks from the exchange to the pool, and results back.
class Courier {
 public:
  Courier(Exchange& exchange, Pool& pool, std::uint32_t carriers)
      : exchange_(exchange), pool_(pool), carriers_(carriers), orders_(exchange.parcel_count()) {}

  /// Until the exchange stops it, or it fails and tells the exchange.
  void run() noexcept;

 private:
  bool has_work() const;
  void deliver_finished();
  std::uint32_t choose_arrivals();
  void run_batch();
  void hand_out(std::span<Record const> records);

  Exchange& exchange_;
  Pool& pool_;
  std::uint32_t carriers_;
  std::vector<Order> orders_;  ///< by parcel
  double credit_ = 0;          ///< the energy that may yet be let in; a large track leaves a debt
  Statistics statistics_;
};

}  // namespace fluence::transport::offload
