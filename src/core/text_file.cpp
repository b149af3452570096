#include "core/text_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>

#include "core/encoding.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace fluence {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t largest_stream = std::uint64_t{256} << 20;  // its size is not known ahead

// Tables and meshes shrink by a factor of 3 to 30, and a run of one byte by 1000.
constexpr std::uint64_t greatest_expansion = 100;
constexpr std::uint64_t any_expansion_up_to = std::uint64_t{128} << 20;

constexpr std::size_t piece_size = 1 << 16;
constexpr std::string_view gzip_signature = "\x1F\x8B";

void check_size(std::uint64_t bytes, std::uint64_t most, Location const& where) {
  if (bytes <= most) return;
  bool const in_gib = most >> 30 > 0;
  throw InputError(where,
                   fmt::format("the file holds more than {} {}", most >> (in_gib ? 30 : 20),
                               in_gib ? "GiB" : "MiB"),
                   "check that it is the right file");
}

/// A file or a pipe, a piece at a time.
class Pieces {
 public:
  explicit Pieces(std::filesystem::path const& path)
      : where_{path.string()}, stream_(path, std::ios::binary) {
    if (!stream_) refuse("open");
    std::error_code is_stream;
    std::uintmax_t const size = std::filesystem::file_size(path, is_stream);
    if (!is_stream) size_ = size;
  }

  /// 0 for a pipe or a device.
  std::uint64_t size() const { return size_; }

  /// Empty at the end. The bytes last until the next call.
  std::string_view next() {
    stream_.read(buffer_.data(), buffer_.size());
    if (stream_.bad()) refuse("read");
    taken_ += stream_.gcount();
    if (taken_ > size_ + largest_stream) {
      throw InputError(where_,
                       fmt::format("this pipe or device has not ended after {} MiB", taken_ >> 20),
                       "name an ordinary file");
    }
    return {buffer_.data(), static_cast<std::size_t>(stream_.gcount())};
  }

 private:
  [[noreturn]] void refuse(std::string_view verb) const {
    throw InputError(where_, fmt::format("cannot {} the file: {}", verb, std::strerror(errno)),
                     "check the path and its permissions");
  }

  Location where_;
  std::ifstream stream_;
  std::string buffer_ = std::string(piece_size, '\0');
  std::uint64_t size_ = 0;
  std::uint64_t taken_ = 0;
};

/// The contents of every member of a gzip file, of which `piece` is the start.
std::string gunzip(std::string_view piece, Pieces& pieces, std::uint64_t most_bytes,
                   Location const& where) {
  z_stream stream{};
  constexpr int gzip_only = 16;
  if (inflateInit2(&stream, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
  std::unique_ptr<z_stream, int (*)(z_stream*)> const closer(&stream, inflateEnd);
  std::string text;
  std::string buffer(piece_size, '\0');
  std::uint64_t compressed = 0;
  int status = Z_OK;
  while (!piece.empty() || !(piece = pieces.next()).empty()) {
    if (status == Z_STREAM_END) {  // another member follows, or a tape's padding
      piece.remove_prefix(std::min(piece.find_first_not_of('\0'), piece.size()));
      if (piece.empty()) continue;
      inflateReset(&stream);
    }
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(piece.data()));
    stream.avail_in = piece.size();
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError(
          where, fmt::format("the gzip file is corrupt: {}", stream.msg ? stream.msg : "bad data"),
          "copy or compress it again");
    }
    compressed += piece.size() - stream.avail_in;
    piece = piece.substr(piece.size() - stream.avail_in);
    std::size_t const added = buffer.size() - stream.avail_out;
    if (text.size() + added > std::max(any_expansion_up_to, greatest_expansion * compressed)) {
      throw InputError(where,
                       fmt::format("the gzip file expands more than {} times", greatest_expansion),
                       "if it is the right file, decompress it first");
    }
    check_size(text.size() + added, most_bytes, where);
    text.append(buffer, 0, added);
  }
  if (status != Z_STREAM_END) {
    throw InputError(where, "the gzip file is cut short", "copy or compress it again");
  }
  return text;
}

/// Names a file that holds the text in some other wrapping.
void refuse_wrapping(std::string_view start, Location const& where) {
  struct Wrapping {
    std::string_view signature, name, remedy;
    std::size_t offset = 0;
  };
  constexpr std::string_view decompress = "decompress it, or use gzip";
  constexpr std::array wrappings{
      Wrapping{gzip_signature, "compressed twice", "decompress it once"},
      Wrapping{"1AY&SY", "compressed by bzip2", decompress, 4},
      Wrapping{"\xFD\x37zXZ", "compressed by xz", decompress},
      Wrapping{"\x28\xB5\x2F\xFD", "compressed by zstd", decompress},
      Wrapping{"\x04\x22\x4D\x18", "compressed by lz4", decompress},
      Wrapping{"7z\xBC\xAF", "a 7-Zip archive", "unpack it"},
      Wrapping{"PK\x03\x04", "a zip archive or a spreadsheet", "unpack it, or save it as CSV"},
      Wrapping{"\0ustar"sv, "a tar archive", "unpack it", 256},
      Wrapping{"\xFF\xFE\0\0"sv, "in UTF-32", "save it as UTF-8"},
      Wrapping{"\0\0\xFE\xFF"sv, "in UTF-32", "save it as UTF-8"},
      Wrapping{"version https://git-lfs", "a pointer of Git LFS", "fetch it with git lfs pull"},
  };
  for (auto const& [signature, name, remedy, offset] : wrappings) {
    if (start.substr(std::min(offset, start.size())).starts_with(signature)) {
      throw InputError(where, fmt::format("the file is {}", name), remedy);
    }
  }
}

std::string read_within(std::filesystem::path const& path, std::uint64_t most_bytes) {
  Location const where{path.string()};
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError(where, "this is a directory", "name a file");
  }
  Pieces pieces(path);
  check_size(pieces.size(), most_bytes, where);
  std::string_view piece = pieces.next();
  std::string text;
  if (piece.starts_with(gzip_signature)) {
    text = gunzip(piece, pieces, most_bytes, where);
    refuse_wrapping(text, where);
  } else {
    refuse_wrapping(piece, where);
    text.reserve(pieces.size());
    for (; !piece.empty(); piece = pieces.next()) {
      check_size(text.size() + piece.size(), most_bytes, where);
      text += piece;
    }
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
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
  std::string text = read_within(path, most_bytes);
  if (text.find('\0') != text.npos) {
    throw InputError({path.string()},
                     "the file has zero bytes in it, so it is binary, damaged, or UTF-16 with no "
                     "byte-order mark",
                     "name a text file, saved as UTF-8");
  }
  unify_line_ends(text);
  constexpr std::int64_t most_lines = std::numeric_limits<int>::max() - 1;
  if (std::ssize(text) > most_lines && std::ranges::count(text, '\n') > most_lines) {
    throw InputError({path.string()}, "the file has 2^31 lines", "check that it is the right file");
  }
  return text;
}

}  // namespace fluence
