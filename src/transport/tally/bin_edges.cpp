#include "transport/tally/bin_edges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace fluence::transport {
namespace {

/// Bins of equal width, or of equal ratio.
struct RegularBins {
  double low = 0;
  double high = 0;
  std::uint32_t count = 0;
  bool logarithmic = false;

  std::vector<double> edges() const {
    std::vector<double> all{low};
    for (std::uint32_t i = 1; i < count; ++i) {
      all.push_back(logarithmic ? low * std::pow(10, std::log10(high / low) * i / count)
                                : low + (high - low) * i / count);
    }
    all.push_back(high);
    return all;
  }
};

bool read_is_logarithmic(io::Section const& input) {
  input.set_default("scale", "linear");
  return input.choice<bool>("scale", {{"linear", false}, {"log", true}});
}

char const* default_minimum(io::Dimension dimension, bool logarithmic) {
  if (dimension == io::Dimension::time) return logarithmic ? "1 ps" : "0 ns";
  if (dimension == io::Dimension::length) return "100 nm";
  return logarithmic ? "1 keV" : "0 MeV";
}

RegularBins read_regular_bins(io::Section const& input, io::Dimension dimension, bool logarithmic) {
  double const low = input.quantity("min", dimension);
  double const high = input.quantity("max", dimension);
  if (low >= high || (logarithmic && !(low > 0 && high / low < infinity))) {
    input.refuse("min", "is out of range", "use less than max; on a log scale, more than zero");
  }
  return {low, high, static_cast<std::uint32_t>(input.integer("bins", 1, most_axis_bins, 50)),
          logarithmic};
}

}  // namespace

std::vector<double> read_edge_list(io::Section const& input, std::string_view key,
                                   io::Dimension dimension) {
  std::vector<double> edges = input.quantities(key, dimension);
  if (edges.size() < 2 || edges.size() > most_axis_bins + 1) {
    input.refuse(key, "has the wrong number of values",
                 fmt::format("give from 2 to {} edges", most_axis_bins + 1));
  }
  if (auto const fall = std::ranges::adjacent_find(edges, std::greater_equal());
      fall != edges.end()) {
    input.refuse(key,
                 fmt::format("does not rise after its value number {}", fall - edges.begin() + 1),
                 "make each edge greater than the one before");
  }
  return edges;
}

std::vector<double> read_histogram_edges(io::Section const& input, io::Dimension dimension) {
  bool const is_time = dimension == io::Dimension::time;
  bool const listed = input.has("edges");
  std::vector<double> edges;
  if (listed) {
    for (char const* key : {"min", "max", "bins", "scale"}) {
      if (input.has(key)) input.refuse(key, "is given beside edges", "leave out one of the two");
    }
    edges = read_edge_list(input, "edges", dimension);
  } else {
    bool const logarithmic = read_is_logarithmic(input);
    input.set_default("min", default_minimum(dimension, logarithmic));
    if (!is_time) input.positive_quantity("max", dimension);
    edges = read_regular_bins(input, dimension, logarithmic).edges();
  }
  double const lowest = is_time ? -infinity : 0;
  if (edges.front() < lowest) {
    input.refuse(listed ? "edges" : "min", "is negative", "use zero or more");
  }
  edges.insert(edges.begin(), lowest);
  edges.push_back(infinity);
  return edges;
}

MeshAxis add_uneven_axis(std::vector<double> const& edges, std::vector<double>& table) {
  MeshAxis const axis{edges.front(), 1, static_cast<std::uint32_t>(edges.size() - 1),
                      static_cast<std::uint32_t>(table.size())};
  table.insert(table.end(), edges.begin(), edges.end());
  return axis;
}

MeshAxis read_mesh_axis(io::Section const& input, std::string_view key, io::Dimension dimension,
                        std::vector<double>& table) {
  if (input.kind(key) != io::Kind::table) {
    return add_uneven_axis(read_edge_list(input, key, dimension), table);
  }
  io::Section const range = input.section(key);
  range.allow({"min", "max", "bins", "scale"});
  bool const is_angle = dimension == io::Dimension::angle;
  range.set_default("min", is_angle ? "0 deg" : "0 cm");
  if (is_angle) range.set_default("max", "360 deg");
  RegularBins const bins = read_regular_bins(range, dimension, read_is_logarithmic(range));
  if (bins.logarithmic) return add_uneven_axis(bins.edges(), table);
  return {bins.low, (bins.high - bins.low) / bins.count, bins.count};
}

void add_sectors(Mesh& mesh, std::vector<double>& table) {
  // Edges along x and y must be exactly so, or the two of a half turn would not be one plane.
  auto const snapped = [](double value) { return std::fabs(value) < 1e-15 ? 0 : value; };
  MeshAxis const& axis = mesh.axes[1];
  mesh.first_sector = table.size();
  for (int i = 0; i <= axis.count(); ++i) {
    double const phi = axis.edge(i % axis.count(), InPlace()(table));
    table.insert(table.end(), {snapped(std::cos(phi)), snapped(std::sin(phi))});
  }
}

}  // namespace fluence::transport
