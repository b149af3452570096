#pragma once

#include <filesystem>
#include <vector>

#include "io/input.hpp"
#include "transport/field/field_view.hpp"
#include "transport/field/map_grid.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

inline constexpr double default_map_tolerance = 1e-5;

/// A problem's magnetic field, on the host. FieldView describes its parts.
struct Field {
  UniformField uniform;
  std::vector<LocalField> local_fields = {};
  std::vector<VolumeField> volumes = {};
  MapTables maps = {};
  std::vector<std::filesystem::path> files = {};  ///< that it was read from

  FieldKind kind() const;

  template <class Place = InPlace>
  FieldView view(Place&& place = {}) const {
    return {kind(),           uniform, place(local_fields), place(volumes), place(maps.coordinates),
            place(maps.nodes)};
  }
};

/// Reads [field], or each [[field]], from the top of an input. Throws InputError.
Field read_fields(io::Section const& input, Detector const& detector);

}  // namespace fluence::transport
