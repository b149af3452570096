#include "transport/gdml/structure.hpp"

#include <fmt/format.h>

#include "transport/gdml/motion.hpp"

namespace fluence::transport::gdml {

void Structure::read(Node const& section) {
  section.allow_children({"volume", "skinsurface", "bordersurface"});
  for (Node const& node : section.children()) {
    if (node.tag() == "volume") volumes_.add(node, read_volume(node));
  }
}

Structure::Entry Structure::read_volume(Node const& node) const {
  node.allow_children({"solidref", "materialref", "physvol", "auxiliary"});
  Entry entry{solids_.resolve(node.required_child({"solidref"})), std::nullopt, {}};
  if (std::optional const reference = node.child({"materialref"})) {
    entry.material = materials_.resolve(*reference);
  }
  for (Node const& child : node.children()) {
    if (child.tag() == "physvol") entry.placements.push_back(read_placement(child));
  }
  return entry;
}

Structure::Placement Structure::read_placement(Node const& node) const {
  node.allow_attributes({"name", "copynumber"});
  node.allow_children(
      {"volumeref", "position", "positionref", "rotation", "rotationref", "scale", "scaleref"});
  Transform transform = volume_motion(node, defines_);
  if (std::optional const scale = node.child({"scale", "scaleref"})) {
    transform = transform.then(reflection(*scale, defines_.scale(*scale)));
  }
  return {node.required_child({"volumeref"}), transform,
          node.find("copynumber") ? defines_.integer(node, "copynumber") : 0};
}

std::vector<std::uint32_t> Structure::sort_volumes() const {
  enum class Progress { waiting, open, done };
  struct Visit {
    std::uint32_t volume = 0;
    std::size_t next_placement = 0;
  };

  // A depth-first search, on a stack of its own because a file sets the depth.
  std::vector<std::uint32_t> order;
  std::vector progress(volumes_.values.size(), Progress::waiting);
  std::vector<Visit> path;
  auto const open_if_waiting = [&](std::uint32_t volume) {
    if (progress[volume] != Progress::waiting) return;
    progress[volume] = Progress::open;
    path.push_back({volume, 0});
  };
  for (std::uint32_t start = 0; start < progress.size(); ++start) {
    open_if_waiting(start);
    while (!path.empty()) {
      Visit& visit = path.back();
      std::vector<Placement> const& placements = volumes_.values[visit.volume].placements;
      if (visit.next_placement == placements.size()) {
        progress[visit.volume] = Progress::done;
        order.push_back(visit.volume);
        path.pop_back();
        continue;
      }
      Node const& reference = placements[visit.next_placement++].volume;
      std::uint32_t const daughter = volumes_.names.resolve(reference);
      if (progress[daughter] == Progress::open) {
        reference.refuse(fmt::format("the volume '{}' contains itself", reference.get("ref")),
                         "remove this placement");
      }
      open_if_waiting(daughter);
    }
  }
  return order;
}

Assembled Structure::assemble(Node const& world_reference) const {
  Names const& names = volumes_.names;
  std::vector<std::uint32_t> const order = sort_volumes();

  std::vector in_world(order.size(), false);
  in_world[names.resolve(world_reference)] = true;
  for (auto mother = order.rbegin(); mother != order.rend(); ++mother) {
    if (!in_world[*mother]) continue;
    for (Placement const& placement : volumes_.values[*mother].placements) {
      in_world[names.resolve(placement.volume)] = true;
    }
  }

  Detector detector;
  std::unordered_map<std::uint32_t, std::uint32_t> material_indices;
  auto const index_of_material = [&](std::uint32_t number) {
    auto const [entry, is_new] = material_indices.emplace(number, detector.materials.size());
    if (is_new) detector.materials.push_back(materials_.build(number));
    return entry->second;
  };

  std::vector<std::optional<std::uint32_t>> indices(order.size());
  for (std::uint32_t const number : order) {
    if (!in_world[number]) continue;
    Entry const& entry = volumes_.values[number];
    indices[number] = static_cast<std::uint32_t>(detector.volumes.size());
    Volume& volume = detector.volumes.emplace_back();
    volume.name = plain_name(names.definition(number).get("name"));
    volume.where = names.definition(number).where();
    volume.solid = entry.solid;
    if (entry.material) volume.material = index_of_material(*entry.material);
    for (auto const& [reference, transform, copy_number] : entry.placements) {
      volume.daughters.push_back({*indices[names.resolve(reference)], transform, copy_number});
    }
  }
  return {std::move(detector), names, std::move(indices)};
}

}  // namespace fluence::transport::gdml
