#include "radiation/state/state_copy.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

constexpr std::size_t file_piece_bytes = 1 << 22;

}  // namespace

StateCopy::StateCopy(Place place, std::size_t arrays, std::size_t bytes,
                     std::filesystem::path const& scratch) {
  bytes = io::ScratchFile::padded(bytes) + arrays * io::ScratchFile::block;
  if (place == Place::device) {
    on_device_ = exec::Buffer(bytes);
    memory_ = static_cast<std::byte*>(on_device_.data());
    return;
  }
  if (place == Place::file) file_.emplace(scratch, bytes);
  on_host_ = exec::PinnedBuffer(file_ ? file_piece_bytes : bytes);
  memory_ = on_host_.data();
}

StateCopy& StateCopy::rewind(bool is_saving) {
  is_saving_ = is_saving;
  offset_ = 0;
  return *this;
}

void StateCopy::transfer_bytes(std::byte* values, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    std::size_t const size = file_ ? std::min(bytes - done, file_piece_bytes) : bytes;
    std::span const piece(memory_ + (file_ ? 0 : offset_), io::ScratchFile::padded(size));
    if (is_saving_) {
      exec::copy_bytes(piece.data(), values + done, size);
      if (file_) file_->write(offset_, piece);
    } else {
      if (file_) file_->read(offset_, piece);
      exec::copy_bytes(values + done, piece.data(), size);
    }
    done += size;
    offset_ += piece.size();
  }
}

}  // namespace fluence::radiation
