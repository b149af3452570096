#include "parallel/exchange.hpp"

#include <mpi.h>

#include <utility>

namespace fluence::parallel {

struct Exchange::Requests {
  std::vector<MPI_Request> pending;
};

Exchange::Exchange(std::vector<Neighbour> neighbours)
    : neighbours_(std::move(neighbours)), requests_(std::make_unique<Requests>()) {
  requests_->pending.resize(2 * neighbours_.size());
}

Exchange::~Exchange() = default;

void Exchange::start(double const* sent, double* received, std::uint32_t width) {
  constexpr int tag = 1;
  MPI_Request* request = requests_->pending.data();
  std::size_t first = 0;
  for (auto const& [rank, items] : neighbours_) {
    int const count = items * width;
    MPI_Irecv(received + first, count, MPI_DOUBLE, rank, tag, MPI_COMM_WORLD, request++);
    MPI_Isend(sent + first, count, MPI_DOUBLE, rank, tag, MPI_COMM_WORLD, request++);
    first += count;
  }
}

void Exchange::finish() {
  MPI_Waitall(requests_->pending.size(), requests_->pending.data(), MPI_STATUSES_IGNORE);
}

}  // namespace fluence::parallel
