#include "parallel/ranks.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/runtime.hpp"

namespace fluence::parallel {
namespace {

constexpr int file_tag = 30000;

}  // namespace

void Ranks::send(int to, std::span<std::byte const> bytes) {
  MPI_Ssend(bytes.data(), mpi_count(bytes.size()), MPI_BYTE, to, file_tag, all_ranks());
}

void Ranks::receive(int from, std::span<std::byte> bytes) {
  MPI_Recv(bytes.data(), mpi_count(bytes.size()), MPI_BYTE, from, file_tag, all_ranks(),
           MPI_STATUS_IGNORE);
}

std::vector<std::uint64_t> Ranks::gather(std::uint64_t value) const {
  std::vector<std::uint64_t> values(size_, value);
  if (size_ == 1) return values;
  MPI_Allgather(&value, 1, MPI_UINT64_T, values.data(), 1, MPI_UINT64_T, all_ranks());
  return values;
}

ScanResult Ranks::exclusive_scan(std::uint64_t count) const {
  std::vector<std::uint64_t> const counts = gather(count);
  return {std::reduce(counts.begin(), counts.begin() + rank_),
          std::reduce(counts.begin(), counts.end())};
}

std::string Ranks::first_text(std::string text) const {
  std::vector<std::uint64_t> const lengths = gather(text.size());
  auto const first = std::find_if(lengths.begin(), lengths.end(), [](auto n) { return n > 0; });
  if (size_ == 1 || first == lengths.end()) return text;
  text.resize(*first);
  MPI_Bcast(text.data(), mpi_count(text.size()), MPI_CHAR, first - lengths.begin(), all_ranks());
  return text;
}

}  // namespace fluence::parallel
