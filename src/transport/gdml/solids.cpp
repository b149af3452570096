#include "transport/gdml/solids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace fluence::transport::gdml {
namespace {

SolidReaders const& all_readers() {
  static SolidReaders const readers = [] {
    SolidReaders all = simple_readers();
    for (auto const family : {faceted_readers, curved_readers, boolean_readers})
      all.merge(family());
    return all;
  }();
  return readers;
}

SolidReader const& reader_of(Node const& node, std::string_view tag) {
  auto const entry = all_readers().find(tag);
  if (entry != all_readers().end()) return entry->second;
  Words const& tags = Solids::tags();
  node.refuse("this is not a kind of solid",
              suggest(tag, {tags.begin(), tags.end()},
                      fmt::format("use one of {}", fmt::join(tags, ", "))));
}

/// What to do about impossible dimensions, which may be so because some were left out.
std::string remedy_for_dimensions(Node const& node) {
  Words absent;
  if (auto const entry = all_readers().find(node.tag()); entry != all_readers().end()) {
    for (std::string_view const name : entry->second.attributes) {
      if (node.find(std::string(name).c_str()).value_or("").empty()) absent.push_back(name);
    }
  }
  if (absent.empty()) return "correct its dimensions";
  return fmt::format("correct its dimensions, which leave out {}", fmt::join(absent, ", "));
}

/// Makes a shape, and refuses `node` if that is impossible.
template <class Make>
Shape shape_or_refusal(Node const& node, Make make) {
  try {
    return make();
  } catch (std::invalid_argument const& error) {
    node.refuse(error.what(), remedy_for_dimensions(node));
  }
}

}  // namespace

Words const& Solids::tags() {
  static Words const tags = [] {
    Words all;
    for (auto const& reader : all_readers()) all.push_back(reader.first);
    return all;
  }();
  return tags;
}

void Solids::read(Node const& node) {
  shapes_.define(node, [&] {
    Shape shape = shape_or_refusal(node, [&] { return read_shape(node, node.tag()); });
    count_sides(node, "numsides");
    return shape;
  });
}

Shape Solids::read_dimensions(Node const& node) {
  std::string_view const tag = node.tag().substr(0, node.tag().find('_'));
  Shape shape = shape_or_refusal(node, [&] {
    std::optional form = read_renamed_form(tag, {node, defines_, shapes_});
    return form ? make_shape(std::move(*form)) : read_shape(node, tag);
  });
  count_sides(node, "numSide");
  return shape;
}

void Solids::count_sides(Node const& node, char const* attribute) {
  if (!node.tag().starts_with("polyhedra") && node.tag() != "genericPolyhedra") return;
  sides_ += defines_.integer(node, attribute);
  if (sides_ <= most_sides_) return;
  throw LimitError(
      node.fault(fmt::format("with it, polyhedra have over {:.0f} sides in all", most_sides_),
                 "use polycones for those that are nearly round"));
}

Shape Solids::read_shape(Node const& node, std::string_view tag) const {
  SolidReader const& reader = reader_of(node, tag);
  Words attributes = reader.attributes;
  attributes.insert(attributes.end(), {"name", "lunit", "aunit"});
  node.allow_attributes(attributes);

  Parameters const parameters{node, defines_, shapes_};
  Solid solid = reader.read(parameters);
  std::optional form = read_form(tag, parameters);
  if (tag == "reflectedSolid") {
    auto const& original = shapes_.resolve(node, "solid").form;
    if (original) form = read_mirrored_form(*original, parameters);
  }
  return {std::move(solid), form ? std::make_shared<Form const>(std::move(*form)) : nullptr};
}

}  // namespace fluence::transport::gdml
