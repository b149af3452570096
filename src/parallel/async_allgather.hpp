#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::parallel {

/// A gather onto every rank that does not block. It moves on within these calls, so it needs
/// nothing of MPI in the background.
class PendingGather {
 public:
  PendingGather();
  ~PendingGather();
  PendingGather(PendingGather const&) = delete;
  PendingGather& operator=(PendingGather const&) = delete;

  /// `all` has `bytes` for each rank, with this rank's in place.
  void start(void* all, std::size_t bytes);
  bool is_done();
  void wait();

 private:
  struct Request;
  std::unique_ptr<Request> request_;
};

/// Each rank answers when it likes, works on, and later learns all the answers. Then they may all
/// answer again. Every rank sees the same rounds, so all can draw the same conclusions from them.
template <class Answer>
class AsyncAllgather {
  static_assert(std::is_trivially_copyable_v<Answer>);

 public:
  explicit AsyncAllgather(World const& world) : rank_(world.rank()), answers_(world.size()) {}

  /// Does nothing if this rank has answered in this round.
  void answer(Answer const& own) {
    if (is_open_) return;
    is_open_ = true;
    answers_[rank_] = own;
    if (answers_.size() > 1) gather_.start(answers_.data(), sizeof(Answer));
  }

  /// Ends the round, if all the answers are in, and says whether it has.
  bool try_to_close() {
    is_open_ = answers_.size() > 1 && !gather_.is_done();
    return !is_open_;
  }

  void wait_to_close() {
    if (answers_.size() > 1) gather_.wait();
    is_open_ = false;
  }

  /// By rank, between rounds.
  std::vector<Answer> const& answers() const { return answers_; }

 private:
  int rank_;
  std::vector<Answer> answers_;
  PendingGather gather_;
  bool is_open_ = false;
};

}  // namespace fluence::parallel
