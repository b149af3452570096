#pragma once

#include "transport/gdml/materials.hpp"
#include "transport/gdml/slices.hpp"
#include "transport/gdml/solids.hpp"

namespace fluence::transport::gdml {

/// One placement of a volume or an assembly within another.
struct Part {
  Node reference;                       ///< its <volumeref> or <file>
  std::optional<std::uint32_t> number;  ///< unknown for a name further down the file
  Transform transform = {};
  std::int32_t copy_number = 0;
  std::optional<Shape> shape = std::nullopt;  ///< of a parameterised copy
};

/// A <volume> or an <assembly>.
struct Definition {
  std::optional<Shape> shape;             ///< an assembly has none
  std::optional<std::uint32_t> material;  ///< a number from Materials
  std::vector<Part> parts;
  std::optional<Slicing> slicing;  ///< repeats its only part
};

/// The volumes and assemblies read so far.
class Structure {
 public:
  /// Reads the module that a <file> names, and gives the number of its volume.
  using ReadModule = std::function<std::uint32_t(Node const&)>;

  Structure(Defines const& defines, Materials& materials, Solids& solids, ReadModule read_module)
      : defines_(defines),
        materials_(materials),
        solids_(solids),
        read_module_(std::move(read_module)) {}

  /// Reads a <volume> or an <assembly>.
  void read(Node const& node);

  Names const& names() const { return definitions_.names(); }

  /// Resolves forward references, and moves out the definitions. Those outside the volume `world`
  /// are left empty, and a fault in any other is refused.
  std::vector<Definition> finish(std::uint32_t world);

  /// After that: the parts of the sound definitions outside the world.
  std::vector<Part> unused_parts() const;

 private:
  Definition read_volume(Node const& node);
  Definition read_assembly(Node const& node);
  Part read_physvol(Node const& node);
  void read_paramvol(Node const& node, std::vector<Part>& parts);
  Part refer_to(Node const& reference) const;

  Defines const& defines_;
  Materials& materials_;
  Solids& solids_;
  ReadModule read_module_;
  Catalogue<Definition> definitions_{"volume"};
};

}  // namespace fluence::transport::gdml
