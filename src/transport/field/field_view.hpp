#pragma once

#include "transport/field/helix.hpp"

namespace fluence::transport {

/// Kernels are compiled for each.
enum class FieldKind { none, uniform, map };

/// A problem's magnetic field, as kernels see it.
struct FieldView {
  FieldKind kind = FieldKind::none;
  UniformField uniform;
};

}  // namespace fluence::transport
