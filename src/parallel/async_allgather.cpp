#include "parallel/async_allgather.hpp"

#include "parallel/runtime.hpp"

namespace fluence::parallel {

struct AllgatherRequest::Handle {
  MPI_Request request = MPI_REQUEST_NULL;
};

AllgatherRequest::AllgatherRequest() : handle_(std::make_unique<Handle>()) {}

AllgatherRequest::~AllgatherRequest() = default;

void AllgatherRequest::start(void* all, std::size_t bytes) {
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, all, mpi_count(bytes), MPI_BYTE, all_ranks(),
                 &handle_->request);
}

bool AllgatherRequest::is_done() {
  // A collective has several stages, and one MPI_Test may advance it by only one, even if the
  // messages of the next have arrived.
  constexpr int tests = 4;
  int done = 0;
  for (int i = 0; i < tests && done == 0; ++i) {
    MPI_Test(&handle_->request, &done, MPI_STATUS_IGNORE);
  }
  return done != 0;
}

void AllgatherRequest::wait() { MPI_Wait(&handle_->request, MPI_STATUS_IGNORE); }

}  // namespace fluence::parallel
