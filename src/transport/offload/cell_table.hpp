#pragma once

#include "exec/claim.hpp"
#include "transport/geometry/hierarchy.hpp"
#include "transport/tally/layout.hpp"

namespace fluence::transport::offload {

/// A NavigationState as three words, none of which is 0.
struct CellKey {
  static constexpr std::uint64_t mark = std::uint64_t{1} << 63;

  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::uint64_t rest = 0;

  FLUENCE_FUNCTION static CellKey of(NavigationState const& nav) {
    return {mark | static_cast<std::uint64_t>(nav.path),
            mark | static_cast<std::uint64_t>(nav.path >> 63),
            mark | static_cast<std::uint64_t>(nav.path >> 126) << 32 | nav.volume};
  }

  NavigationState nav() const {
    return {Path{low ^ mark} | Path{high ^ mark} << 63 | Path{rest >> 32 & 3} << 126,
            static_cast<std::uint32_t>(rest)};
  }

  FLUENCE_FUNCTION std::uint32_t hash(std::uint32_t salt) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    std::uint64_t const mixed = (low + (high + salt) * golden) * golden;
    return (mixed ^ mixed >> 32) * golden >> 32;
  }
};

struct alignas(64) CellEntry {
  CellKey key;
  alignas(32) FixedSum deposit;
  FixedSum length;
};

/// For each sub-event, a hash table of the cells that it has touched. So a detector may have any
/// number. Where it has few, each takes several entries, so that fewer threads add to one at once.
struct CellTables {
  CellEntry* entries = nullptr;
  std::uint32_t capacity = 0;  ///< of each table; this and `copies` are powers of two
  std::uint32_t copies = 1;
  std::uint32_t probes = 0;  ///< the entries tried before giving up

  FLUENCE_FUNCTION CellEntry* table(std::uint32_t subevent) const {
    return entries + std::size_t{subevent} * capacity;
  }

  /// An entry for a cell, or null if there is no room. Any `number` chooses among the copies.
  FLUENCE_FUNCTION CellEntry* find(std::uint32_t subevent, NavigationState const& nav,
                                   std::uint32_t number) const {
    CellKey const key = CellKey::of(nav);
    std::uint32_t const first = key.hash(number & (copies - 1));
    for (std::uint32_t i = 0; i < probes; ++i) {
      CellEntry& entry = table(subevent)[(first + i) & (capacity - 1)];
      // Whoever claims the last word has matched the others, so the three make one true key.
      if (exec::claim(&entry.key.low, key.low) && exec::claim(&entry.key.high, key.high) &&
          exec::claim(&entry.key.rest, key.rest)) {
        return &entry;
      }
    }
    return nullptr;
  }
};

}  // namespace fluence::transport::offload
