#include "transport/gdml/surfaces.hpp"

#include <fmt/format.h>

#include <array>

#include "core/text.hpp"
#include "transport/gdml/physvols.hpp"
#include "transport/gdml/properties.hpp"

namespace fluence::transport::gdml {
namespace {

/// A border between two replicas is stored for each pair of their copies.
constexpr std::size_t most_border_pairs = 5'000'000;

/// Geant4's enumerators, in the order of their numbers.
constexpr char const* surface_models = "glisur unified LUT DAVIS dichroic";
constexpr char const* surface_finishes =
    "polished polishedfrontpainted polishedbackpainted ground groundfrontpainted groundbackpainted "
    "polishedlumirrorair polishedlumirrorglue polishedair polishedteflonair polishedtioair "
    "polishedtyvekair polishedvm2000air polishedvm2000glue etchedlumirrorair etchedlumirrorglue "
    "etchedair etchedteflonair etchedtioair etchedtyvekair etchedvm2000air etchedvm2000glue "
    "groundlumirrorair groundlumirrorglue groundair groundteflonair groundtioair groundtyvekair "
    "groundvm2000air groundvm2000glue Rough_LUT RoughTeflon_LUT RoughESR_LUT RoughESRGrease_LUT "
    "Polished_LUT PolishedTeflon_LUT PolishedESR_LUT PolishedESRGrease_LUT Detector_LUT";
constexpr char const* surface_types =
    "dielectric_metal dielectric_dielectric dielectric_LUT dielectric_LUTDAVIS "
    "dielectric_dichroic firsov x_ray coated";

/// Sets `value` to the enumerator that an attribute gives by name or number, if it is there.
void read_enumerator(Node const& node, char const* attribute, char const* list,
                     std::string& value) {
  std::optional const text = node.find(attribute);
  if (!text) return;
  Words const names = split(list, " ");
  for (std::size_t number = 0; number < names.size(); ++number) {
    if (!same_word(*text, names[number]) && *text != std::to_string(number)) continue;
    value = names[number];
    return;
  }
  node.refuse(fmt::format("{}=\"{}\" is not one of Geant4's", attribute, *text),
              suggest(*text, {names.begin(), names.end()},
                      fmt::format("use one such as '{}' or '{}'", names[0], names[1])));
}

}  // namespace

Words const& Surfaces::tags() {
  static Words const tags{"opticalsurface", "skinsurface", "bordersurface"};
  return tags;
}

void Surfaces::read(Node const& node) {
  if (node.tag() == "opticalsurface") {
    surfaces_.define(node, [&] { return read_surface(node); });
  } else {
    (node.tag() == "skinsurface" ? skins_ : borders_).push_back(node);
  }
}

OpticalSurface Surfaces::read_surface(Node const& node) const {
  node.allow_attributes({"name", "model", "finish", "type", "value"});
  node.expect_children({"property"});
  OpticalSurface surface{std::string(plain_name(node.get("name"))), node.where()};
  read_enumerator(node, "model", surface_models, surface.model);
  read_enumerator(node, "finish", surface_finishes, surface.finish);
  read_enumerator(node, "type", surface_types, surface.type);
  bool const has_value = node.find("value").has_value();
  if (!has_value && (surface.finish == "ground" || surface.finish.ends_with("backpainted"))) {
    node.warn("it has no 'value', so that is 1, as in the schema",
              "give its polish, or its sigma_alpha in radians");
  }
  double const value = has_value ? defines_.number(node, "value") : 1;
  surface.polish = surface.model == "glisur" ? value : 0;
  surface.sigma_alpha = surface.model == "glisur" ? 0 : value;
  surface.properties = read_property_table(node, defines_);
  return surface;
}

void Surfaces::assign(Assembled& assembled, std::vector<Part> const& unused) {
  for (Node const& skin : skins_) assign_skin(skin, assembled);
  if (!borders_.empty()) assign_borders(assembled, unused);
}

void Surfaces::assign_skin(Node const& skin, Assembled& assembled) {
  skin.allow_attributes({"name", "surfaceproperty"});
  skin.expect_children({"volumeref"});
  Node const reference = skin.required_child({"volumeref"});
  std::uint32_t const number = assembled.names.resolve(reference);
  if (assembled.names.definition(number).tag() == "assembly") {
    reference.refuse("this is an assembly", "name a volume");
  }
  for (std::uint32_t const index : assembled.indices[number]) {
    if (assembled.detector.volumes[index].skin) {
      skin.warn("its volume has a skin already, and keeps that, as in Geant4", "remove one");
    } else {
      assembled.detector.volumes[index].skin = use_surface(skin, assembled.detector);
    }
  }
}

void Surfaces::assign_borders(Assembled& assembled, std::vector<Part> const& unused) {
  Physvols const physvols(assembled, unused);
  Detector& detector = assembled.detector;
  std::set<std::array<std::uint32_t, 4>> taken;
  std::size_t pairs = 0;
  for (Node const& border : borders_) {
    border.allow_attributes({"name", "surfaceproperty"});
    std::vector<Node> const sides = border.children({"physvolref"});
    if (sides.size() < 2) {
      border.refuse("it needs two <physvolref>s", "name where light comes from, and where it goes");
    }
    if (sides.size() > 2) sides[2].warn("it is ignored, as in Geant4", "give two <physvolref>s");
    std::vector const sources = physvols.resolve(sides[0]);
    std::vector const targets = physvols.resolve(sides[1]);
    pairs += sources.size() * targets.size();
    if (pairs > most_border_pairs) {
      border.refuse(fmt::format("with it, borders join over {} pairs of copies", most_border_pairs),
                    "use a <skinsurface>");
    }
    for (BorderSurface::Placement const from : sources) {
      for (BorderSurface::Placement const to : targets) {
        if (taken.insert({from.mother, from.daughter, to.mother, to.daughter}).second) {
          detector.borders.push_back({from, to, use_surface(border, detector)});
        } else {
          border.warn("that border has a surface already, and keeps it, as in Geant4",
                      "remove one");
        }
      }
    }
  }
}

std::uint32_t Surfaces::use_surface(Node const& user, Detector& detector) {
  std::uint32_t const number = surfaces_.names().resolve(user, "surfaceproperty");
  auto const [entry, is_new] = indices_.emplace(number, detector.surfaces.size());
  if (is_new) detector.surfaces.push_back(surfaces_.at(number));
  return entry->second;
}

}  // namespace fluence::transport::gdml
