#include "parallel/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/all_to_all.hpp"
#include "parallel/runtime.hpp"

namespace fluence::parallel {

Blocks::Blocks(Ranks ranks, std::vector<std::uint32_t> const& numbers, std::uint64_t total)
    : ranks_(ranks),
      local_count_(mpi_count(numbers.size())),
      size_(ranks.block_start(total, ranks.rank() + 1) - ranks.block_start(total, ranks.rank())),
      sent_(ranks.size()),
      received_(ranks.size()) {
  if (ranks.size() == 1) return;
  int rank = 0;
  for (std::uint32_t const number : numbers) {
    while (number >= ranks.block_start(total, rank + 1)) ++rank;
    ++sent_[rank];
  }
  MPI_Alltoall(sent_.data(), 1, MPI_INT, received_.data(), 1, MPI_INT, all_ranks());
  places_.resize(mpi_count(std::reduce(received_.begin(), received_.end(), std::size_t{0})));
  AllToAll::exchange(numbers.data(), sent_, places_.data(), received_, sizeof(std::uint32_t));
  std::uint32_t const first = ranks.block_start(total, ranks.rank());
  for (std::uint32_t& place : places_) place -= first;
}

void Blocks::sort_bytes(std::span<std::byte const> rows, std::size_t row_bytes,
                        std::span<std::byte> block) const {
  if (rows.size() != local_count_ * row_bytes)
    throw std::logic_error("values do not fit their rows");
  if (ranks_.size() == 1) {
    std::copy_n(rows.begin(), std::min(rows.size(), block.size()), block.begin());
    return;
  }
  std::vector<std::byte> arrived(places_.size() * row_bytes);
  AllToAll::exchange(rows.data(), sent_, arrived.data(), received_, row_bytes);
  for (std::size_t i = 0; i < places_.size(); ++i) {
    std::copy_n(&arrived[i * row_bytes], row_bytes, &block[places_[i] * row_bytes]);
  }
}

}  // namespace fluence::parallel
