#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::parallel {

/// Where a rank's part lies, when the ranks' parts of a list are joined in order of rank.
struct ScanResult {
  std::uint64_t first = 0;
  std::uint64_t total = 0;  ///< the length of the whole list
};

/// The processes that read or write a file together: all the ranks of a World or, by default, this
/// process alone, which needs no MPI.
class Ranks {
 public:
  Ranks() = default;
  Ranks(World const& world) : rank_(world.rank()), size_(world.size()) {}

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  /// Where a rank's block begins, when `count` items are divided evenly among the ranks in order.
  std::uint64_t block_start(std::uint64_t count, int rank) const {
    return static_cast<std::uint64_t>(Uint128{count} * rank / size_);
  }

  /// For messages under 2 GB. The send is synchronous, so that they never pile up at the receiver.
  static void send(int to, std::span<std::byte const> bytes);
  static void receive(int from, std::span<std::byte> bytes);

  /// Every rank's value, in rank order, on every rank.
  std::vector<std::uint64_t> gather(std::uint64_t value) const;

  /// Collective. The sum of `count` over the lower ranks, and over all.
  ScanResult exclusive_scan(std::uint64_t count) const;

  /// The text of the lowest rank that has any, on every rank.
  std::string first_text(std::string text) const;

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace fluence::parallel
