#include "radiation/mesh/msh_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <utility>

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

template <class Visit>
void File::for_each_start(std::size_t first, Unit unit, Visit const& visit) const {
  bool is_line_empty = true;
  // Only the start of the line shows whether `first` is in a comment.
  for (std::size_t at = bytes_.substr(0, first).rfind('\n') + 1; at < bytes_.size(); ++at) {
    if (bytes_[at] == '\n') is_line_empty = true;
    if (is_space(bytes_[at]) || (at > 0 && !is_space(bytes_[at - 1]))) continue;
    if (is_comment(bytes_.substr(at))) {
      at = std::min(bytes_.find('\n', at), bytes_.size()) - 1;
    } else if ((std::exchange(is_line_empty, false) || unit == word) && at >= first && !visit(at)) {
      return;
    }
  }
}

void File::make_index(parallel::World const& world) {
  if (world.size() == 1) return;
  parallel::Ranks const ranks(world);
  std::size_t const pieces = (bytes_.size() + piece_bytes - 1) / piece_bytes;
  std::size_t const first = ranks.block_start(pieces, ranks.rank()) * piece_bytes;
  std::size_t const end = ranks.block_start(pieces, ranks.rank() + 1) * piece_bytes;
  for (Unit const unit : {word, line}) {
    std::vector<double>& counts = before_[unit];
    counts.assign(pieces + 1, 0);
    for_each_start(first, unit, [&](std::size_t at) {
      if (at < end) ++counts[at / piece_bytes + 1];
      return at < end;
    });
    world.sum(counts);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
  }
}

File::Shortcut File::shortcut(std::size_t position, std::uint64_t count, Unit unit) const {
  std::vector<double> const& before = before_[unit];
  std::size_t const own = position / piece_bytes;
  if (own + 2 >= before.size() || before[own] + count <= before[own + 1]) return {position, count};
  double end = before[own] + count;
  for_each_start(own * piece_bytes, unit, [&](std::size_t at) {
    end += at < position ? 1 : 0;
    return at < position;
  });
  // The piece in which the last of the units starts, or else the last piece.
  auto const piece = std::lower_bound(before.begin(), before.end() - 1, end) - 1;
  Shortcut found{bytes_.size(), static_cast<std::uint64_t>(end - *piece)};
  for_each_start((piece - before.begin()) * piece_bytes, unit, [&](std::size_t at) {
    found.position = at;
    return false;
  });
  return found;
}

}  // namespace fluence::radiation::msh
