#include "transport/gdml/loops.hpp"

#include <fmt/format.h>

namespace fluence::transport::gdml {
namespace {

constexpr int deepest_loops = 32;

/// Loops are counted in advance only once they have made this fraction of the limit.
constexpr double small_share = 0.02;

/// Long attributes take time and memory too, so this many characters count as an element.
constexpr double characters_per_element = 200;

/// The elements in one pass, with the loop itself and without the contents of inner loops.
double elements_in_pass(XmlElement const& loop) {
  double elements = 0;
  std::size_t characters = 0;
  for (std::vector waiting{&loop}; !waiting.empty(); ++elements) {
    XmlElement const& xml = *waiting.back();
    waiting.pop_back();
    characters += xml.text.size();
    for (auto const& [name, value] : xml.attributes) characters += name.size() + value.size();
    if (&xml != &loop && is_loop(xml)) continue;
    for (XmlElement const* child = xml.first_child; child != nullptr; child = child->next_sibling) {
      waiting.push_back(child);
    }
  }
  return std::max(elements, static_cast<double>(characters) / characters_per_element);
}

bool holds_loop(XmlElement const& xml) {
  for (XmlElement const* child = xml.first_child; child != nullptr; child = child->next_sibling) {
    if (is_loop(*child) || holds_loop(*child)) return true;
  }
  return false;
}

}  // namespace

void Loops::run(Node const& loop, Node::Visit const& visit) {
  loop.allow_attributes({"for", "from", "to", "step"});
  std::uint32_t const variable = defines_.variable(loop, "for");
  Range const range = range_of(loop);
  if (range.step < 0 && range.passes > 1) {
    loop.warn("it counts down, which Geant4 skips", "count up, for Geant4 to agree");
  }
  elements_ += range.passes * elements_in_pass(loop.xml());
  admit(loop, elements_);
  if (elements_ > small_share * most_elements_ && counted_.insert(&loop.document()).second) {
    double elements = 0;
    count_within(loop.document().root(), elements);
  }
  for (int i = 0; i < range.passes; ++i) {
    Node const body = loop.in(range.pass(i));
    defines_.assign(variable, body.pass()->value);
    body.for_each_child(visit);
  }
}

std::shared_ptr<Pass const> Loops::Range::pass(int index) const {
  Pass pass = first;
  pass.value += index * step;
  return std::make_shared<Pass const>(std::move(pass));
}

Loops::Range Loops::range_of(Node const& loop) const {
  auto const is_given = [&](char const* name) { return !loop.find(name).value_or("").empty(); };
  double const from = defines_.integer(loop, is_given("from") ? "from" : "for");
  double const to = defines_.integer(loop, "to");
  double const step = is_given("step") ? defines_.integer(loop, "step") : 1;
  if (step == 0 || (to - from) * step < 0) {
    loop.refuse(fmt::format("steps of {} from {} never pass {}", step, from, to),
                "give a step that leads from 'from' to 'to'");
  }
  int const depth = loop.pass() ? loop.pass()->depth + 1 : 1;
  if (depth > deepest_loops) {
    loop.refuse(fmt::format("it lies within {} other loops", deepest_loops), "nest fewer");
  }
  return {{loop.get("for"), from, loop.pass(), depth}, step, std::floor((to - from) / step) + 1};
}

void Loops::admit(Node const& loop, double elements) const {
  if (elements <= most_elements_) return;
  throw LimitError(
      loop.fault(fmt::format("with it, loops make {:.0f} elements, and the limit is {:.0f}",
                             elements, most_elements_),
                 "check its range, or repeat with a <replicavol> or with volumes within volumes"));
}

bool Loops::count_within(Node const& parent, double& elements) const {
  for (XmlElement const* next = parent.xml().first_child; next; next = next->next_sibling) {
    XmlElement const& xml = *next;
    Node const child(parent.document(), xml, parent.pass());
    if (!is_loop(xml)) {
      if (!count_within(child, elements)) return false;
      continue;
    }
    Range range;
    try {
      range = range_of(child);
    } catch (InputError const&) {
      return false;  // it may use a name that is yet to be defined
    }
    elements += range.passes * elements_in_pass(xml);
    admit(child, elements);
    if (!holds_loop(xml)) continue;
    for (int i = 0; i < range.passes; ++i) {
      if (!count_within(child.in(range.pass(i)), elements)) return false;
    }
  }
  return true;
}

std::string_view Loops::subscripted(Node const& node, std::string_view text) {
  return *texts_.insert(defines_.subscripted(node, text)).first;
}

}  // namespace fluence::transport::gdml
