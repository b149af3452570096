#include "radiation/mesh/msh_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "parallel/ranks.hpp"

namespace fluence::radiation::msh {
namespace {

constexpr std::size_t piece_bytes = 1 << 14;

}  // namespace

File::File(std::filesystem::path const& path, bool is_shared) {
  if (is_shared && map(path)) return;
  mapping_.reset();
  copy_ = read_file(path);
  // The mark of the byte order, which follows $MeshFormat in a binary file, has zero bytes.
  if (copy_.find('\0', copy_.find("$MeshFormat")) == copy_.npos) copy_ = as_utf8(copy_);
  if (copy_.find('\n') == copy_.npos) std::ranges::replace(copy_, '\r', '\n');
  bytes_ = copy_;
}

/// Returns whether the file starts as Gmsh starts one.
bool File::map(std::filesystem::path const& path) {
  std::error_code fault;
  std::size_t const size = std::filesystem::file_size(path, fault);
  int const file = fault ? -1 : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  void* const memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (memory == MAP_FAILED) return false;
  mapping_ = {static_cast<char*>(memory), Unmap{size}};
  bytes_ = {mapping_.get(), size};
  return bytes_.starts_with("$MeshFormat\n") || bytes_.starts_with("$MeshFormat\r\n");
}

void File::Unmap::operator()(char* memory) const noexcept { munmap(memory, bytes); }

void File::index_words(parallel::World const& world) {
  if (world.size() == 1) return;
  parallel::Ranks const ranks(world);
  std::size_t const pieces = (bytes_.size() + piece_bytes - 1) / piece_bytes;
  std::size_t const first = ranks.block_start(pieces, ranks.rank()) * piece_bytes;
  std::size_t const end = ranks.block_start(pieces, ranks.rank() + 1) * piece_bytes;
  std::vector<double> words(pieces + 1);
  bool has_comment = false;
  for (std::size_t at = first; at < std::min(end, bytes_.size()); ++at) {
    if (!starts_word(at)) continue;
    ++words[at / piece_bytes + 1];
    has_comment = has_comment || is_comment(bytes_.substr(at));
  }
  if (!world.all(!has_comment)) return;
  world.sum(words);
  std::partial_sum(words.begin(), words.end(), words.begin());
  words_before_ = std::move(words);
}

File::Shortcut File::shortcut(std::size_t position, std::uint64_t words) const {
  if (words_before_.empty() || words < piece_bytes) return {position, words};
  double end = words_before_[position / piece_bytes] + words;
  for (std::size_t at = position / piece_bytes * piece_bytes; at < position; ++at) {
    end += starts_word(at) ? 1 : 0;
  }
  // The piece in which the last of the words starts, or else the last piece.
  auto const piece = std::lower_bound(words_before_.begin(), words_before_.end() - 1, end) - 1;
  std::size_t at = (piece - words_before_.begin()) * piece_bytes;
  while (at < bytes_.size() && !starts_word(at)) ++at;
  return {at, static_cast<std::uint64_t>(end - *piece)};
}

}  // namespace fluence::radiation::msh
