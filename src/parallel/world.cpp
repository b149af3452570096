#include "parallel/world.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "core/cpus.hpp"
#include "parallel/network.hpp"
#include "parallel/node.hpp"
#include "parallel/runtime.hpp"

namespace fluence::parallel {
namespace {

/// Tells the higher ranks that this one has failed, and returns whether a lower rank says the same
/// within half a second.
bool lower_rank_fails_too(int rank, int size) {
  for (int higher = rank + 1; higher < size; ++higher) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, higher, 0, failure_communicator(), &request);
    MPI_Request_free(&request);
  }
  int is_heard = 0;
  for (double const deadline = MPI_Wtime() + 0.5; MPI_Wtime() < deadline;) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, failure_communicator(), &is_heard, MPI_STATUS_IGNORE);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return is_heard != 0;
}

}  // namespace

World::World() {
  start_mpi();
  MPI_Comm_rank(all_ranks(), &rank_);
  MPI_Comm_size(all_ranks(), &size_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all_ranks(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank_);
  MPI_Comm_size(node, &local_size_);
  int const told = launcher_local_rank().value_or(-1);
  std::vector<int> from_launcher(local_size_);
  MPI_Allgather(&told, 1, MPI_INT, from_launcher.data(), 1, MPI_INT, node);
  local_rank_ = agreed_local_rank(from_launcher, local_rank_);
  CpuSet const own = allowed_cpus();
  std::vector<CpuSet> cpus(local_size_);
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, cpus.data(), sizeof(own), MPI_BYTE, node);
  share_cpus(cpus);
  MPI_Comm_free(&node);
}

World const& World::alone() {
  static World const world(nullptr);
  return world;
}

std::vector<double> World::gather(double value) const {
  if (size_ == 1) return {value};
  std::vector<double> values(size_);
  MPI_Allgather(&value, 1, MPI_DOUBLE, values.data(), 1, MPI_DOUBLE, all_ranks());
  return values;
}

std::vector<double> World::gather_to_root(std::vector<double> const& values) const {
  constexpr std::size_t chunk = 1 << 26;  // MPI counts in int
  std::vector<double> const counts = gather(values.size());
  if (!is_root()) {
    for (std::size_t first = 0; first < values.size(); first += chunk) {
      MPI_Send(&values[first], std::min(chunk, values.size() - first), MPI_DOUBLE, 0, 0,
               all_ranks());
    }
    return {};
  }
  std::vector<double> all(std::accumulate(counts.begin(), counts.end(), 0.0));
  std::size_t end = std::copy(values.begin(), values.end(), all.begin()) - all.begin();
  for (int rank = 1; rank < size_; ++rank) {
    std::size_t first = end;
    for (end += counts[rank]; first < end; first += chunk) {
      MPI_Recv(&all[first], std::min(chunk, end - first), MPI_DOUBLE, rank, 0, all_ranks(),
               MPI_STATUS_IGNORE);
    }
  }
  return all;
}

void World::sum(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_DOUBLE, MPI_SUM,
                all_ranks());
  emulate_collective(size_, values.size_bytes());
}

void World::largest(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_DOUBLE, MPI_MAX,
                all_ranks());
  emulate_collective(size_, values.size_bytes());
}

std::vector<int> World::gather_statuses(int status) const {
  if (size_ == 1) return {status};
  // Static, since MPI may still write to it after this rank has timed out.
  static std::vector<int> statuses;
  statuses.assign(size_, status);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_INT, statuses.data(), 1, MPI_INT, failure_communicator(),
                 &request);
  double const deadline = MPI_Wtime() + 5;
  for (int is_done = 0; is_done == 0;) {
    if (status != 0 && MPI_Wtime() > deadline) return {};
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  }
  return statuses;
}

bool World::all(bool holds) const {
  double fails = holds ? 0 : 1;
  largest({&fails, 1});
  return fails == 0;
}

void World::sum_to_root(std::vector<Uint128>& values) const {
  if (size_ == 1) return;
  // MPI has no 128-bit integer, so each travels as 32-bit digits with room for their carries.
  constexpr std::size_t digits = 4;
  constexpr std::size_t chunk = 1 << 18;
  for (std::size_t first = 0; first < values.size(); first += chunk) {
    std::vector<std::uint64_t> parts(digits * std::min(chunk, values.size() - first));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = static_cast<std::uint32_t>(values[first + i / digits] >> (32 * (i % digits)));
    }
    MPI_Reduce(is_root() ? MPI_IN_PLACE : parts.data(), is_root() ? parts.data() : nullptr,
               static_cast<int>(parts.size()), MPI_UINT64_T, MPI_SUM, 0, all_ranks());
    std::fill_n(values.begin() + first, parts.size() / digits, 0);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      values[first + i / digits] += Uint128{parts[i]} << (32 * (i % digits));
    }
  }
}

void World::abort(int status, std::function<void()> const& explain) const {
  if (lower_rank_fails_too(rank_, size_)) std::this_thread::sleep_for(std::chrono::seconds(30));
  explain();
  std::fflush(nullptr);
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace fluence::parallel
