#pragma once

#include "transport/gdml/materials.hpp"
#include "transport/gdml/solids.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport::gdml {

/// A detector, and where the file's volumes are in it.
struct Assembled {
  Detector detector;
  Names const& names;  ///< of all the file's volumes

  /// The index in Detector::volumes for each number in `names`, if that volume is in the world.
  std::vector<std::optional<std::uint32_t>> indices;
};

/// The contents of the <structure> sections so far.
class Structure {
 public:
  Structure(Defines const& defines, Materials& materials, Solids const& solids)
      : defines_(defines), materials_(materials), solids_(solids) {}

  void read(Node const& section);

  /// The volumes inside the one that `world_reference` names, and their materials.
  Assembled assemble(Node const& world_reference) const;

 private:
  struct Placement {
    Node volume;  ///< the <volumeref>, which may name a volume further down the file
    Transform transform;
    std::int32_t copy_number = 0;
  };

  struct Entry {
    Solid solid;
    std::optional<std::uint32_t> material;  ///< a number from Materials
    std::vector<Placement> placements;
  };

  Entry read_volume(Node const& node) const;
  Placement read_placement(Node const& node) const;

  /// The numbers of all volumes, daughters before mothers and otherwise in the file's order.
  std::vector<std::uint32_t> sort_volumes() const;

  Defines const& defines_;
  Materials& materials_;
  Solids const& solids_;
  Catalogue<Entry> volumes_{"volume"};
};

}  // namespace fluence::transport::gdml
