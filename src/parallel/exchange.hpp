#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace fluence::parallel {

/// Another rank, and how many items this one swaps with it.
struct Neighbour {
  int rank = 0;
  std::uint32_t items = 0;
};

/// Swaps lists of items with neighbours, without blocking. Each neighbour's items follow those of
/// the one before, and an item is `width` numbers.
class Exchange {
 public:
  explicit Exchange(std::vector<Neighbour> neighbours);
  ~Exchange();
  Exchange(Exchange const&) = delete;
  Exchange& operator=(Exchange const&) = delete;

  /// Both buffers are host memory, and must be left alone until `finish`.
  void start(double const* sent, double* received, std::uint32_t width);
  void finish();

 private:
  struct Requests;
  std::vector<Neighbour> neighbours_;
  std::unique_ptr<Requests> requests_;
};

}  // namespace fluence::parallel
