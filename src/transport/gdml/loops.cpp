#include "transport/gdml/loops.hpp"

#include <fmt/format.h>

#include <cstring>

namespace fluence::transport::gdml {
namespace {

constexpr int deepest_loops = 32;
constexpr double most_looped_elements = 5e6;

/// Long attributes take time and memory too, so this many characters count as an element.
constexpr double characters_per_element = 200;

/// The elements in one pass, with the loop itself and without the contents of inner loops.
double elements_in_pass(pugi::xml_node loop) {
  double elements = 0;
  std::size_t characters = 0;
  for (std::vector waiting{loop}; !waiting.empty(); ++elements) {
    pugi::xml_node const xml = waiting.back();
    waiting.pop_back();
    characters += std::strlen(xml.value());
    for (pugi::xml_attribute const attribute : xml.attributes()) {
      characters += std::strlen(attribute.name()) + std::strlen(attribute.value());
    }
    if (xml == loop || !is_loop(xml)) waiting.insert(waiting.end(), xml.begin(), xml.end());
  }
  return std::max(elements, static_cast<double>(characters) / characters_per_element);
}

}  // namespace

void Loops::run(Node const& loop, Node::Visit const& visit) {
  loop.allow_attributes({"for", "from", "to", "step"});
  std::uint32_t const variable = defines_.variable(loop, "for");
  double const from = defines_.integer(loop, loop.find("from") ? "from" : "for");
  double const to = defines_.integer(loop, "to");
  double const step = loop.find("step") ? defines_.integer(loop, "step") : 1;
  if (step == 0 || (to - from) * step < 0) {
    loop.refuse(fmt::format("steps of {} from {} never pass {}", step, from, to),
                "give a step that leads from 'from' to 'to'");
  }
  if (to < from) loop.warn("it counts down, which Geant4 skips", "count up, for Geant4 to agree");

  double const passes = std::floor((to - from) / step) + 1;
  Pass pass{loop.get("for"), from, loop.pass(), 1, passes};
  if (pass.outer) {
    pass.depth += pass.outer->depth;
    pass.passes_of_nest *= pass.outer->passes_of_nest;
  }
  if (pass.depth > deepest_loops) {
    loop.refuse(fmt::format("it lies within {} other loops", deepest_loops), "nest fewer");
  }
  admit(loop, passes, pass.passes_of_nest);
  for (int i = 0; i < passes; ++i) {
    pass.value = from + i * step;
    defines_.assign(variable, pass.value);
    loop.in(std::make_shared<Pass const>(pass)).for_each_child(visit);
  }
}

void Loops::admit(Node const& loop, double passes, double passes_of_nest) {
  double const each = elements_in_pass(loop.xml());
  elements_ += passes * each;
  double const elements = std::max(elements_, passes_of_nest * each);
  if (elements > most_looped_elements) {
    loop.refuse(fmt::format("with it, loops make {:.0f} elements, and the limit is {:.0f}",
                            elements, most_looped_elements),
                "check its range, or repeat with a <replicavol> or with volumes within volumes");
  }
}

std::string_view Loops::subscripted(Node const& node, std::string_view text) {
  return *texts_.insert(defines_.subscripted(node, text)).first;
}

}  // namespace fluence::transport::gdml
