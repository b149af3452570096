#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "core/portable.hpp"

namespace fluence::parallel {

/// A failure that every rank throws at the same point, so that none is left waiting.
class SharedFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The ranks of a job.
class World {
 public:
  /// Collective. Initialises MPI unless the caller has.
  World();
  World(World const&) = delete;
  World& operator=(World const&) = delete;

  /// This process by itself, for work that no other rank shares. It needs no MPI.
  static World const& alone();

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  /// The rank among those on this node, which chooses its GPU.
  int local_rank() const { return local_rank_; }

  int local_size() const { return local_size_; }

  /// Every rank's value, in rank order, on every rank.
  std::vector<double> gather(double value) const;

  /// All ranks' values, one rank after another, on the root; elsewhere nothing.
  std::vector<double> gather_to_root(std::vector<double> const& values) const;

  /// Replace each value by its sum, or its maximum, over the ranks.
  void sum(std::span<double> values) const;
  void largest(std::span<double> values) const;

  /// Every rank's exit status, on every rank. A rank that has failed may have left the others
  /// waiting in another call. So if its own status is not 0, it times out after 5 s and returns an
  /// empty list.
  std::vector<int> gather_statuses(int status) const;

  /// Whether something holds on every rank.
  bool all(bool holds) const;

  /// Adds all ranks' values into the root's, exactly.
  void sum_to_root(std::vector<Uint128>& values) const;

  /// Ends every rank, for a failure that the others cannot know of. Of the ranks that call this at
  /// about the same time, only the lowest calls `explain`.
  [[noreturn]] void abort(int status, std::function<void()> const& explain) const;

 private:
  explicit World(std::nullptr_t) {}

  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int local_size_ = 1;
};

/// Ends MPI, if a World started it. Otherwise the end of the process does.
void shut_down();

}  // namespace fluence::parallel
