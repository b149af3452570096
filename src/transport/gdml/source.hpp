#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace fluence::transport::gdml {

/// The local file that `name` means at a place in another: beside that file, or else beside the
/// main one, and perhaps since gzipped. Throws InputError for a URL, or if there is no such file.
std::filesystem::path find_included(std::string_view name, Location const& where,
                                    std::filesystem::path const& main);

/// The text of an XML file in UTF-8 with its entities expanded, and where each part came from.
class Source {
 public:
  explicit Source(std::filesystem::path const& path);

  /// For the parser to work in.
  std::string& text() { return text_; }

  /// The file and line of a byte of the text.
  Location locate(std::size_t offset) const;

  /// The main one first.
  std::vector<std::filesystem::path> files() const;

 private:
  class Expander;

  struct File {
    std::filesystem::path path;
    std::vector<std::size_t> line_starts{0};

    Location locate(std::size_t offset) const;
  };

  /// A run of the text that was copied from one file.
  struct Piece {
    std::size_t start = 0;
    File const* file = nullptr;
    std::size_t start_in_file = 0;
  };

  std::string text_;
  std::deque<File> files_;
  std::vector<Piece> pieces_;
};

}  // namespace fluence::transport::gdml
