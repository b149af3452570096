#include "radiation/domain/courier.hpp"

#include "exec/device.hpp"
#include "exec/launch.hpp"

namespace fluence::radiation {

template <bool Packs>
struct MoveItems {
  double* array;
  std::uint32_t const* picks;
  double* box;
  std::uint32_t width;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double& value = array[picks != nullptr ? std::size_t{picks[i / width]} * width + i % width : i];
    if constexpr (Packs) {
      box[i] = value;
    } else {
      value = box[i];
    }
  }
};

Courier::Courier(std::size_t capacity)
    : capacity_(capacity),
      is_direct_(!exec::is_gpu() || parallel::is_gpu_aware()),
      boxes_(2 * capacity),
      staging_(is_direct_ ? 0 : bytes(capacity)) {}

void Courier::exchange(Load const& out, Load const& in, std::uint32_t width) {
  std::uint32_t const sent = parallel::items_in(out.neighbours) * width;
  std::uint32_t const received = parallel::items_in(in.neighbours) * width;
  if (sent == 0 && received == 0) return;
  assert(sent <= capacity_ && received <= capacity_);
  double* const posted = is_direct_ ? boxes_.data() : staging_.data<double>();
  exec::Stream const stream;

  exec::launch("pack", sent, MoveItems<true>{out.array, out.picks, boxes_.data(), width});
  if (!is_direct_) stream.copy(posted, boxes_.data(), sent);
  exec::synchronize();  // which also frees the inbox
  exchange_.receive(in.neighbours, posted + capacity_, width);
  exchange_.send(out.neighbours, posted, width);
  exchange_.finish();
  double* const inbox = boxes_.data() + capacity_;
  if (!is_direct_) stream.copy(inbox, posted + capacity_, received);
  exec::launch("unpack", received, MoveItems<false>{in.array, in.picks, inbox, width});
}

}  // namespace fluence::radiation
