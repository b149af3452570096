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

/// Adds an item for `rank`. Calls must come in order of rank.
inline void count_item(std::vector<Neighbour>& neighbours, int rank) {
  if (neighbours.empty() || neighbours.back().rank != rank) neighbours.push_back({rank, 0});
  ++neighbours.back().items;
}

inline std::size_t items_in(std::span<Neighbour const> neighbours) {
  std::size_t items = 0;
  for (Neighbour const& neighbour : neighbours) items += neighbour.items;
  return items;
}

/// A message for each neighbouring rank.
using MessagesByRank = std::map<int, std::vector<std::uint32_t>>;

/// Sends each message, and receives one from each of the same ranks. Returns those joined, in order
/// of rank.
std::vector<std::uint32_t> exchange_messages(MessagesByRank const& messages);

/// Whether the user has said that MPI can send from a GPU's memory, and receive into it.
bool is_gpu_aware();

/// Non-blocking sends and receives between neighbouring ranks. In a buffer each neighbour's items
/// follow those of the one before, and an item is `width` numbers. Buffers must be left alone until
/// `finish`.
class Exchange {
 public:
  Exchange();
  ~Exchange();
  Exchange(Exchange const&) = delete;
  Exchange& operator=(Exchange const&) = delete;

  void receive(std::span<Neighbour const> from, double* items, std::uint32_t width);
  void send(std::span<Neighbour const> to, double const* items, std::uint32_t width);

  /// Whether a message has come, by its place among those of the calls of `receive` since the last
  /// `finish`. It does not wait.
  bool has_arrived(std::size_t message);

  /// Lets MPI move the messages on, which it may do only within a call.
  static void progress();

  /// Waits for all of the messages, in both directions.
  void finish();

 private:
  struct Requests;
  std::unique_ptr<Requests> requests_;
};

}  // namespace fluence::parallel
