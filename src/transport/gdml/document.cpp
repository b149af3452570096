#include "transport/gdml/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "transport/gdml/loops.hpp"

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
  if (word == "unit" || word == "lunit" || word == "aunit") return false;
  std::vector<std::string> absent(words.begin(), words.end());
  std::erase_if(absent, [&](std::string const& name) { return xml.attribute(name.c_str()); });
  return !suggest(word, absent, "").empty();
}

/// "box 'crystal'", or for an element with no name, "physvol in volume 'world'".
std::string describe(pugi::xml_node xml) {
  std::string self = xml.name();
  if (is_loop(xml)) self += fmt::format(" for '{}'", xml.attribute("for").value());
  pugi::xml_node named = xml;
  while (named && !named.attribute("name")) named = named.parent();
  if (!named) return self;
  std::string const owner = fmt::format("{} '{}'", named.name(), named.attribute("name").value());
  return named == xml ? owner : fmt::format("{} in {}", self, owner);
}

InputError fault_in(Node const& node, std::string_view cause, std::string_view remedy) {
  std::string passes;
  for (Pass const* pass = node.pass().get(); pass != nullptr; pass = pass->outer.get()) {
    passes.insert(0, fmt::format(", {} = {}", pass->variable, pass->value));
  }
  return {node.where(), fmt::format("{}{}: {}", describe(node.xml()), passes, cause), remedy};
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

Location Node::where() const { return document_->source().locate(xml_.offset_debug()); }

std::optional<std::string_view> Node::find(char const* attribute) const {
  pugi::xml_attribute const found = xml_.attribute(attribute);
  if (!found) return std::nullopt;
  std::string_view const text = trim(found.value());
  if (!pass_ || text.find('[') == text.npos) return text;
  return document_->loops().subscripted(*this, text);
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
  for_each_child([&](Node const& node) { nodes.push_back(node); });
  return nodes;
}

void Node::for_each_child(Visit const& visit) const {
  for (pugi::xml_node const xml : xml_.children()) {
    if (is_loop(xml)) {
      document_->loops().run({*document_, xml, pass_}, visit);
    } else if (xml.type() == pugi::node_element) {
      visit({*document_, xml, pass_});
    }
  }
}

std::vector<Node> Node::written_children() const {
  std::vector<Node> nodes;
  for (pugi::xml_node xml = xml_.first_child(); xml;) {
    if (is_loop(xml) && xml.first_child()) {
      xml = xml.first_child();
      continue;
    }
    if (xml.type() == pugi::node_element && !is_loop(xml))
      nodes.emplace_back(*document_, xml, pass_);
    while (!xml.next_sibling() && xml.parent() != xml_) xml = xml.parent();
    xml = xml.next_sibling();
  }
  return nodes;
}

std::optional<Node> Node::child(Words const& tags) const {
  std::optional<Node> found;
  for (Node const& node : written_children()) {
    if (!contains(tags, node.tag())) continue;
    if (node.xml_.parent() != xml_) node.refuse("a loop cannot repeat this", "move it out");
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
  for (Node const& node : written_children()) {
    if (contains(tags, node.tag())) continue;
    node.refuse(fmt::format("<{}> cannot hold this element", tag()),
                suggest_one_of(node.tag(), tags));
  }
}

void Node::expect_children(Words const& tags) const {
  for (Node const& node : written_children()) {
    if (contains(tags, node.tag())) continue;
    std::string const cause = fmt::format("<{}> cannot hold this element", tag());
    std::vector<std::string> known(tags.begin(), tags.end());
    known.emplace_back("loop");
    std::string const guess = suggest(node.tag(), known, "");
    if (!guess.empty()) node.refuse(cause, guess);
    node.warn(cause + ", which is ignored as in Geant4", suggest_one_of(node.tag(), tags));
  }
}

void Node::refuse(std::string_view cause, std::string_view remedy) const {
  throw fault_in(*this, cause, remedy);
}

void Node::warn(std::string_view cause, std::string_view remedy) const {
  Warnings& warnings = document_->warnings();
  if (warnings.wants(xml_)) warnings.add(xml_, fault_in(*this, cause, remedy).what());
}

void Warnings::add(pugi::xml_node xml, std::string text) {
  about_.insert(xml);
  if (list_.size() == most) text += " (later warnings are left out)";
  list_.push_back(std::move(text));
}

Document::Document(std::filesystem::path const& path, Loops& loops, Warnings& warnings)
    : source_(path), loops_(loops), warnings_(warnings) {
  // With no conversion between encodings, pugixml's offsets are those of the text.
  std::string& text = source_.text();
  pugi::xml_parse_result const result =
      xml_.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    throw InputError(source_.locate(result.offset),
                     fmt::format("broken XML: {}", result.description()),
                     "check the tags and quotes on this line and before it");
  }
  if (pugi::xml_node const xml = xml_.find_node(repeated_attribute)) {
    Node(*this, xml)
        .refuse(
            fmt::format("broken XML: the attribute '{}' is given twice", *repeated_attribute(xml)),
            "keep one of them");
  }
  // An extended schema renames the root, as to <gdml_simple_extension>.
  if (!root().tag().starts_with("gdml"))
    root().refuse("the root element is not <gdml>", "give a GDML file");
  if (std::vector const tops = Node(*this, xml_).written_children(); tops.size() > 1) {
    tops[1].refuse("broken XML: it follows </gdml>", "move it inside, or remove it");
  }
}

}  // namespace fluence::transport::gdml
