#include "transport/geometry/slice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "transport/geometry/geometry.hpp"

namespace fluence::transport {
namespace {

constexpr std::array<Vec3, 3> world_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr io::Colour outside_colour{255, 255, 255};
constexpr io::Colour outline_colour{40, 40, 40};

/// A box around the world's daughters, since the world is often far larger than they are.
Extent contents_of(Detector const& detector) {
  Volume const& world = detector.volumes.back();
  if (world.daughters.empty() || world.row) return world.solid.extent();
  Extent extent = Extent::none();
  for (Daughter const& daughter : world.daughters) {
    extent.include(detector.solid_of(daughter).extent().placed(daughter.transform));
  }
  return extent;
}

/// Successive hues are a golden angle apart, so that no two are alike. Gases are pale.
io::Colour colour_for(std::size_t number, bool pale) {
  double const hue = 4.0 + 2.39996 * number;
  double const mean = pale ? 236 : std::array{160, 125, 185}[number % 3];
  auto const channel = [&](int third) {
    return static_cast<std::uint8_t>(mean + (pale ? 12 : 68) * std::cos(hue - third * 2 * pi / 3));
  };
  return {channel(0), channel(1), channel(2)};
}

/// Assigns a colour to each material or volume when it is first seen, and lists them in a legend.
class Palette {
 public:
  Palette(Detector const& detector, bool by_volume)
      : detector_(detector), by_volume_(by_volume), entries_(detector.volumes.size()) {}

  io::Colour colour_at(NavigationState const& nav) {
    if (!nav.in_world()) return outside_colour;
    std::optional<std::size_t>& entry = entries_[nav.volume];
    if (!entry) entry = entry_for(detector_.volumes[nav.volume]);
    return legend_[*entry].colour;
  }

  std::vector<io::Picture::Key> const& legend() const { return legend_; }

 private:
  std::size_t entry_for(Volume const& volume) {
    constexpr double densest_gas = 0.01;  // g/cm3
    Material const* const material =
        volume.material ? &detector_.materials[*volume.material] : nullptr;
    std::string const& name = by_volume_ || material == nullptr ? volume.name : material->name;
    auto const [entry, is_new] = by_name_.emplace(name, legend_.size());
    bool const pale = !by_volume_ && material != nullptr && material->density < densest_gas;
    if (is_new) legend_.push_back({name, colour_for(legend_.size(), pale)});
    return entry->second;
  }

  Detector const& detector_;
  bool by_volume_;
  std::vector<std::optional<std::size_t>> entries_;  ///< by volume
  std::map<std::string, std::size_t> by_name_;
  std::vector<io::Picture::Key> legend_;
};

/// Whether there is an edge to draw in the middle of four pixels in a line. Between volumes too
/// thin to show there is none, or a fine calorimeter would be black.
bool is_edge(NavigationState const& a, NavigationState const& b, NavigationState const& c,
             NavigationState const& d) {
  return !b.is(c) && a.is(b) && c.is(d);
}

}  // namespace

io::Picture draw(Detector const& detector, SlicePlan const& slice) {
  Extent const contents = contents_of(detector);
  Vec3 const centre = slice.centre.value_or(contents.centre());
  Vec3 const across = world_axes.at(slice.across);
  Vec3 const up = world_axes.at(slice.up);
  int const normal = 3 - slice.across - slice.up;
  auto const span = [&](Vec3 axis) {
    return 2.1 * max(dot(contents.high - centre, axis), dot(centre - contents.low, axis));
  };
  double const width = slice.width.value_or(span(across));
  double const height = slice.height.value_or(slice.width.value_or(span(up)));
  double const pitch = max(width, height) / slice.pixels;
  auto const make_axis = [&](int index, double length) {
    double const pixels = max(std::round(length / pitch), 1.0);
    double const middle = dot(centre, world_axes.at(index));
    return io::Picture::Axis{fmt::format("{} (cm)", "xyz"[index]), middle - pixels * pitch / 2,
                             middle + pixels * pitch / 2, static_cast<std::uint32_t>(pixels)};
  };
  io::Picture picture{
      fmt::format("{} = {:g} cm", "xyz"[normal], dot(centre, world_axes.at(normal))),
      make_axis(slice.across, width), make_axis(slice.up, height)};

  Geometry const geometry(detector);
  Navigator const navigator = geometry.view();
  Palette palette(detector, slice.by_volume);
  auto const columns = static_cast<int>(picture.across.pixels);
  auto const rows = static_cast<int>(picture.up.pixels);
  // Each pixel looks at two before it and one after, in both directions.
  std::array<std::vector<NavigationState>, 4> lines;
  for (int row = -2; row <= rows; ++row) {
    std::rotate(lines.begin(), lines.begin() + 1, lines.end());
    lines.back().clear();
    for (int column = -2; column <= columns; ++column) {
      lines.back().push_back(navigator.locate(centre +
                                              (column + 0.5 - columns / 2.0) * pitch * across -
                                              (row + 0.5 - rows / 2.0) * pitch * up));
    }
    std::vector<NavigationState> const& line = lines[2];
    for (int i = 2; row > 0 && i < columns + 2; ++i) {
      bool const edge = is_edge(line[i - 2], line[i - 1], line[i], line[i + 1]) ||
                        is_edge(lines[0][i], lines[1][i], line[i], lines[3][i]);
      picture.pixels.push_back(edge ? outline_colour : palette.colour_at(line[i]));
    }
  }
  picture.legend = palette.legend();
  return picture;
}

}  // namespace fluence::transport
