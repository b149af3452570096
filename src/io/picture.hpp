#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fluence::io {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(Colour const&) const = default;

  /// As #rrggbb.
  std::string text() const;
};

/// Square pixels, and what they mean.
struct Picture {
  struct Axis {
    std::string label;
    double low = 0;
    double high = 0;
    std::uint32_t pixels = 0;
  };

  struct Key {
    std::string name;
    Colour colour;
  };

  std::string title;
  Axis across;
  Axis up;
  std::vector<Colour> pixels = {};  ///< row by row from the top
  std::vector<Key> legend = {};
};

/// The pixels alone, as the bytes of a PNG file.
std::string encode_png(Picture const& picture);

/// The pixels with their title, axes and legend, as an SVG file.
std::string encode_svg(Picture const& picture);

}  // namespace fluence::io
