#include "transport/gdml/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"

namespace fluence::transport::gdml {
namespace {

bool contains(Words const& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

std::string suggest_one_of(std::string_view word, Words const& words) {
  return suggest(word, {words.begin(), words.end()},
                 fmt::format("use one of {}", fmt::join(words, ", ")));
}

/// Whether an attribute is close to one that the element lacks. The attributes of other elements
/// are not misspellings: files in use have them, and were checked with Geant4 as they are.
bool is_misspelling(std::string_view word, Words const& words, pugi::xml_node xml) {
  if (contains({"unit", "lunit", "aunit"}, word)) return false;
  std::vector<std::string> absent(words.begin(), words.end());
  std::erase_if(absent, [&](std::string const& name) { return xml.attribute(name.c_str()); });
  return !suggest(word, absent, "").empty();
}

/// "box 'crystal'", or for an element with no name, "physvol in volume 'world'".
std::string describe(pugi::xml_node xml) {
  pugi::xml_node named = xml;
  while (named && !named.attribute("name")) named = named.parent();
  if (!named) return xml.name();
  std::string const owner = fmt::format("{} '{}'", named.name(), named.attribute("name").value());
  return named == xml ? owner : fmt::format("{} in {}", xml.name(), owner);
}

/// An attribute that an element has twice. XML forbids that, but pugixml does not check.
std::optional<std::string_view> repeated_attribute(pugi::xml_node xml) {
  std::vector<std::string_view> names;
  for (pugi::xml_attribute const attribute : xml.attributes()) names.emplace_back(attribute.name());
  std::ranges::sort(names);
  auto const repeat = std::ranges::adjacent_find(names);
  return repeat == names.end() ? std::nullopt : std::optional(*repeat);
}

}  // namespace

Location Node::where() const { return document_->locate(xml_.offset_debug()); }

std::optional<std::string_view> Node::find(char const* attribute) const {
  pugi::xml_attribute const found = xml_.attribute(attribute);
  if (!found) return std::nullopt;
  return trim(found.value());
}

std::string_view Node::get(char const* attribute) const {
  std::optional const value = find(attribute);
  if (!value) refuse(fmt::format("the attribute '{}' is missing", attribute), "add it");
  return *value;
}

std::string Node::text() const {
  std::string text;
  for (pugi::xml_node const piece : xml_.children()) text += piece.value();
  return text;
}

std::vector<Node> Node::children() const {
  std::vector<Node> nodes;
  for (pugi::xml_node const xml : xml_.children()) {
    if (xml.type() == pugi::node_element) nodes.emplace_back(*document_, xml);
  }
  return nodes;
}

std::optional<Node> Node::child(Words const& tags) const {
  std::optional<Node> found;
  for (Node const& node : children()) {
    if (!contains(tags, node.tag())) continue;
    if (found) {
      node.refuse(
          fmt::format("there is already a <{}> on line {}", found->tag(), found->where().line),
          "keep one of them");
    }
    found = node;
  }
  return found;
}

Node Node::required_child(Words const& tags) const {
  std::optional const found = child(tags);
  if (!found) refuse(fmt::format("it has no <{}>", fmt::join(tags, "> or <")), "add one");
  return *found;
}

void Node::allow_attributes(Words const& names) const {
  for (pugi::xml_attribute const attribute : xml_.attributes()) {
    if (contains(names, attribute.name())) continue;
    std::string const cause = fmt::format("unknown attribute '{}'", attribute.name());
    std::string const remedy = suggest_one_of(attribute.name(), names);
    if (is_misspelling(attribute.name(), names, xml_)) refuse(cause, remedy);
    warn(cause + ", which is ignored as in Geant4", remedy);
  }
}

void Node::allow_children(Words const& tags) const {
  for (Node const& node : children()) {
    if (contains(tags, node.tag())) continue;
    node.refuse(fmt::format("<{}> cannot hold this element", tag()),
                suggest_one_of(node.tag(), tags));
  }
}

void Node::refuse(std::string_view cause, std::string_view remedy) const {
  throw InputError(where(), fmt::format("{}: {}", describe(xml_), cause), remedy);
}

void Node::warn(std::string_view cause, std::string_view remedy) const {
  constexpr std::size_t most_warnings = 20;
  if (document_->warnings.size() == most_warnings) return;
  document_->warnings.emplace_back(
      InputError(where(), fmt::format("{}: {}", describe(xml_), cause), remedy).what());
}

Document::Document(std::filesystem::path const& path) : file_(path.string()) {
  std::string const text = read_file(path);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') line_starts_.push_back(static_cast<std::ptrdiff_t>(i + 1));
  }

  // With no conversion between encodings, pugixml's offsets are those of the file.
  pugi::xml_parse_result const result =
      xml_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    throw InputError(locate(result.offset), fmt::format("broken XML: {}", result.description()),
                     "check the tags and quotes on this line and before it");
  }
  if (pugi::xml_node const xml = xml_.find_node(repeated_attribute)) {
    Node(*this, xml)
        .refuse(
            fmt::format("broken XML: the attribute '{}' is given twice", *repeated_attribute(xml)),
            "keep one of them");
  }
  if (root().tag() != "gdml") root().refuse("the root element is not <gdml>", "give a GDML file");
  if (std::vector const tops = Node(*this, xml_).children(); tops.size() > 1) {
    tops[1].refuse("broken XML: it follows </gdml>", "move it inside, or remove it");
  }
}

Location Document::locate(std::ptrdiff_t offset) const {
  auto const next_line = std::ranges::upper_bound(line_starts_, offset);
  return {file_, static_cast<int>(next_line - line_starts_.begin())};
}

}  // namespace fluence::transport::gdml
