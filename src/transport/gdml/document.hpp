#pragma once

#include <filesystem>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace fluence::transport::gdml {

class Document;

using Words = std::vector<std::string_view>;

/// An XML element that knows its place in the file. Every fault it finds is an InputError there.
/// It and the text it returns last as long as its document.
class Node {
 public:
  Node(Document const& document, pugi::xml_node xml) : document_(&document), xml_(xml) {}

  pugi::xml_node xml() const { return xml_; }
  Document const& document() const { return *document_; }
  std::string_view tag() const { return xml_.name(); }
  Location where() const;

  /// The value of an attribute that may be absent.
  std::optional<std::string_view> find(char const* attribute) const;

  /// The value of an attribute that must be present.
  std::string_view get(char const* attribute) const;

  /// The text between its tags.
  std::string text() const;

  std::vector<Node> children() const;

  /// Its one child with any of these tags, which are alternatives.
  std::optional<Node> child(Words const& tags) const;
  Node required_child(Words const& tags) const;

  /// Refuses a misspelling of one of these, and warns of any other attribute. Geant4 ignores both.
  void allow_attributes(Words const& names) const;

  /// Refuses any other child.
  void allow_children(Words const& tags) const;

  /// Throws an InputError that names this element.
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;

  /// Adds a warning of the same form to its document's.
  void warn(std::string_view cause, std::string_view remedy) const;

 private:
  Document const* document_;
  pugi::xml_node xml_;
};

/// A well-formed XML file whose root is <gdml>.
class Document {
 public:
  explicit Document(std::filesystem::path const& path);

  Node root() const { return {*this, xml_.document_element()}; }

  /// The line that holds a byte of the file.
  Location locate(std::ptrdiff_t offset) const;

  mutable std::vector<std::string> warnings;

 private:
  std::string file_;
  std::vector<std::ptrdiff_t> line_starts_{0};
  pugi::xml_document xml_;
};

}  // namespace fluence::transport::gdml
