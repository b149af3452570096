#include "radiation/sweep/storage/spill.hpp"

#include <algorithm>
#include <utility>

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
  if (std::exchange(is_disturbed_, false)) {
    for (std::size_t i = 0; i < std::min(buffers, stored_); ++i)
      file_.read(offsets_[i], buffer_of(i));
  }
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

void Spill::reach(std::size_t piece, std::size_t offset, std::size_t bytes, bool stores,
                  std::function<void(std::byte*)> const& work) {
  for (std::future<void>& job : jobs_) {
    if (job.valid()) job.get();
  }
  is_disturbed_ = true;
  std::size_t const skipped = offset % io::ScratchFile::block;
  std::size_t const start = offsets_[piece] + offset - skipped;
  std::span const blocks(memory_.data(), io::ScratchFile::padded(skipped + bytes));
  file_.read(start, blocks);
  work(blocks.data() + skipped);
  if (!stores) return;
  file_.write(start, blocks);
  stored_ = std::max(stored_, piece + 1);
}

}  // namespace fluence::radiation
