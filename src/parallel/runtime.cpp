#include "parallel/runtime.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "parallel/communicator.hpp"
#include "parallel/world.hpp"

namespace fluence::parallel {
namespace {

bool owns_mpi = false;
Communicator const* scoped = nullptr;

bool has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

void initialise_mpi() {
  if (has_ended()) {
    throw std::runtime_error("MPI has ended in this process, and cannot start again");
  }
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) return;
  int provided = 0;  // any of the caller's threads may call the library, but one at a time
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  owns_mpi = true;
  std::atexit(shut_down);
}

Communicator const& current_communicator() {
  if (scoped != nullptr) return *scoped;
  static Communicator const all(std::nullopt);
  return all;
}

}  // namespace

Communicator::Communicator(std::optional<int> handle) {
  initialise_mpi();
  MPI_Comm const given = handle ? MPI_Comm_f2c(*handle) : MPI_COMM_WORLD;
  // Open MPI gives a null pointer for a handle that it does not know.
  if (given == MPI_COMM_NULL || given == MPI_Comm()) {
    throw std::invalid_argument("the communicator is null, or has been freed");
  }
  for (int* const kept : {&for_work_, &for_failures_}) {
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(given, &copy);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
    *kept = MPI_Comm_c2f(copy);
  }
}

Communicator::~Communicator() {
  if (has_ended()) return;
  for (int const kept : {for_work_, for_failures_}) {
    MPI_Comm copy = MPI_Comm_f2c(kept);
    MPI_Comm_free(&copy);
  }
}

Communicator::Scope::Scope(Communicator const& communicator)
    : outer_(std::exchange(scoped, &communicator)) {}

Communicator::Scope::~Scope() { scoped = outer_; }

void broadcast(std::span<std::byte> bytes) {
  constexpr std::size_t chunk = 1 << 30;  // MPI counts in int
  for (std::size_t first = 0; first < bytes.size(); first += chunk) {
    MPI_Bcast(&bytes[first], mpi_count(std::min(chunk, bytes.size() - first)), MPI_BYTE, 0,
              all_ranks());
  }
}

void start_mpi() {
  initialise_mpi();
  current_communicator();
}

void shut_down() {
  if (owns_mpi && !has_ended()) MPI_Finalize();
}

MPI_Comm all_ranks() { return MPI_Comm_f2c(current_communicator().for_work()); }

MPI_Comm failure_communicator() { return MPI_Comm_f2c(current_communicator().for_failures()); }

int mpi_count(std::size_t count) {
  if (count <= std::numeric_limits<int>::max()) return static_cast<int>(count);
  throw std::length_error("MPI cannot pass " + std::to_string(count) +
                          " values in one message; use more ranks");
}

}  // namespace fluence::parallel
