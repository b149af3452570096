#include "transport/gdml/solids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace fluence::transport::gdml {
namespace {

SolidReaders all_readers() {
  SolidReaders readers = simple_readers();
  for (auto const family : {faceted_readers, curved_readers, boolean_readers}) {
    readers.merge(family());
  }
  return readers;
}

SolidReader const& reader_of(Node const& node, std::string_view tag) {
  static SolidReaders const readers = all_readers();
  auto const entry = readers.find(tag);
  if (entry != readers.end()) return entry->second;
  std::vector<std::string> tags;
  tags.reserve(readers.size());
  for (auto const& reader : readers) tags.emplace_back(reader.first);
  node.refuse("this is not a kind of solid",
              suggest(tag, tags, fmt::format("use one of {}", fmt::join(tags, ", "))));
}

/// Makes a shape, and refuses `node` if that is impossible.
template <class Make>
Shape shape_or_refusal(Node const& node, Make make) {
  try {
    return make();
  } catch (std::invalid_argument const& error) {
    node.refuse(error.what(), "correct its dimensions");
  }
}

}  // namespace

void Solids::read(Node const& section) {
  section.for_each_child([&](Node const& node) {
    if (node.tag() == "define") {
      defines_.read(node);
    } else if (node.tag() != "opticalsurface") {
      Shape shape = shape_or_refusal(node, [&] { return read_shape(node, node.tag()); });
      count_sides(node, "numsides");
      solids_.add(node, std::move(shape.solid));
      forms_.push_back(std::move(shape.form));
    }
  });
}

Shape Solids::resolve(Node const& reference) const {
  std::uint32_t const number = solids_.names.resolve(reference);
  return {solids_.values[number], forms_[number]};
}

Shape Solids::read_dimensions(Node const& node) {
  std::string_view const tag = node.tag().substr(0, node.tag().find('_'));
  Shape shape = shape_or_refusal(node, [&] {
    std::optional form = read_renamed_form(tag, {node, defines_, solids_});
    return form ? make_shape(std::move(*form)) : read_shape(node, tag);
  });
  count_sides(node, "numSide");
  return shape;
}

void Solids::count_sides(Node const& node, char const* attribute) {
  if (!node.tag().starts_with("polyhedra") && node.tag() != "genericPolyhedra") return;
  sides_ += defines_.integer(node, attribute);
  if (sides_ <= most_sides_) return;
  node.refuse(fmt::format("with it, polyhedra have over {:.0f} sides in all", most_sides_),
              "use polycones for those that are nearly round");
}

Shape Solids::read_shape(Node const& node, std::string_view tag) const {
  SolidReader const& reader = reader_of(node, tag);
  Words attributes = reader.attributes;
  attributes.insert(attributes.end(), {"name", "lunit", "aunit"});
  node.allow_attributes(attributes);

  Parameters const parameters{node, defines_, solids_};
  Solid solid = reader.read(parameters);
  std::optional form = read_form(tag, parameters);
  if (tag == "reflectedSolid") {
    auto const& original = forms_[solids_.names.resolve(node, "solid")];
    if (original) form = read_mirrored_form(*original, parameters);
  }
  return {std::move(solid), form ? std::make_shared<Form const>(std::move(*form)) : nullptr};
}

}  // namespace fluence::transport::gdml
