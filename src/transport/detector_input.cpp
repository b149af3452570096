#include "transport/detector_input.hpp"

#include <fmt/format.h>

#include "transport/gdml/gdml.hpp"

namespace fluence::transport {

Detector read_detector(io::Section const& input) {
  io::Section const geometry = input.section("geometry");
  geometry.allow({"file"});
  Detector detector = read_gdml(geometry.file("file"));
  for (Volume const& volume : detector.volumes) {
    if (!volume.material) {
      throw InputError(volume.where, fmt::format("volume '{}' has no material", volume.name),
                       "give it a <materialref>");
    }
  }
  return detector;
}

}  // namespace fluence::transport
