#include "transport/gdml/solids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "transport/gdml/solid_reader.hpp"

namespace fluence::transport::gdml {
namespace {

SolidReaders all_readers() {
  SolidReaders readers = simple_readers();
  for (auto const family : {faceted_readers, curved_readers, boolean_readers}) {
    readers.merge(family());
  }
  return readers;
}

Solid read_solid(Parameters const& parameters) {
  static SolidReaders const shapes = all_readers();
  Node const& node = parameters.node;
  auto const entry = shapes.find(node.tag());
  if (entry == shapes.end()) {
    std::vector<std::string> tags;
    tags.reserve(shapes.size());
    for (auto const& shape : shapes) tags.emplace_back(shape.first);
    node.refuse("this is not a kind of solid",
                suggest(node.tag(), tags, fmt::format("use one of {}", fmt::join(tags, ", "))));
  }
  Words attributes = entry->second.attributes;
  attributes.insert(attributes.end(), {"name", "lunit", "aunit"});
  node.allow_attributes(attributes);
  try {
    return entry->second.read(parameters);
  } catch (std::invalid_argument const& error) {
    node.refuse(error.what(), "correct its dimensions");
  }
}

}  // namespace

void Solids::read(Node const& section) {
  for (Node const& node : section.children()) {
    if (node.tag() == "define") {
      defines_.read(node);
    } else if (node.tag() != "opticalsurface") {
      solids_.add(node, read_solid({node, defines_, solids_}));
    }
  }
}

}  // namespace fluence::transport::gdml
