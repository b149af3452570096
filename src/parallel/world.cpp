#include "parallel/world.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>

#include "core/cpus.hpp"

// MPI's default error handler ends the job, so no call here returns an error.
namespace fluence::parallel {

World::World() : relayed_(std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) {
  int started = 0;
  MPI_Initialized(&started);
  owns_mpi_ = started == 0;
  if (owns_mpi_) {
    int provided = 0;  // CUDA and OpenMP have threads of their own, which never call MPI
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank_);
  MPI_Comm_size(node, &local_size_);
  CpuSet const own = allowed_cpus();
  std::vector<CpuSet> cpus(local_size_);
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, cpus.data(), sizeof(own), MPI_BYTE, node);
  share_cpus(cpus);
  MPI_Comm_free(&node);
  if (size_ == 1) return;
  MPI_Comm roll = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &roll);
  roll_ = MPI_Comm_c2f(roll);
}

World::~World() {
  if (size_ > 1) {
    MPI_Comm roll = MPI_Comm_f2c(roll_);
    MPI_Comm_free(&roll);
  }
  if (owns_mpi_) MPI_Finalize();
}

World const& World::alone() {
  static World const world(nullptr);
  return world;
}

std::vector<double> World::gather(double value) const {
  if (size_ == 1) return {value};
  std::vector<double> values(size_);
  MPI_Allgather(&value, 1, MPI_DOUBLE, values.data(), 1, MPI_DOUBLE, MPI_COMM_WORLD);
  return values;
}

std::vector<double> World::gather_to_root(std::vector<double> const& values) const {
  constexpr std::size_t chunk = 1 << 26;  // MPI counts in int
  std::vector<double> const counts = gather(values.size());
  if (!is_root()) {
    for (std::size_t first = 0; first < values.size(); first += chunk) {
      MPI_Send(&values[first], std::min(chunk, values.size() - first), MPI_DOUBLE, 0, 0,
               MPI_COMM_WORLD);
    }
    return {};
  }
  std::vector<double> all(std::accumulate(counts.begin(), counts.end(), 0.0));
  std::size_t end = std::copy(values.begin(), values.end(), all.begin()) - all.begin();
  for (int rank = 1; rank < size_; ++rank) {
    std::size_t first = end;
    for (end += counts[rank]; first < end; first += chunk) {
      MPI_Recv(&all[first], std::min(chunk, end - first), MPI_DOUBLE, rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
    }
  }
  return all;
}

void World::sum(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void World::largest(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

std::vector<int> World::muster(int status) const {
  if (size_ == 1) return {status};
  // MPI may still write here after this rank has given up.
  static std::vector<int> statuses;
  statuses.assign(size_, status);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_INT, statuses.data(), 1, MPI_INT, MPI_Comm_f2c(roll_),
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
               static_cast<int>(parts.size()), MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    std::fill_n(values.begin() + first, parts.size() / digits, 0);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      values[first + i / digits] += Uint128{parts[i]} << (32 * (i % digits));
    }
  }
}

void World::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::exit(status);
}

}  // namespace fluence::parallel
