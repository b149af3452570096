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

/// As in ROOT, the case of a name does not matter, but an exact match comes first.
XmlAttribute const* find_attribute(XmlElement const& xml, std::string_view name) {
  for (XmlAttribute const& attribute : xml.attributes) {
    if (attribute.name == name) return &attribute;
  }
  for (XmlAttribute const& attribute : xml.attributes) {
    if (same_word(attribute.name, name)) return &attribute;
  }
  return nullptr;
}

/// Whether an attribute is close to one that the element lacks. The attributes of other elements
/// are not misspellings: files in use have them, and were checked with Geant4 as they are.
bool is_misspelling(XmlAttribute const& attribute, Words const& words, XmlElement const& xml) {
  if (contains({"unit", "lunit", "aunit"}, attribute.name)) return false;
  if (attribute.value == "mm" || attribute.value == "rad") return false;  // which are the defaults
  std::vector<std::string> absent(words.begin(), words.end());
  std::erase_if(absent, [&](std::string const& name) { return find_attribute(xml, name); });
  return !suggest(attribute.name, absent, "").empty();
}

/// "box 'crystal'", or for an element with no name, "physvol in volume 'world'".
std::string describe(XmlElement const& xml) {
  std::string self(xml.tag);
  if (XmlAttribute const* const variable = find_attribute(xml, "for")) {
    self += fmt::format(" for '{}'", variable->value);
  }
  for (XmlElement const* named = &xml; named != nullptr; named = named->parent) {
    XmlAttribute const* const name = find_attribute(*named, "name");
    if (name == nullptr) continue;
    std::string const owner = fmt::format("{} '{}'", named->tag, name->value);
    return named == &xml ? owner : fmt::format("{} in {}", self, owner);
  }
  return self;
}

/// A tag in the case that the schema gives it.
std::string schema_spelling(std::string_view tag) {
  static Words const with_capitals = split(
      "AL ALref D Dref MEE MEEref NIL P Pref RL RLref T Tref cutTube genericPolycone "
      "genericPolyhedra multiUnion multiUnionNode reflectedSolid scaledSolid twoDimVertex",
      " ");
  for (std::string_view const known : with_capitals) {
    if (same_word(tag, known)) return std::string(known);
  }
  return lower_case(tag);
}

}  // namespace

std::optional<std::string_view> Node::find(char const* attribute) const {
  XmlAttribute const* const found = find_attribute(*xml_, attribute);
  if (found == nullptr) return std::nullopt;
  if (found->name != attribute) {
    warn(fmt::format("'{}' is read as '{}', where Geant4 ignores it", found->name, attribute),
         "respell it for Geant4 to agree");
  }
  std::string_view const text = trim(found->value);
  if (!pass_ || text.find('[') == text.npos) return text;
  return document_->loops().subscripted(*this, text);
}

std::string_view Node::get(char const* attribute) const {
  std::optional const value = find(attribute);
  if (!value) refuse(fmt::format("the attribute '{}' is missing", attribute), "add it");
  return *value;
}

std::vector<Node> Node::children() const {
  std::vector<Node> nodes;
  for_each_child([&](Node const& node) { nodes.push_back(node); });
  return nodes;
}

std::vector<Node> Node::children(Words const& tags) const {
  expect_children(tags);
  std::vector<Node> nodes = children();
  std::erase_if(nodes, [&](Node const& node) { return !contains(tags, node.tag()); });
  return nodes;
}

void Node::for_each_child(Visit const& visit) const {
  for (XmlElement const* xml = xml_->first_child; xml != nullptr; xml = xml->next_sibling) {
    if (is_loop(*xml)) {
      document_->loops().run({*document_, *xml, pass_}, visit);
    } else {
      visit({*document_, *xml, pass_});
    }
  }
}

std::vector<Node> Node::written_children() const {
  std::vector<Node> nodes;
  for (XmlElement const* xml = xml_->first_child; xml != nullptr; xml = xml->next_sibling) {
    Node node(*document_, *xml, pass_);
    if (is_loop(*xml)) {
      std::ranges::move(node.written_children(), std::back_inserter(nodes));
    } else {
      nodes.push_back(std::move(node));
    }
  }
  return nodes;
}

std::optional<Node> Node::child(Words const& tags) const {
  std::optional<Node> found;
  for (Node const& node : written_children()) {
    if (!contains(tags, node.tag())) continue;
    if (node.xml_->parent != xml_) node.refuse("a loop cannot repeat this", "move it out");
    if (found) {
      node.warn(fmt::format("it replaces the <{}> on line {}, as in Geant4", found->tag(),
                            found->where().line),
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
  for (XmlAttribute const& attribute : xml_->attributes) {
    auto const reads_it = [&](std::string_view name) {
      return same_word(name, attribute.name) && find_attribute(*xml_, name) == &attribute;
    };
    if (contains(names, attribute.name) || std::ranges::any_of(names, reads_it)) continue;
    std::string const cause = fmt::format("unknown attribute '{}'", attribute.name);
    std::string const remedy = suggest_one_of(attribute.name, names);
    if (is_misspelling(attribute, names, *xml_)) refuse(cause, remedy);
    warn(cause + ", which is ignored as in Geant4", remedy);
  }
}

void Node::expect_children(Words const& tags) const {
  for (Node const& node : written_children()) {
    if (!contains(tags, node.tag())) ignore_child(node, tags);
  }
}

void Node::ignore_child(Node const& child, Words const& tags) const {
  std::string const cause = fmt::format("<{}> cannot hold this element", tag());
  std::vector<std::string> known(tags.begin(), tags.end());
  known.emplace_back("loop");
  std::string const guess = suggest(child.tag(), known, "");
  if (!guess.empty()) child.refuse(cause, guess);
  child.warn(cause + ", so it is ignored", suggest_one_of(child.tag(), tags));
}

std::exception_ptr Node::fault_in(std::function<void()> const& read) const {
  try {
    read();
    return nullptr;
  } catch (LimitError const&) {
    throw;
  } catch (InputError const& error) {
    document_->warnings().add_faulty_definition(where(), error);
    return std::current_exception();
  }
}

InputError Node::fault(std::string_view cause, std::string_view remedy) const {
  std::string passes;
  for (Pass const* pass = pass_.get(); pass != nullptr; pass = pass->outer.get()) {
    passes.insert(0, fmt::format(", {} = {}", pass->variable, pass->value));
  }
  return {where(), fmt::format("{}{}: {}", describe(*xml_), passes, cause), remedy};
}

void Node::refuse(std::string_view cause, std::string_view remedy) const {
  throw fault(cause, remedy);
}

void Node::warn(std::string_view cause, std::string_view remedy) const {
  Warnings& warnings = document_->warnings();
  if (warnings.wants(*xml_, remedy)) warnings.add(*xml_, remedy, fault(cause, remedy).what());
}

Document::Document(std::filesystem::path const& path, Loops& loops, Warnings& warnings)
    : tree_(path), loops_(loops), warnings_(warnings) {
  if (std::optional<Location> const& where = tree_.trailing_text()) {
    warnings.add_always(InputError(*where, "what follows </gdml> is ignored, as in Geant4",
                                   "move it inside, or remove it")
                            .what());
  }
  for (XmlElement& xml : tree_.elements()) {
    std::string tag = schema_spelling(xml.tag);
    if (tag == xml.tag) continue;
    if (xml.parent != nullptr) {
      Node(*this, xml)
          .warn(fmt::format("it is read as <{}>, unlike in Geant4", tag),
                "respell it for Geant4 to agree");
    }
    xml.tag = respelt_tags_.emplace_back(std::move(tag));
  }
}

}  // namespace fluence::transport::gdml
