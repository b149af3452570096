#pragma once

#include "transport/stepping/track.hpp"

namespace fluence::transport {

/// All the tracks on the device between two steps, as one list that a kernel can read.
struct LiveTracks {
  Span<Slot> slots;
  Span<std::uint32_t> photons;  ///< this and the next two hold slot numbers
  Span<std::uint32_t> charged;
  Span<std::uint32_t> muons;
  Span<StoredTrack> stack;

  FLUENCE_FUNCTION std::uint32_t size() const {
    return stack.size + photons.size + charged.size + muons.size;
  }

  FLUENCE_FUNCTION StoredTrack const& operator[](std::uint32_t index) const {
    if (index < stack.size) return stack[index];
    return slots[slot_of(index)];
  }

  /// For an index beyond the stack's.
  FLUENCE_FUNCTION std::uint32_t slot_of(std::uint32_t index) const {
    index -= stack.size;
    if (index < photons.size) return photons[index];
    index -= photons.size;
    return index < charged.size ? charged[index] : muons[index - charged.size];
  }
};

}  // namespace fluence::transport
