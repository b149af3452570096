#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <set>

#include "transport/gdml/source.hpp"

namespace fluence::transport::gdml {

class Document;
class Loops;

using Words = std::vector<std::string_view>;

/// One pass of a loop, and of those around it.
struct Pass {
  std::string_view variable;
  double value = 0;
  std::shared_ptr<Pass const> outer;
  int depth = 1;
};

inline bool is_loop(pugi::xml_node xml) { return std::string_view(xml.name()) == "loop"; }

/// An XML element that knows its place in the file, and its pass if it is in a loop. Every fault it
/// finds is an InputError there. It and the text it returns last as long as its document.
class Node {
 public:
  using Visit = std::function<void(Node const&)>;

  Node(Document const& document, pugi::xml_node xml, std::shared_ptr<Pass const> pass = nullptr)
      : document_(&document), xml_(xml), pass_(std::move(pass)) {}

  std::shared_ptr<Pass const> const& pass() const { return pass_; }
  Node in(std::shared_ptr<Pass const> pass) const { return {*document_, xml_, std::move(pass)}; }

  pugi::xml_node xml() const { return xml_; }
  Document const& document() const { return *document_; }
  std::string_view tag() const { return xml_.name(); }
  Location where() const;

  /// The value of an attribute that may be absent. In a loop, "cell[i]" becomes "cell_0" and so on.
  std::optional<std::string_view> find(char const* attribute) const;

  /// The value of an attribute that must be present.
  std::string_view get(char const* attribute) const;

  /// The text between its tags.
  std::string text() const;

  /// Each loop among its children is replaced by the children that it makes.
  std::vector<Node> children() const;

  /// The same, one at a time, so that a loop's range may use what earlier children define.
  void for_each_child(Visit const& visit) const;

  /// Its children and those of its loops, once each, for their tags.
  std::vector<Node> written_children() const;

  /// Its one child with any of these tags, which are alternatives.
  std::optional<Node> child(Words const& tags) const;
  Node required_child(Words const& tags) const;

  /// Refuses a misspelling of one of these, and warns of any other attribute. Geant4 ignores both.
  void allow_attributes(Words const& names) const;

  /// Refuses any other child.
  void allow_children(Words const& tags) const;

  /// Treats children as `allow_attributes` treats attributes.
  void expect_children(Words const& tags) const;

  /// Throws an InputError that names this element.
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;

  /// Adds a warning of the same form to the detector's.
  void warn(std::string_view cause, std::string_view remedy) const;

 private:
  Document const* document_;
  pugi::xml_node xml_;
  std::shared_ptr<Pass const> pass_;
};

/// The first few warnings about a detector's files, with one for each element.
class Warnings {
 public:
  /// Whether one about this element would be kept.
  bool wants(pugi::xml_node xml) const { return list_.size() <= most && !about_.contains(xml); }

  void add(pugi::xml_node xml, std::string text);
  std::vector<std::string> const& list() const { return list_; }

 private:
  static constexpr std::size_t most = 20;

  std::vector<std::string> list_;
  std::set<pugi::xml_node> about_;
};

/// A well-formed XML file whose root is <gdml>, with its entities expanded.
class Document {
 public:
  Document(std::filesystem::path const& path, Loops& loops, Warnings& warnings);

  Node root() const { return {*this, xml_.document_element()}; }
  Source const& source() const { return source_; }
  Loops& loops() const { return loops_; }
  Warnings& warnings() const { return warnings_; }

 private:
  Source source_;
  pugi::xml_document xml_;
  Loops& loops_;
  Warnings& warnings_;
};

}  // namespace fluence::transport::gdml
