#include "transport/gdml/assemble.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace fluence::transport::gdml {
namespace {

/// The numbers of all definitions, with daughters before their mothers and otherwise in the files'
/// order.
std::vector<std::uint32_t> sort_definitions(std::vector<Definition> const& definitions,
                                            Names const& names) {
  enum class Progress { waiting, open, done };
  struct Visit {
    std::uint32_t number = 0;
    std::size_t next_part = 0;
  };

  // A depth-first search with an explicit stack, since a file may nest volumes to any depth.
  std::vector<std::uint32_t> order;
  std::vector progress(definitions.size(), Progress::waiting);
  std::vector<Visit> path;
  auto const open_if_waiting = [&](std::uint32_t number) {
    if (progress[number] != Progress::waiting) return;
    progress[number] = Progress::open;
    path.push_back({number, 0});
  };
  for (std::uint32_t start = 0; start < progress.size(); ++start) {
    open_if_waiting(start);
    while (!path.empty()) {
      Visit& visit = path.back();
      std::vector<Part> const& parts = definitions[visit.number].parts;
      if (visit.next_part == parts.size()) {
        progress[visit.number] = Progress::done;
        order.push_back(visit.number);
        path.pop_back();
        continue;
      }
      Part const& part = parts[visit.next_part++];
      std::uint32_t const number = part.number.value();
      if (progress[number] == Progress::open) {
        part.reference.refuse(fmt::format("the {} '{}' contains itself",
                                          names.definition(number).tag(), names.name(number)),
                              "remove this placement");
      }
      open_if_waiting(number);
    }
  }
  return order;
}

/// Refuses assemblies that would place too much in the world, before any is expanded.
void check_assemblies(std::vector<Definition> const& definitions, Names const& names,
                      std::vector<std::uint32_t> const& order, std::uint32_t world,
                      double most_parts) {
  std::vector<double> sizes(definitions.size(), 0);
  for (std::uint32_t const number : order) {
    if (definitions[number].shape) continue;
    for (Part const& part : definitions[number].parts) sizes[number] += 1 + sizes[*part.number];
  }

  double total = 0;
  std::vector in_world(definitions.size(), false);
  in_world[world] = true;
  for (auto number = order.rbegin(); number != order.rend(); ++number) {
    if (!in_world[*number]) continue;
    for (Part const& part : definitions[*number].parts) {
      in_world[*part.number] = true;
      if (definitions[*number].shape) total += sizes[*part.number];
      if (total <= most_parts) continue;
      part.reference.refuse(
          fmt::format("with '{}', assemblies make {:.7g} placements, and the limit is {:.0f}",
                      names.name(*part.number), total, most_parts),
          "make some of them volumes, which are not flattened");
    }
  }
}

/// Refuses a detector whose Booleans are too large, before any is flattened.
void check_booleans(Detector const& detector, double most_shapes) {
  std::unordered_set<Solid::Body const*> counted;
  double shapes = 0;
  for (Volume const& volume : detector.volumes) {
    for (Daughter const& daughter : volume.daughters) {
      Solid::Body const& body = detector.solid_of(daughter).body();
      if (!body.operands.empty() && counted.insert(&body).second)
        shapes += static_cast<double>(body.shapes);
      if (shapes <= most_shapes) continue;
      Volume const& last = detector.volumes[daughter.volume];
      throw InputError(last.where,
                       fmt::format("with the volume '{}', Booleans have over {:.0f} shapes in all",
                                   last.name, most_shapes),
                       "place their parts as volumes, which are not flattened");
    }
  }
}

/// Makes volumes from the world downwards, since a slice's shape depends on its mother's.
class Builder {
 public:
  Builder(std::vector<Definition> const& definitions, double most_slices)
      : definitions_(definitions), drafts_of_(definitions.size()), most_slices_(most_slices) {}

  /// A volume being built, whose daughters are indices among the drafts.
  struct Draft {
    Shape shape;
    std::vector<Daughter> daughters = {};
    std::vector<Provenance> provenances = {};
    std::optional<Row> row = std::nullopt;
  };

  /// A placement of a volume with a given shape. A volume that holds replicas or a division needs a
  /// variant for each shape that it takes.
  Daughter copy_of(std::uint32_t number, Shape const& shape, Transform const& transform,
                   std::int32_t copy_number) {
    auto const [entry, is_new] = known_.try_emplace(
        {number, definitions_[number].slicing ? &shape.solid.body() : nullptr}, drafts_.size());
    if (is_new) {
      drafts_.push_back({shape});
      drafts_of_[number].push_back(entry->second);
    }
    Daughter daughter{entry->second, transform, copy_number};
    if (&shape.solid.body() != &drafts_[entry->second].shape.solid.body()) {
      daughter.solid = shape.solid;
    }
    return daughter;
  }

  /// Adds a volume's daughters. All of its mothers must have been filled already.
  void fill(std::uint32_t number) {
    Definition const& definition = definitions_[number];
    for (std::uint32_t const index : drafts_of_[number]) {
      if (definition.slicing) {
        slice(*definition.slicing, definition.parts.front(), drafts_[index]);
      } else {
        for (Part const& part : definition.parts) place(part, drafts_[index]);
      }
    }
  }

  std::vector<std::uint32_t> const& drafts_of(std::uint32_t number) const {
    return drafts_of_[number];
  }
  std::deque<Draft>& drafts() { return drafts_; }

 private:
  Shape const& declared_shape(Part const& part) const {
    std::optional<Shape> const& shape = definitions_[*part.number].shape;
    if (!shape) part.reference.refuse("this is an assembly", "name a volume");
    return *shape;
  }

  void place(Part const& part, Draft& mother) {
    if (!part.shape && !definitions_[*part.number].shape) {
      imprint(part, mother);
      return;
    }
    Shape const& declared = declared_shape(part);
    mother.provenances.push_back({&part});
    mother.daughters.push_back(copy_of(*part.number, part.shape ? *part.shape : declared,
                                       part.transform, part.copy_number));
  }

  /// Places the volumes of an assembly, with the copy numbers that Geant4 gives them.
  void imprint(Part const& whole, Draft& mother) {
    struct Level {
      std::vector<Part> const* parts = nullptr;
      Transform transform;
      std::size_t base = 0;
      std::size_t first_copy = 0;
      std::size_t next = 0;
    };
    std::vector<Level> levels;
    std::vector<Daughter>& daughters = mother.daughters;
    std::uint32_t imprints = 0;
    auto const open = [&](Part const& part, Transform const& transform, std::size_t base) {
      ++imprints;
      levels.push_back({&definitions_[*part.number].parts, transform, base,
                        1 + (base == 0 ? daughters.size() : base)});
    };
    for (open(whole, whole.transform, 0); !levels.empty();) {
      Level& level = levels.back();
      std::size_t const i = level.next++;
      if (i == level.parts->size()) {
        levels.pop_back();
        continue;
      }
      Part const& part = (*level.parts)[i];
      Transform const transform = level.transform.then(part.transform);
      if (std::optional<Shape> const& shape = definitions_[*part.number].shape) {
        mother.provenances.push_back({&part, &whole, static_cast<std::uint32_t>(i), imprints});
        daughters.push_back(copy_of(*part.number, *shape, transform,
                                    static_cast<std::int32_t>(level.first_copy + i)));
      } else {
        open(part, transform, level.base + 100 * i);
      }
    }
  }

  void slice(Slicing const& slicing, Part const& part, Draft& mother) {
    declared_shape(part);
    try {
      Slices const slices = slices_of(slicing, mother.shape);
      std::uint32_t const copies = slices.row ? 1 : slicing.count;
      count_slices(part, copies, slicing.axis, mother.shape);
      mother.row = slices.row;
      for (std::uint32_t copy = 0; copy < copies; ++copy) {
        std::optional const made = slices.make(copy);
        if (!made) continue;
        mother.provenances.push_back({&part});
        mother.daughters.push_back(
            copy_of(*part.number, made->shape, made->transform, static_cast<std::int32_t>(copy)));
      }
    } catch (std::invalid_argument const& error) {
      part.reference.refuse(fmt::format("a slice is impossible: {}", error.what()),
                            "check the number, the width and the offset");
    }
  }

  static Slices slices_of(Slicing const& slicing, Shape const& mother) {
    if (!slicing.divided) return replicate(slicing, mother);
    bool const same_family = mother.form && mother.form->is_round() == slicing.divided->is_round();
    return divide(slicing, same_family ? *mother.form : *slicing.divided);
  }

  /// Counts slices towards Limits::slices. One with many planes or sides counts as several.
  void count_slices(Part const& part, double copies, SliceAxis axis, Shape const& mother) {
    std::size_t weight = 1;
    if (mother.form) weight += mother.form->planes.size() / 16;
    if (mother.form && axis != SliceAxis::phi) weight += mother.form->sides / 64;
    slices_ += copies * static_cast<double>(weight);
    if (slices_ <= most_slices_) return;
    part.reference.refuse(
        fmt::format("replicas and divisions make over {:.0f} slices that must each be stored",
                    most_slices_),
        "use fewer; only equal slices along x, y or z are unlimited");
  }

  std::vector<Definition> const& definitions_;
  std::deque<Draft> drafts_;
  std::vector<std::vector<std::uint32_t>> drafts_of_;
  std::map<std::pair<std::uint32_t, Solid::Body const*>, std::uint32_t> known_;
  double most_slices_;
  double slices_ = 0;
};

}  // namespace

Assembled assemble(std::vector<Definition> const& definitions, Names const& names,
                   Materials const& materials, std::uint32_t world, Limits const& limits) {
  std::vector<std::uint32_t> const order = sort_definitions(definitions, names);
  check_assemblies(definitions, names, order, world, limits.assembled_parts);
  Builder builder(definitions, limits.slices);
  builder.copy_of(world, definitions[world].shape.value(), {}, 0);
  for (auto number = order.rbegin(); number != order.rend(); ++number) builder.fill(*number);

  Assembled assembled{{}, names, std::vector<std::vector<std::uint32_t>>(definitions.size())};
  Detector& detector = assembled.detector;
  std::unordered_map<std::uint32_t, std::uint32_t> material_indices;
  auto const index_of_material = [&](std::uint32_t number) {
    auto const [entry, is_new] = material_indices.emplace(number, detector.materials.size());
    if (is_new) detector.materials.push_back(materials.build(number));
    return entry->second;
  };

  std::vector<std::uint32_t> index_of_draft(builder.drafts().size());
  for (std::uint32_t const number : order) {
    for (std::uint32_t const draft_number : builder.drafts_of(number)) {
      Builder::Draft& draft = builder.drafts()[draft_number];
      index_of_draft[draft_number] = static_cast<std::uint32_t>(detector.volumes.size());
      Volume& volume = detector.volumes.emplace_back();
      volume.name = plain_name(names.name(number));
      volume.address = names.name(number).substr(volume.name.size());
      volume.where = names.definition(number).where();
      volume.solid = draft.shape.solid;
      if (std::optional const material = definitions[number].material) {
        volume.material = index_of_material(*material);
      }
      volume.daughters = std::move(draft.daughters);
      for (Daughter& daughter : volume.daughters) daughter.volume = index_of_draft[daughter.volume];
      assembled.provenances.push_back(std::move(draft.provenances));
      volume.row = draft.row;
      volume.is_variant = !assembled.indices[number].empty();
      assembled.indices[number].push_back(index_of_draft[draft_number]);
    }
  }
  check_booleans(detector, limits.flattened_shapes);
  return assembled;
}

}  // namespace fluence::transport::gdml
