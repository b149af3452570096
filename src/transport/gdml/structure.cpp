#include "transport/gdml/structure.hpp"

#include <fmt/format.h>

#include "transport/gdml/motion.hpp"

namespace fluence::transport::gdml {
namespace {

/// The <parameters> of each copy in a <paramvol>.
std::vector<Node> parameters_of(Node const& paramvol) {
  constexpr std::string_view list = "parameterised_position_size";
  std::vector<Node> copies;
  for (Node const& outer : paramvol.children({"volumeref", list})) {
    if (outer.tag() != list) continue;
    // Geant4 wants a loop here to hold another list.
    for (Node const& inner : outer.children({"parameters", list})) {
      if (inner.tag() == list) {
        std::ranges::move(inner.children({"parameters"}), std::back_inserter(copies));
      } else {
        copies.push_back(inner);
      }
    }
  }
  if (copies.empty()) paramvol.refuse("it has no <parameters>", "add those of each copy");
  return copies;
}

}  // namespace

void Structure::read(Node const& node) {
  definitions_.define(
      node, [&] { return node.tag() == "volume" ? read_volume(node) : read_assembly(node); });
}

std::vector<Definition> Structure::finish(std::uint32_t world) {
  std::vector<Definition> used(definitions_.size());
  std::vector is_reached(used.size(), false);
  is_reached[world] = true;
  for (std::deque waiting{world}; !waiting.empty(); waiting.pop_front()) {
    Definition& definition = used[waiting.front()];
    definition = std::exchange(definitions_.at(waiting.front()), {});
    for (Part& part : definition.parts) {
      if (!part.number) part.number = names().resolve(part.reference);
      if (!is_reached[*part.number]) waiting.push_back(*part.number);
      is_reached[*part.number] = true;
    }
  }
  return used;
}

std::vector<Part> Structure::unused_parts() const {
  std::vector<Part> parts;
  for (std::uint32_t number = 0; number < definitions_.size(); ++number) {
    if (definitions_.is_faulty(number)) continue;
    std::ranges::copy(definitions_.at(number).parts, std::back_inserter(parts));
  }
  return parts;
}

Definition Structure::read_volume(Node const& node) {
  node.expect_children(
      {"solidref", "materialref", "physvol", "replicavol", "divisionvol", "paramvol", "auxiliary"});
  Definition volume;
  Shape const shape = solids_.resolve(node.required_child({"solidref"}));
  volume.shape = shape;
  if (std::optional const reference = node.child({"materialref"})) {
    volume.material = materials_.resolve(*reference);
  }
  node.for_each_child([&](Node const& child) {
    if (child.tag() == "physvol") volume.parts.push_back(read_physvol(child));
    if (child.tag() == "paramvol") read_paramvol(child, volume.parts);
    if (child.tag() == "replicavol" || child.tag() == "divisionvol") {
      volume.slicing = child.tag() == "replicavol" ? read_replica(child, defines_)
                                                   : read_division(child, defines_, shape);
      volume.parts.push_back(refer_to(child.required_child({"volumeref"})));
    }
    if (volume.slicing && volume.parts.size() > 1) {
      child.refuse("a replica or a division must be its mother's only daughter",
                   "give it a mother of its own");
    }
  });
  return volume;
}

Definition Structure::read_assembly(Node const& node) {
  node.expect_children({"physvol", "auxiliary"});
  Definition assembly;
  node.for_each_child([&](Node const& child) {
    if (child.tag() == "physvol") assembly.parts.push_back(read_physvol(child));
  });
  return assembly;
}

Part Structure::read_physvol(Node const& node) {
  node.allow_attributes({"name", "copynumber"});
  node.expect_children({"volumeref", "file", "position", "positionref", "rotation", "rotationref",
                        "scale", "scaleref", "auxiliary"});
  Node const reference = node.required_child({"volumeref", "file"});
  Part part =
      reference.tag() == "file" ? Part{reference, read_module_(reference)} : refer_to(reference);
  part.transform = volume_motion(node, defines_);
  if (std::optional const scale = node.child({"scale", "scaleref"})) {
    part.transform = part.transform.then(reflection(*scale, defines_.scale(*scale)));
  }
  if (node.find("copynumber")) part.copy_number = defines_.integer(node, "copynumber");
  return part;
}

void Structure::read_paramvol(Node const& node, std::vector<Part>& parts) {
  static Words const kinds{"box_dimensions",       "trd_dimensions",   "trap_dimensions",
                           "tube_dimensions",      "cone_dimensions",  "sphere_dimensions",
                           "orb_dimensions",       "torus_dimensions", "para_dimensions",
                           "ellipsoid_dimensions", "hype_dimensions",  "polycone_dimensions",
                           "polyhedra_dimensions"};
  Words allowed = kinds;
  allowed.insert(allowed.end(), {"position", "positionref", "rotation", "rotationref"});

  Part part = refer_to(node.required_child({"volumeref"}));
  for (Node const& copy : parameters_of(node)) {
    copy.expect_children(allowed);
    std::optional const dimensions = copy.child(kinds);
    part.transform = volume_motion(copy, defines_);
    part.shape = dimensions ? std::optional(solids_.read_dimensions(*dimensions)) : std::nullopt;
    parts.push_back(part);
    ++part.copy_number;
  }
  if (node.find("ncopies") && defines_.integer(node, "ncopies") != part.copy_number) {
    node.warn(fmt::format("it makes the {} copies that it lists, as in Geant4", part.copy_number),
              "correct ncopies");
  }
}

Part Structure::refer_to(Node const& reference) const {
  return {reference, names().find(reference, reference.get("ref"))};
}

}  // namespace fluence::transport::gdml
