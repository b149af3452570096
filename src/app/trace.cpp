#include "transport/geometry/trace.hpp"

#include <fmt/format.h>

#include "app/inspect.hpp"
#include "app/report.hpp"
#include "io/csv.hpp"
#include "transport/geometry/geometry.hpp"

namespace fluence {
namespace {

using transport::Ray;

std::vector<Ray> read_rays(std::filesystem::path const& file,
                           transport::Navigator const& navigator) {
  std::vector<Ray> rays;
  std::vector<std::string> const names{"x", "y", "z", "dx", "dy", "dz"};
  io::CsvFile const csv(file, names);
  auto [columns, lines] = csv.read(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    double const unit = csv.unit(names[i], io::Dimension::length).value_or(1);
    for (double& value : columns[i]) value *= unit;
  }
  for (std::size_t row = 0; row < lines.size(); ++row) {
    Location const where{file.string(), lines[row]};
    Vec3 const origin{columns[0][row], columns[1][row], columns[2][row]};
    auto const direction = direction_along({columns[3][row], columns[4][row], columns[5][row]});
    if (!direction)
      throw InputError(where, "the ray has no direction", "make dx, dy or dz non-zero");
    if (!navigator.locate(origin).in_world()) {
      throw InputError(where, "the ray starts outside the world",
                       "move it inside; x, y and z are in cm");
    }
    rays.push_back({origin, *direction});
  }
  return rays;
}

void print_segments(std::filesystem::path const& geometry_file,
                    std::filesystem::path const& ray_file) {
  transport::Detector const detector = load_detector(geometry_file);
  transport::Geometry const geometry(detector);
  transport::Navigator const navigator = geometry.view();
  std::vector<Ray> const rays = read_rays(ray_file, navigator);

  fmt::print("ray,volume,length_cm\n");
  for (std::size_t i = 0; i < rays.size(); ++i) {
    for (auto const& [volume, length] : transport::trace(navigator, rays[i])) {
      fmt::print("{},{},{:.12g}\n", i, io::csv_cell(detector.volumes[volume].name), length);
    }
  }
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
}

}  // namespace

int trace(std::filesystem::path const& geometry, std::filesystem::path const& rays) {
  return run_alone([&] { print_segments(geometry, rays); });
}

}  // namespace fluence
