#include "parallel/all_to_all.hpp"

#include <algorithm>
#include <array>

#include "parallel/ranks.hpp"
#include "parallel/runtime.hpp"

namespace fluence::parallel {
namespace {

std::vector<int> starts_of(std::vector<int> const& counts) {
  mpi_count(std::reduce(counts.begin(), counts.end(), std::size_t{0}));
  std::vector<int> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  return starts;
}

}  // namespace

AllToAll::AllToAll(World const& world, std::vector<int> const& destinations) : sent_(world.size()) {
  mpi_count(destinations.size());
  for (int const rank : destinations) ++sent_[rank];
  received_ = sent_;
  if (world.size() == 1) return;
  MPI_Alltoall(sent_.data(), 1, MPI_INT, received_.data(), 1, MPI_INT, all_ranks());
  std::vector<int> next = starts_of(sent_);
  places_.reserve(destinations.size());
  for (int const rank : destinations) places_.push_back(next[rank]++);
}

std::vector<int> AllToAll::sources() const {
  std::vector<int> ranks;
  for (std::size_t rank = 0; rank < received_.size(); ++rank) {
    ranks.insert(ranks.end(), received_[rank], static_cast<int>(rank));
  }
  return ranks;
}

Numbering number_keys(std::vector<std::uint64_t> keys, World const& world) {
  std::array end{keys.empty() ? 1.0 : std::ranges::max(keys) + 1.0};
  world.largest(end);
  std::vector<int> ranks(keys.size());
  std::ranges::transform(keys, ranks.begin(), [&](std::uint64_t key) {
    return std::min(static_cast<int>(key / end[0] * world.size()), world.size() - 1);
  });
  AllToAll const exchange(world, ranks);
  keys = exchange.send(std::move(keys));
  std::vector<std::uint64_t> distinct = keys;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  auto const [first, count] = Ranks(world).exclusive_scan(distinct.size());
  for (std::uint64_t& key : keys) {
    key = first + (std::ranges::lower_bound(distinct, key) - distinct.begin());
  }
  return {exchange.answer(std::move(keys)), count};
}

/// MPI's counts are ints, so they count items and not bytes.
void AllToAll::exchange(void const* out, std::vector<int> const& sent, void* in,
                        std::vector<int> const& received, std::size_t item_bytes) {
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(mpi_count(item_bytes), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Alltoallv(out, sent.data(), starts_of(sent).data(), item, in, received.data(),
                starts_of(received).data(), item, all_ranks());
  MPI_Type_free(&item);
}

}  // namespace fluence::parallel
