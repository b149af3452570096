#pragma once

#include <filesystem>
#include <vector>

#include "io/input.hpp"
#include "transport/field/field_view.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// A problem's magnetic field, on the host.
struct Field {
  UniformField uniform;
  std::vector<std::filesystem::path> files = {};  ///< that it was read from

  template <class Place>
  FieldView view(Place&& /*place*/) const {
    return {uniform.strength > 0 ? FieldKind::uniform : FieldKind::none, uniform};
  }
};

/// Reads [field]. Throws InputError.
Field read_field(io::Section const& input, Detector const& detector);

}  // namespace fluence::transport
