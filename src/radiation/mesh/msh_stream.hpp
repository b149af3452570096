#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "radiation/mesh/msh_file.hpp"

namespace fluence::radiation::msh {

/// The sections of an MSH file, and the numbers in them, whether text or binary. Whatever is
/// missing or malformed throws InputError.
class Stream {
 public:
  /// All ranks open the file together.
  Stream(std::filesystem::path const& file, parallel::World const& world);

  parallel::World const& world() const { return world_; }

  /// Has each rank do some work by itself. If that throws InputError on any, all throw that of the
  /// one that has read least far.
  void check_together(std::function<void()> const& work) const;

  /// Moves past the next line "$NAME" and gives the name; none at the end of the file.
  std::optional<std::string_view> open_section();
  /// Expects "$EndNAME".
  void close_section();
  void skip_section();

  /// Reads the integer that shows the byte order. From here on numbers are binary.
  void begin_binary(std::size_t size_bytes);
  bool binary() const { return binary_; }

  // The format's int, size_t and double.
  std::int64_t integer();
  std::uint64_t size();
  double real();

  /// Passes over so many numbers of one of those kinds, mostly without reading them.
  void skip(std::uint64_t numbers, std::size_t binary_bytes_each);
  std::size_t size_bytes() const { return size_bytes_; }

  /// Moves to the start of the next word, and returns its place.
  std::size_t find_word();

  /// Moves to the end of so many lines with words, from that place on, mostly without reading them.
  void seek_line(std::size_t first, std::uint64_t lines);

  /// Where the next thing read will begin, in a binary file.
  std::size_t next_position() const { return next_; }
  void seek(std::size_t position) { next_ = position; }

  /// Of at most `most` records of `stride` bytes from `first` on, how many begin with the same
  /// `header_bytes` and lie in the file. It looks at only a few, so may miss others between them.
  std::uint64_t count_repeats(std::size_t first, std::size_t header_bytes, std::size_t stride,
                              std::uint64_t most) const;

  void rewind();

  /// A size that counts things of at least `numbers` numbers each, which the file must have room
  /// for.
  std::uint64_t count(std::size_t numbers);
  std::uint64_t checked_count(std::int64_t count, std::size_t numbers) const;

  // These are text even in a binary file. A word may follow comments, from # or // to a line's end.
  std::string_view word();
  std::int64_t text_integer();
  std::string_view rest_of_line();
  bool quote_follows() const;

  std::string const& file() const { return file_; }

  /// Where the last thing read begins.
  std::size_t position() const { return last_; }

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;
  [[noreturn]] void refuse_at(std::size_t position, std::string_view cause,
                              std::string_view remedy) const;
  [[noreturn]] void refuse_file(std::string_view cause, std::string_view remedy) const;

 private:
  template <class Number>
  Number parse(std::string_view expected);
  template <class Number>
  Number decode();
  [[noreturn]] void refuse_truncated() const;

  parallel::World const& world_;
  std::string file_;
  std::optional<File> source_;
  std::string_view bytes_;
  std::string section_;
  std::size_t next_ = 0;
  std::size_t last_ = 0;
  bool binary_ = false;
  bool swapped_ = false;
  bool is_converted_ = false;  ///< whether it is binary, and has been copied as if it were text
  std::size_t size_bytes_ = 8;
};

/// The remedy for a file that Gmsh cannot have written.
inline constexpr std::string_view write_again = "the file is damaged, so write it again";

}  // namespace fluence::radiation::msh
