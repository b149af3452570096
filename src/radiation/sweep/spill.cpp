#include "radiation/sweep/spill.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

std::vector<std::size_t> offsets_of(std::vector<std::size_t> const& sizes) {
  std::vector<std::size_t> offsets{0};
  for (std::size_t const size : sizes) {
    offsets.push_back(offsets.back() + io::ScratchFile::padded(size));
  }
  return offsets;
}

}  // namespace

Spill::Spill(std::filesystem::path const& directory, std::vector<std::size_t> const& sizes)
    : offsets_(offsets_of(sizes)),
      buffer_bytes_(io::ScratchFile::padded(*std::max_element(sizes.begin(), sizes.end()))),
      file_(directory, offsets_.back()),
      memory_(buffers * buffer_bytes_) {}

std::span<std::byte> Spill::buffer_of(std::size_t piece) const {
  return {memory_.data() + piece % buffers * buffer_bytes_, offsets_[piece + 1] - offsets_[piece]};
}

std::byte* Spill::open(std::size_t piece) {
  if (std::future<void>& job = jobs_[piece % buffers]; job.valid()) job.get();
  return buffer_of(piece).data();
}

void Spill::close(std::size_t piece, bool stores) {
  if (stores) stored_ = std::max(stored_, piece + 1);
  // After its last piece, a buffer reads its first for the next pass.
  std::size_t const next =
      piece + buffers + 1 < offsets_.size() ? piece + buffers : piece % buffers;
  bool const reads = next < stored_ && next != piece;
  jobs_[piece % buffers] = std::async(std::launch::async, [this, piece, next, stores, reads] {
    if (stores) file_.write(offsets_[piece], buffer_of(piece));
    if (reads) file_.read(offsets_[next], buffer_of(next));
  });
}

}  // namespace fluence::radiation
