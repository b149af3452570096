#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "core/error.hpp"
#include "core/vec3.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace fluence::transport {

/// Of the particles in an event, and of its vertices.
inline constexpr int most_in_event = 1'000'000;

/// An event file, a line at a time: it may be larger than the memory, and a run may need only its
/// start. Words count from 0. Whatever is missing or malformed throws InputError.
class EventLines {
 public:
  /// Stands at the first line.
  explicit EventLines(std::filesystem::path const& file);

  /// Moves to the next line, past blank ones and comments.
  void next();
  bool at_end() const { return words_.empty(); }

  Location const& where() const { return where_; }
  std::string_view text() const { return text_; }
  std::size_t size() const { return words_.size(); }

  /// Whether a space stands between the last word and the line's end.
  bool ends_in_space() const { return ends_in_space_; }

  std::string_view word(std::size_t index) const;
  bool is_number(std::size_t index) const;
  double number(std::size_t index) const;
  Vec3 vector(std::size_t first) const;
  int whole(std::size_t index, int least = -INT32_MAX, int most = INT32_MAX) const;
  std::int64_t parse_whole(std::string_view word, std::int64_t least, std::int64_t most) const;

  /// A number that may not be needed, and so may be the "nan" or "inf" that generators print.
  std::optional<double> spare_number(std::size_t index) const;

  /// Parts the line into words again, with a space before and after each of `marks`.
  void separate(std::string_view marks);

  /// Parts the line into words again, where a negative number fills its column.
  void separate_columns();

  /// Keeps one warning for each cause, with its first line.
  void warn(std::string const& cause);
  std::vector<std::string> warnings() const;

  /// Refuses the line as damaged.
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  bool read_line();
  bool fill();
  void find_words();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  Location where_;
  std::string buffer_ = std::string(1 << 16, '\0');
  std::string_view unread_;  ///< of the buffer
  std::string text_;
  std::vector<std::string_view> words_;
  bool ends_in_space_ = false;
  std::map<std::string, std::pair<int, std::int64_t>> warnings_;  ///< first lines and counts
};

[[noreturn]] void refuse_damaged(Location const& where, std::string_view cause);

/// Refuses a file that is in none of the formats.
[[noreturn]] void refuse_format(Location const& where);

/// Refuses the line that promised a number of things, unless that many were found.
void check_count(Location const& where, char const* things, int found, int promised);

}  // namespace fluence::transport
