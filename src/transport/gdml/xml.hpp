#pragma once

#include <deque>
#include <filesystem>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace fluence::transport::gdml {

/// The local file that `name` means in the file `user`: beside that, or else beside the main file
/// or in the working directory, and perhaps since gzipped.
std::optional<std::filesystem::path> find_included(std::string_view name,
                                                   std::filesystem::path const& user,
                                                   std::filesystem::path const& main);

/// Throws the InputError for a name that `find_included` did not find.
[[noreturn]] void refuse_included(std::string_view name, Location const& where);

struct XmlAttribute {
  std::string_view name;
  std::string_view value;
};

struct XmlElement {
  std::string_view tag;
  std::span<XmlAttribute const> attributes;
  XmlElement const* parent = nullptr;
  std::filesystem::path const* file = nullptr;
  int line = 0;
  std::string_view text = {};  ///< between its tags, trimmed
  XmlElement const* first_child = nullptr;
  XmlElement const* next_sibling = nullptr;

  Location where() const { return {file->string(), line}; }
};

/// The elements of an XML file and of its entities, as Expat reads them. Expat opens nothing by
/// itself, so only local files are read.
class XmlTree {
 public:
  /// Throws InputError.
  explicit XmlTree(std::filesystem::path const& path);

  /// In the order of their opening tags, so the root is first.
  std::deque<XmlElement>& elements() { return elements_; }
  std::deque<XmlElement> const& elements() const { return elements_; }

  /// The main one first.
  std::deque<std::filesystem::path> const& files() const { return files_; }

  /// The place of anything but comments that follows the root element.
  std::optional<Location> const& trailing_text() const { return trailing_text_; }

 private:
  class Reader;

  std::pmr::monotonic_buffer_resource storage_;  ///< of text and attributes
  std::deque<XmlElement> elements_;
  std::deque<std::filesystem::path> files_;
  std::optional<Location> trailing_text_;
};

}  // namespace fluence::transport::gdml
