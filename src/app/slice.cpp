#include "transport/geometry/slice.hpp"

#include <fmt/format.h>

#include "app/inspect.hpp"
#include "app/report.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"

namespace fluence {
namespace {

transport::SlicePlan read_slice(SliceRequest const& request) {
  constexpr std::string_view axes = "xyz";
  constexpr std::uint32_t most_pixels = 20000;
  std::string const plane = lower_case(request.plane);
  if (plane.size() != 2 || plane.find_first_not_of(axes) != plane.npos || plane[0] == plane[1]) {
    throw InputError({"--plane"}, fmt::format("'{}' is not a plane", plane),
                     "name the axis that points right and the one that points up, as in zx");
  }
  if (request.pixels < 1 || request.pixels > most_pixels) {
    throw InputError({"--pixels"}, "this is out of range", fmt::format("use 1 to {}", most_pixels));
  }
  transport::SlicePlan slice;
  slice.across = axes.find(plane[0]);
  slice.up = axes.find(plane[1]);
  slice.pixels = request.pixels;
  slice.by_volume = request.by_volume;
  if (!request.centre.empty()) {
    std::vector<double> const centre = lengths_in("--centre", request.centre, 3);
    slice.centre = Vec3{centre[0], centre[1], centre[2]};
  }
  if (!request.width.empty()) slice.width = lengths_in("--width", request.width, 1)[0];
  if (!request.height.empty()) slice.height = lengths_in("--height", request.height, 1)[0];
  return slice;
}

void write_slice(SliceRequest const& request) {
  std::filesystem::path const output = request.output.empty()
                                           ? request.geometry.filename().replace_extension(".png")
                                           : request.output;
  bool const svg = output.extension() == ".svg";
  if (!svg && output.extension() != ".png") {
    throw InputError({output.string()}, "this is not a kind of image that can be written",
                     "end its name with .png or .svg");
  }
  transport::SlicePlan const slice = read_slice(request);
  io::AtomicFile::try_out(output);
  io::AtomicFile file(output);
  io::Picture const picture = draw(load_detector(request.geometry), slice);
  file.commit(svg ? encode_svg(picture) : encode_png(picture));

  fmt::print("{} shows {}\n", output.string(), picture.title);
  for (auto const& [label, low, high, pixels] : {picture.across, picture.up}) {
    fmt::print("  {} from {:g} to {:g}, in {} pixels\n", label, low, high, pixels);
  }
  for (auto const& [name, colour] : picture.legend) fmt::print("  {} {}\n", colour.text(), name);
}

}  // namespace

int slice(SliceRequest const& request) {
  return run_alone([&] { write_slice(request); });
}

}  // namespace fluence
