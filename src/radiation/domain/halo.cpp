#include "radiation/domain/halo.hpp"

#include "exec/launch.hpp"

namespace fluence::radiation {

struct Pick {
  double const* values;
  Span<std::uint32_t const> picks;
  double* items;
  std::uint32_t width;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    items[i] = values[picks[i / width] * width + i % width];
  }
};

Halo::Halo(std::vector<parallel::Neighbour> const& neighbours, std::uint32_t widest)
    : exchange_(neighbours) {
  for (parallel::Neighbour const& neighbour : neighbours) items_ += neighbour.items;
  sent_ = exec::PinnedArray(std::size_t{items_} * widest);
  received_ = exec::PinnedArray(std::size_t{items_} * widest);
}

void Halo::start(double const* items, std::uint32_t width) {
  if (items_ == 0) return;
  width_ = width;
  // This waits for the stream, and so for the last copy out of received_ too.
  exec::copy_bytes(sent_.data(), items, sizeof(double) * items_ * width);
  exchange_.start(sent_.data(), received_.data(), width);
}

void Halo::finish(double* items) {
  if (items_ == 0) return;
  exchange_.finish();
  exec::Stream().copy(items, received_.data(), std::size_t{items_} * width_);
}

void Halo::swap(double const* values, Span<std::uint32_t const> picks, double* received,
                std::uint32_t width) {
  exec::launch("pick", items_ * width, Pick{values, picks, received, width});
  start(received, width);
  finish(received);
}

}  // namespace fluence::radiation
