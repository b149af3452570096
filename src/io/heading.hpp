#pragma once

#include <string>
#include <string_view>

namespace fluence::io {

/// What the heading of a column says.
struct Heading {
  std::string text;  ///< as it is written
  std::string name;
  std::string unit;  ///< empty if there is none
};

/// Reads the likes of "z [mm]", "z (mm)", "z/mm", "z_mm", "z in mm" and "z". Only a known unit is
/// parted from the name by a blank or an underscore, so "B phi" and "B_z" are names.
Heading parse_heading(std::string_view text);

}  // namespace fluence::io
