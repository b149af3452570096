#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace fluence::parallel {

/// Some ranks that work together. It holds duplicates of a caller's communicator, as MPI's Fortran
/// handles, so that this header needs no MPI.
class Communicator {
 public:
  /// Collective. Initialises MPI unless the caller has. Without a `handle`, it is all ranks.
  explicit Communicator(std::optional<int> handle);
  ~Communicator();
  Communicator(Communicator const&) = delete;
  Communicator& operator=(Communicator const&) = delete;

  /// While it lives, every call of parallel/ goes through that communicator, and a new World has
  /// its ranks. Otherwise they use all ranks.
  class Scope {
   public:
    explicit Scope(Communicator const& communicator);
    ~Scope();
    Scope(Scope const&) = delete;
    Scope& operator=(Scope const&) = delete;

   private:
    Communicator const* outer_;
  };

  int for_work() const { return for_work_; }
  int for_failures() const { return for_failures_; }

 private:
  int for_work_ = 0;
  int for_failures_ = 0;
};

/// Collective. Gives every rank the first one's bytes.
void broadcast(std::span<std::byte> bytes);

}  // namespace fluence::parallel
