#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

namespace fluence::parallel {

/// Another rank, and how many items go to it or come from it.
struct Neighbour {
  int rank = 0;
  std::uint32_t items = 0;
};

/// Counts one more item, in a list that is sorted by rank.
inline void count_item(std::vector<Neighbour>& neighbours, int rank) {
  if (neighbours.empty() || neighbours.back().rank != rank) neighbours.push_back({rank, 0});
  ++neighbours.back().items;
}

inline std::size_t items_in(std::span<Neighbour const> neighbours) {
  std::size_t items = 0;
  for (Neighbour const& neighbour : neighbours) items += neighbour.items;
  return items;
}

/// Words for each of some ranks.
using Letters = std::map<int, std::vector<std::uint32_t>>;

/// Sends each letter, and returns those that the same ranks send back, one after another.
std::vector<std::uint32_t> swap_letters(Letters const& letters);

/// Whether the user has said that MPI can send from a GPU's memory, and receive into it.
bool is_gpu_aware();

/// Sends and receives lists of items without blocking. Each neighbour's items follow those of the
/// one before, and an item is `width` numbers. Buffers must be left alone until `finish`.
class Exchange {
 public:
  Exchange();
  ~Exchange();
  Exchange(Exchange const&) = delete;
  Exchange& operator=(Exchange const&) = delete;

  void receive(std::span<Neighbour const> from, double* items, std::uint32_t width);
  void send(std::span<Neighbour const> to, double const* items, std::uint32_t width);
  void finish();

 private:
  struct Requests;
  std::unique_ptr<Requests> requests_;
};

}  // namespace fluence::parallel
