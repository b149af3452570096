#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::parallel {

/// A rank's place in a list that the ranks make one after another.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t total = 0;  ///< the length of the whole list
};

/// Those who work on a file, and their messages: all the ranks of a world, or else this process
/// alone, which needs no MPI.
class Ranks {
 public:
  Ranks() = default;
  Ranks(World const& world) : rank_(world.rank()), size_(world.size()) {}

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  /// Where a rank's block begins, when `count` things are dealt out in order and evenly.
  std::uint64_t block_start(std::uint64_t count, int rank) const {
    return static_cast<std::uint64_t>(Uint128{count} * rank / size_);
  }

  /// Less than 2 GB. Sending waits for the receiver, so that messages never pile up in its memory.
  static void send(int to, std::span<std::byte const> bytes);
  static void receive(int from, std::span<std::byte> bytes);

  /// Every rank's value, in rank order, on every rank.
  std::vector<std::uint64_t> gather(std::uint64_t value) const;

  /// `count` is this rank's part of the list.
  Stretch line_up(std::uint64_t count) const;

  /// The text of the lowest rank that has any, on every rank.
  std::string first_text(std::string text) const;

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace fluence::parallel
