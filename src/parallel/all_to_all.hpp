#pragma once

#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::parallel {

/// Sends each of a rank's items to any rank, and answers back. Every call is collective.
class AllToAll {
 public:
  /// `destinations` has the rank of each item.
  AllToAll(World const& world, std::vector<int> const& destinations);

  /// Returns the items that come here: by the rank that sent them, and then in its order.
  template <class T>
  std::vector<T> send(std::vector<T> items) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (sent_.size() == 1) return items;
    std::vector<T> sorted(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) sorted[places_[i]] = items[i];
    items.assign(std::reduce(received_.begin(), received_.end(), std::size_t{0}), T{});
    exchange(sorted.data(), sent_, items.data(), received_, sizeof(T));
    return items;
  }

  /// Takes an answer for each item that came, and returns that for each one sent.
  template <class T>
  std::vector<T> answer(std::vector<T> answers) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (sent_.size() == 1) return answers;
    std::vector<T> sorted(places_.size());
    exchange(answers.data(), received_, sorted.data(), sent_, sizeof(T));
    answers.resize(sorted.size());
    for (std::size_t i = 0; i < answers.size(); ++i) answers[i] = sorted[places_[i]];
    return answers;
  }

  /// The rank that sent each item that comes here.
  std::vector<int> sources() const;

  /// The same for items that are in order of rank already: so many go to each, and come from each.
  static void exchange(void const* out, std::vector<int> const& sent, void* in,
                       std::vector<int> const& received, std::size_t item_bytes);

 private:
  std::vector<int> sent_;  ///< how many items go to each rank
  std::vector<int> received_;
  std::vector<int> places_;  ///< of each item, in order of destination
};

/// The rank to which all send the items that have this key, so that they meet. Keys that are near
/// each other mostly have the same, so that a rank sends to few others.
inline int rank_of_key(std::uint64_t key, World const& world) {
  return static_cast<int>(key / 61 % world.size());
}

struct Numbering {
  std::vector<std::uint64_t> numbers;  ///< of each key
  std::uint64_t count = 0;
};

/// Numbers the distinct keys of all ranks from 0, in rising order. Collective.
Numbering number_keys(std::vector<std::uint64_t> keys, World const& world);

/// Items that are gathered for other ranks, one by one.
template <class T>
struct Outbox {
  std::vector<int> destinations;
  std::vector<T> items;

  void add(int rank, T const& item) {
    destinations.push_back(rank);
    items.push_back(item);
  }

  /// As AllToAll::send.
  std::vector<T> send(World const& world) && {
    return AllToAll(world, destinations).send(std::move(items));
  }
};

}  // namespace fluence::parallel
