#include "radiation/domain/device_messenger.hpp"

#include "exec/device.hpp"
#include "exec/launch.hpp"

namespace fluence::radiation {

/// A GPU's thread moves one number, and a CPU's a whole item.
template <bool Packs>
struct MoveItems {
  double* array;
  std::uint32_t const* picks;
  double* box;
  std::uint32_t width;

  FLUENCE_FUNCTION std::uint32_t run() const { return exec::launches_on_gpu ? 1 : width; }

  FLUENCE_FUNCTION void operator()(std::uint32_t thread) const {
    std::uint32_t const i = thread * run();
    double* const values =
        array + (picks != nullptr ? std::size_t{picks[i / width]} * width + i % width : i);
    for (std::uint32_t k = 0; k < run(); ++k) {
      (Packs ? box[i + k] : values[k]) = Packs ? values[k] : box[i + k];
    }
  }

  void launch(std::uint32_t numbers) const {
    exec::launch(Packs ? "pack" : "unpack", numbers / run(), *this);
  }
};

DeviceMessenger::DeviceMessenger(std::size_t capacity)
    : capacity_(capacity),
      is_direct_(!exec::is_gpu() || parallel::is_gpu_aware()),
      boxes_(2 * capacity),
      staging_(is_direct_ ? 0 : bytes(capacity)) {}

void DeviceMessenger::exchange(Load const& out, Load const& in, std::uint32_t width) {
  std::uint32_t const sent = parallel::items_in(out.neighbours) * width;
  std::uint32_t const received = parallel::items_in(in.neighbours) * width;
  if (sent == 0 && received == 0) return;
  assert(sent <= capacity_ && received <= capacity_);
  double* const posted = is_direct_ ? boxes_.data() : staging_.data<double>();
  exec::Stream const stream;

  MoveItems<true>{out.array, out.picks, boxes_.data(), width}.launch(sent);
  if (!is_direct_) stream.copy(posted, boxes_.data(), sent);
  exec::synchronize();  // which also frees the inbox
  exchange_.receive(in.neighbours, posted + capacity_, width);
  exchange_.send(out.neighbours, posted, width);
  exchange_.finish();
  double* const inbox = boxes_.data() + capacity_;
  if (!is_direct_) stream.copy(inbox, posted + capacity_, received);
  MoveItems<false>{in.array, in.picks, inbox, width}.launch(received);
}

}  // namespace fluence::radiation
