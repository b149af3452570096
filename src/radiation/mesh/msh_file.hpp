#pragma once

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

  /// Each rank counts the words in its part of the file, and tells the others.
  void index_words(parallel::World const& world);

  /// A place in the file, and the words that start between it and the end of a run of words.
  struct Shortcut {
    std::size_t position = 0;
    std::uint64_t words = 0;
  };

  /// Leaves out as much as the index allows of so many words from `position` on.
  Shortcut shortcut(std::size_t position, std::uint64_t words) const;

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(char* memory) const noexcept;
  };

  bool map(std::filesystem::path const& path);
  bool starts_word(std::size_t at) const {
    return !is_space(bytes_[at]) && (at == 0 || is_space(bytes_[at - 1]));
  }

  std::string copy_;
  std::unique_ptr<char, Unmap> mapping_;
  std::string_view bytes_;
  std::vector<double> words_before_;  ///< each piece of the file; none if it has comments
};

}  // namespace fluence::radiation::msh
