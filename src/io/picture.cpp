#include "io/picture.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "io/xml.hpp"

namespace fluence::io {
namespace {

std::string base64(std::string_view bytes) {
  std::string text(EVP_ENCODE_LENGTH(bytes.size()), '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<unsigned char const*>(bytes.data()), bytes.size()));
  return text;
}

/// Round values at least `spacing` pixels apart, each with its distance from the low end.
std::vector<std::pair<double, double>> ticks_of(Picture::Axis const& axis, double spacing) {
  double const per_pixel = (axis.high - axis.low) / axis.pixels;
  double const decade = std::pow(10, std::floor(std::log10(spacing * per_pixel)));
  double step = 10 * decade;
  for (double const multiple : {5, 2}) {
    if (multiple * decade >= spacing * per_pixel) step = multiple * decade;
  }
  std::vector<std::pair<double, double>> ticks;
  double const first = std::ceil(axis.low / step);
  for (int i = 0; i <= axis.pixels / spacing && (first + i) * step <= axis.high; ++i) {
    ticks.emplace_back((first + i) * step, ((first + i) * step - axis.low) / per_pixel);
  }
  return ticks;
}

std::string svg_text(double x, double y, char const* anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     escape_xml(text));
}

}  // namespace

std::string Colour::text() const { return fmt::format("#{:02x}{:02x}{:02x}", red, green, blue); }

std::string encode_png(Picture const& picture) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.across.pixels;
  image.height = picture.up.pixels;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                nullptr) == 0) {
    throw std::runtime_error(fmt::format("cannot encode the image: {}", image.message));
  }
  bytes.resize(size);
  return bytes;
}

std::string encode_svg(Picture const& picture) {
  constexpr double margin = 80;
  constexpr double line = 20;
  double const width = picture.across.pixels;
  double const height = picture.up.pixels;
  std::size_t longest = 0;
  for (Picture::Key const& key : picture.legend) longest = std::max(longest, key.name.size());

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' "
      "width='{0}' height='{1}' font-family='monospace' font-size='13'>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n<g transform='translate({2} {3})'>\n"
      "<image width='{4}' height='{5}' xlink:href='data:image/png;base64,{6}'/>\n"
      "<rect width='{4}' height='{5}' fill='none' stroke='black'/>\n",
      width + 2 * margin + 8 * longest, std::max(height, line * picture.legend.size()) + 5 * line,
      margin, 2 * line, width, height, base64(encode_png(picture)));
  svg += svg_text(width / 2, -line, "middle", picture.title);
  svg += svg_text(width / 2, height + 2 * line, "middle", picture.across.label);
  svg += svg_text(-8, -line, "end", picture.up.label);
  for (auto const& [value, x] : ticks_of(picture.across, margin)) {
    svg += fmt::format("<path d='M{:.1f} {}v5' stroke='black'/>", x, height);
    svg += svg_text(x, height + line, "middle", fmt::format("{:.9g}", value));
  }
  for (auto const& [value, y] : ticks_of(picture.up, 2 * line)) {
    svg += fmt::format("<path d='M0 {:.1f}h-5' stroke='black'/>", height - y);
    svg += svg_text(-8, height - y + 4, "end", fmt::format("{:.9g}", value));
  }
  double y = 0;
  for (auto const& [name, colour] : picture.legend) {
    svg += fmt::format("<rect x='{}' y='{}' width='14' height='14' fill='{}' stroke='black'/>",
                       width + line, y, colour.text());
    svg += svg_text(width + 2 * line, y + 12, "start", name);
    y += line;
  }
  return svg + "</g>\n</svg>\n";
}

}  // namespace fluence::io
