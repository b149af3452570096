#include "transport/gdml/unsupported.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace fluence::transport::gdml {
namespace {

/// What to do instead, by the tag of each unsupported element.
std::unordered_map<std::string_view, std::string_view> make_remedies() {
  std::unordered_map<std::string_view, std::string_view> remedies{
      {"assembly", "place its parts in their mother volume"},
      {"replicavol", "place each copy with a <physvol>"},
      {"divisionvol", "place each copy with a <physvol>"},
      {"paramvol", "place each copy with a <physvol>"},
      {"loop", "write out each pass"},
      {"file", "copy the module into this file"},
      {"extension", "remove it if the geometry does not depend on it"}};
  return remedies;
}

/// Refuses "&name;" in some text of `xml`. pugixml expands only XML's five built-in entities.
void refuse_entities(Document const& document, pugi::xml_node xml, std::string_view text) {
  for (auto start = text.find('&'); start != text.npos; start = text.find('&', start + 1)) {
    std::size_t const end = text.find_first_of("&; \t\n", start + 1);
    if (end == text.npos || text[end] != ';') continue;
    Location where = document.locate(xml.offset_debug());
    where.line += static_cast<int>(std::ranges::count(text.substr(0, start), '\n'));
    throw InputError(
        where, fmt::format("the entity '{}' is not supported", text.substr(start, end + 1 - start)),
        "expand it, for example with xmllint --noent");
  }
}

}  // namespace

void refuse_unsupported(Node const& root) {
  static auto const remedies = make_remedies();
  Document const& document = root.document();
  pugi::xml_node const found = root.xml().find_node([&](pugi::xml_node xml) {
    refuse_entities(document, xml, xml.value());
    for (pugi::xml_attribute const attribute : xml.attributes()) {
      if (std::string_view(attribute.name()) == "auxvalue") continue;  // may be free text
      refuse_entities(document, xml, attribute.value());
    }
    return remedies.contains(xml.name());
  });
  if (!found) return;
  Node const node(document, found);
  node.refuse(fmt::format("<{}> is not supported", node.tag()), remedies.at(node.tag()));
}

}  // namespace fluence::transport::gdml
