#include "app/inspect.hpp"

#include <fmt/format.h>

#include "core/log.hpp"
#include "io/quantity.hpp"
#include "transport/gdml/gdml.hpp"
#include "transport/geometry/overlaps.hpp"

namespace fluence {

transport::Detector load_detector(std::filesystem::path const& file) {
  transport::Detector detector = transport::read_gdml(file, {}, {}, transport::OpticalData::ignore);
  log_warnings(detector.warnings);
  return detector;
}

void check_overlaps(transport::Detector const& detector, CheckOptions const& options) {
  transport::OverlapSearch search{options.overlap_rays};
  if (!options.overlap_tolerance.empty()) {
    search.tolerance = lengths_in("--overlap-tolerance", options.overlap_tolerance, 1)[0];
  }
  std::fflush(stdout);  // what is known so far, before a search that may take a while
  transport::Overlaps const overlaps = find_overlaps(detector, search);
  fmt::print("{}", describe(overlaps, detector));
  if (options.strict && !overlaps.found.empty()) {
    throw InputError({detector.files.front().string()}, "volumes overlap or protrude",
                     "move or shrink those listed, or leave out --strict");
  }
}

std::vector<double> lengths_in(char const* flag, std::string const& text, std::size_t count) {
  try {
    std::vector<double> lengths = io::parse_quantity(text, io::Dimension::length);
    if (lengths.size() != count) throw std::invalid_argument("has the wrong number of values");
    if (count == 1 && !(lengths[0] > 0)) throw std::invalid_argument("is not positive");
    return lengths;
  } catch (std::invalid_argument const& fault) {
    throw InputError({flag}, fmt::format("'{}' {}", text, fault.what()),
                     count == 1 ? "write it as \"2 cm\"" : "write it as \"0 0 2 cm\"");
  }
}

}  // namespace fluence
