#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::radiation::msh {

inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with("//");
}

/// The bytes of an MSH file, in which any text is UTF-8 with line feeds.
class File {
 public:
  /// One that `is_shared` among ranks is mapped into memory, so that each reads only the pages that
  /// it looks at, unless it must be decompressed or converted. Throws InputError.
  File(std::filesystem::path const& path, bool is_shared);
  File(File const&) = delete;
  File& operator=(File const&) = delete;

  std::string_view bytes() const { return bytes_; }

  /// Comments count as neither. A line starts at its first word.
  enum Unit : std::uint8_t { word, line };

  /// Each rank counts the words and lines in its part of the file, and tells the others.
  void make_index(parallel::World const& world);

  /// A place in the file, and the units that start between it and the end of a run of them.
  struct Shortcut {
    std::size_t position = 0;
    std::uint64_t count = 0;
  };

  /// Leaves out as much as the index allows of so many units from `position` on.
  Shortcut shortcut(std::size_t position, std::uint64_t count, Unit unit) const;

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(char* memory) const noexcept;
  };

  bool map(std::filesystem::path const& path);

  /// Calls `visit` with each place, from `first` on, at which a unit starts, until it returns
  /// false.
  template <class Visit>
  void for_each_start(std::size_t first, Unit unit, Visit const& visit) const;

  std::string copy_;
  std::unique_ptr<char, Unmap> mapping_;
  std::string_view bytes_;
  std::array<std::vector<double>, 2> before_;  ///< of each unit, before each piece of the file
};

}  // namespace fluence::radiation::msh
