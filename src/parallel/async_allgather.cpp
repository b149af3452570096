#include "parallel/async_allgather.hpp"

#include "parallel/runtime.hpp"

namespace fluence::parallel {

struct PendingGather::Request {
  MPI_Request handle = MPI_REQUEST_NULL;
};

PendingGather::PendingGather() : request_(std::make_unique<Request>()) {}

PendingGather::~PendingGather() = default;

void PendingGather::start(void* all, std::size_t bytes) {
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, all, mpi_count(bytes), MPI_BYTE, all_ranks(),
                 &request_->handle);
}

bool PendingGather::is_done() {
  // A gather has stages, and each test may complete only one, though the next has arrived too.
  constexpr int tests = 4;
  int done = 0;
  for (int i = 0; i < tests && done == 0; ++i) {
    MPI_Test(&request_->handle, &done, MPI_STATUS_IGNORE);
  }
  return done != 0;
}

void PendingGather::wait() { MPI_Wait(&request_->handle, MPI_STATUS_IGNORE); }

}  // namespace fluence::parallel
