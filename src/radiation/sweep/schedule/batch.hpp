#pragma once

#include <cstdint>

namespace fluence::radiation {

/// The angles and groups that are in flight together, and so have room in the front.
struct Batch {
  std::uint32_t first_angle = 0;
  std::uint32_t angles = 0;
  std::uint32_t first_group = 0;
  std::uint32_t groups = 0;
};

}  // namespace fluence::radiation
