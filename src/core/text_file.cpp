#include "core/text_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fluence {
namespace {

constexpr std::uint64_t largest_stream = std::uint64_t{256} << 20;  // its size is not known ahead

// Tables and meshes shrink by a factor of 3 to 30, and a run of one byte by 1000.
constexpr std::uint64_t greatest_expansion = 100;
constexpr std::uint64_t any_expansion_up_to = std::uint64_t{128} << 20;

void check_size(std::uint64_t bytes, std::uint64_t most, Location const& where) {
  if (bytes <= most) return;
  bool const in_gib = most >> 30 > 0;
  throw InputError(where,
                   fmt::format("the file holds more than {} {}", most >> (in_gib ? 30 : 20),
                               in_gib ? "GiB" : "MiB"),
                   "check that it is the right file");
}

[[noreturn]] void refuse_access(std::string_view verb, Location const& where) {
  throw InputError(where, fmt::format("cannot {} the file: {}", verb, std::strerror(errno)),
                   "check the path and its permissions");
}

/// Says why zlib stopped reading, unless that was the end of the file.
void check_ending(gzFile file, Location const& where) {
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_OK) return;
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_ERRNO) refuse_access("read", where);
  throw InputError(
      where, status == Z_BUF_ERROR ? "the gzip file is cut short" : "the gzip file is corrupt",
      "copy or compress it again");
}

std::string read_within(std::filesystem::path const& path, std::uint64_t most_bytes) {
  Location const where{path.string()};
  std::error_code is_stream;
  if (std::filesystem::is_directory(path, is_stream)) {
    throw InputError(where, "this is a directory", "name a file");
  }
  std::unique_ptr<gzFile_s, int (*)(gzFile)> const file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) refuse_access("open", where);
  std::string bytes;
  if (std::uintmax_t const size = std::filesystem::file_size(path, is_stream); !is_stream) {
    check_size(size, most_bytes, where);
    bytes.reserve(size);
  }
  std::string piece(1 << 16, '\0');
  for (int count = 0; (count = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    std::uint64_t const size = bytes.size() + count;
    check_size(size, most_bytes, where);
    if (is_stream && size > largest_stream) {
      throw InputError(where,
                       fmt::format("this pipe or device has not ended after {} MiB", size >> 20),
                       "name an ordinary file");
    }
    if (!is_stream && size > any_expansion_up_to &&
        size > greatest_expansion * gzoffset(file.get())) {
      throw InputError(where,
                       fmt::format("the gzip file expands more than {} times", greatest_expansion),
                       "if it is the right file, decompress it first");
    }
    bytes.append(piece, 0, count);
  }
  check_ending(file.get(), where);
  return bytes;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string read_file(std::filesystem::path const& path) { return read_within(path, largest_file); }

std::string read_text(std::filesystem::path const& path, std::uint64_t most_bytes) {
  std::string text = as_utf8(read_within(path, most_bytes));
  if (text.find('\0') != text.npos) {
    throw InputError({path.string()}, "the file has zero bytes in it, so it is not text",
                     "unpack it if it is compressed by anything but gzip, and save a spreadsheet "
                     "as CSV");
  }
  unify_line_ends(text);
  constexpr std::int64_t most_lines = std::numeric_limits<int>::max() - 1;
  if (std::ssize(text) > most_lines && std::ranges::count(text, '\n') > most_lines) {
    throw InputError({path.string()}, "the file has 2^31 lines", "check that it is the right file");
  }
  return text;
}

}  // namespace fluence
