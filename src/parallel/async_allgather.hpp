#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::parallel {

/// One MPI_Iallgather, in a header that does not include MPI. It progresses within `is_done` and
/// `wait`, so the MPI library needs no progress thread.
class AllgatherRequest {
 public:
  AllgatherRequest();
  ~AllgatherRequest();
  AllgatherRequest(AllgatherRequest const&) = delete;
  AllgatherRequest& operator=(AllgatherRequest const&) = delete;

  /// `all` has room for `bytes` from each rank, with this rank's already in place.
  void start(void* all, std::size_t bytes);
  bool is_done();
  void wait();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

/// A non-blocking allgather that is repeated in rounds. Each rank starts a round with its value,
/// goes on working, and later gets the values of all. Every rank sees the same values in each
/// round, so all can take the same decisions from them.
template <class Value>
class AsyncAllgather {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  explicit AsyncAllgather(World const& world) : rank_(world.rank()), values_(world.size()) {}

  /// Starts a round with this rank's value. Does nothing while a round is in progress.
  void start(Value const& own) {
    if (in_progress_) return;
    in_progress_ = true;
    values_[rank_] = own;
    if (values_.size() > 1) request_.start(values_.data(), sizeof(Value));
  }

  /// Returns whether the round has ended, as MPI_Test does.
  bool test() {
    in_progress_ = values_.size() > 1 && !request_.is_done();
    return !in_progress_;
  }

  void wait() {
    if (values_.size() > 1) request_.wait();
    in_progress_ = false;
  }

  /// Each rank's value in the last round. Not to be read while a round is in progress.
  std::vector<Value> const& values() const { return values_; }

 private:
  int rank_;
  std::vector<Value> values_;
  AllgatherRequest request_;
  bool in_progress_ = false;
};

}  // namespace fluence::parallel
