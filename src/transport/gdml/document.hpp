#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "transport/gdml/warnings.hpp"
#include "transport/gdml/xml.hpp"

namespace fluence::transport::gdml {

class Document;
class Loops;

using Words = std::vector<std::string_view>;

/// One iteration of a <loop>, linked to those of the loops around it.
struct Pass {
  std::string_view variable;
  double value = 0;
  std::shared_ptr<Pass const> outer;
  int depth = 1;
};

inline bool is_loop(XmlElement const& xml) { return xml.tag == "loop"; }

/// An XML element, with its place in the file and, if it is in a loop, its iteration. Every fault
/// that it finds is an InputError at that place. It and the text that it returns last as long as
/// its document.
class Node {
 public:
  using Visit = std::function<void(Node const&)>;

  Node(Document const& document, XmlElement const& xml, std::shared_ptr<Pass const> pass = nullptr)
      : document_(&document), xml_(&xml), pass_(std::move(pass)) {}

  std::shared_ptr<Pass const> const& pass() const { return pass_; }
  Node in(std::shared_ptr<Pass const> pass) const { return {*document_, *xml_, std::move(pass)}; }

  XmlElement const& xml() const { return *xml_; }
  Document const& document() const { return *document_; }
  std::string_view tag() const { return xml_->tag; }
  Location where() const { return xml_->where(); }

  /// The value of an attribute that may be absent. In a loop, "cell[i]" becomes "cell_0" and so on.
  std::optional<std::string_view> find(char const* attribute) const;

  /// The value of an attribute that must be present.
  std::string_view get(char const* attribute) const;

  /// The text between its tags.
  std::string_view text() const { return xml_->text; }

  /// Its children, with each <loop> expanded.
  std::vector<Node> children() const;

  /// The children that have one of these tags. Others are treated as by `expect_children`.
  std::vector<Node> children(Words const& tags) const;

  /// The same as `children()`, one at a time, so that a loop's range may use what earlier children
  /// define.
  void for_each_child(Visit const& visit) const;

  /// Its children and those of its loops as written, without expansion, for checking their tags.
  std::vector<Node> written_children() const;

  /// Its child with any of these tags, which are alternatives. As in Geant4, the last of several.
  std::optional<Node> child(Words const& tags) const;
  Node required_child(Words const& tags) const;

  /// Refuses a misspelling of one of these, and warns of any other attribute. Geant4 ignores both.
  void allow_attributes(Words const& names) const;

  /// Treats children as `allow_attributes` treats attributes.
  void expect_children(Words const& tags) const;

  /// The same, for a child that is known to have none of the tags.
  void ignore_child(Node const& child, Words const& tags) const;

  /// Calls `read`, which reads the definition in this element. An InputError is returned and not
  /// thrown, since it matters only if the world uses the definition.
  std::exception_ptr fault_in(std::function<void()> const& read) const;

  /// An InputError that names this element.
  InputError fault(std::string_view cause, std::string_view remedy) const;

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;

  /// Adds a warning of the same form to the detector's.
  void warn(std::string_view cause, std::string_view remedy) const;

 private:
  Document const* document_;
  XmlElement const* xml_;
  std::shared_ptr<Pass const> pass_;
};

/// A GDML file with its entities. Its tags are converted to the letter case of the schema.
class Document {
 public:
  Document(std::filesystem::path const& path, Loops& loops, Warnings& warnings);

  Node root() const { return {*this, tree_.elements().front()}; }
  XmlTree const& tree() const { return tree_; }
  Loops& loops() const { return loops_; }
  Warnings& warnings() const { return warnings_; }

 private:
  XmlTree tree_;
  std::deque<std::string> respelt_tags_;
  Loops& loops_;
  Warnings& warnings_;
};

}  // namespace fluence::transport::gdml
