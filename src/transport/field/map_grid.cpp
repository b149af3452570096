#include "transport/field/map_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

namespace fluence::transport {
namespace {

/// The distinct values of a coordinate, in ascending order. Those that differ by rounding are one.
std::vector<double> distinct_values(MapFile const& file, MapColumn const& column) {
  std::vector<double> values;
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    double const value = column.values[row];
    bool const is_radius = file.coordinates.size() == 2 && &column == file.coordinates.data();
    if (std::fabs(value) > widest_map || (is_radius && value < 0)) {
      throw InputError(file.where(row), fmt::format("'{}' cannot be {:g} cm", column.name, value),
                       "check its sign and its unit");
    }
    if (values.empty() || value != values.back()) values.push_back(value);
  }
  std::sort(values.begin(), values.end());
  double const rounding = values.empty() ? 0 : 1e-12 * max(-values.front(), values.back()) + 1e-10;
  values.erase(std::unique(values.begin(), values.end(),
                           [&](double a, double b) { return b - a <= rounding; }),
               values.end());
  if (values.size() < 2) {
    throw InputError({file.path}, fmt::format("'{}' takes fewer than two values", column.name),
                     "give nodes at both ends of the field along each axis");
  }
  values.shrink_to_fit();
  return values;
}

/// Tells which node each value of the field belongs to. Either every column has a row for each
/// node, or the coordinates are the axes of the components' arrays.
class NodeFinder {
 public:
  using Indices = std::array<std::size_t, 3>;  ///< along each axis; an R-Z map uses two

  explicit NodeFinder(MapFile const& file) : file_(file) {
    check_shapes();
    for (MapColumn const& column : file.coordinates) axes_.push_back(distinct_values(file, column));
  }

  std::vector<std::vector<double>> const& axes() const { return axes_; }
  std::size_t rows() const { return file_.components.back().values.size(); }

  double node_count() const {
    double count = 1;
    for (std::vector<double> const& axis : axes_) count *= axis.size();
    return count;
  }

  Indices indices_of(std::size_t row) const {
    Indices indices{};
    for (std::size_t i = axes_.size(); i-- > 0;) {
      std::vector<double> const& values = file_.coordinates[i].values;
      double const value = values[by_row_ ? row : row % values.size()];
      if (!by_row_) row /= values.size();
      indices[i] = std::upper_bound(axes_[i].begin(), axes_[i].end(), value) - axes_[i].begin() - 1;
    }
    return indices;
  }

  std::size_t node_at(Indices const& indices) const {
    std::size_t node = 0;
    for (std::size_t i = 0; i < axes_.size(); ++i) node = node * axes_[i].size() + indices[i];
    return node;
  }

  std::string describe(Indices const& indices) const {
    std::vector<double> place(axes_.size());
    for (std::size_t i = 0; i < axes_.size(); ++i) place[i] = axes_[i][indices[i]];
    return fmt::format("({}) = ({:.12g}) cm", axes_.size() == 2 ? "r, z" : "x, y, z",
                       fmt::join(place, ", "));
  }

  /// Names a missing node, and the row most likely to be at fault: one with the rarest coordinate.
  [[noreturn]] void refuse_gap() const {
    auto const [axis, index] = emptiest_plane();
    std::vector<Indices> present;
    std::size_t witness = 0;
    for (std::size_t row = rows(); row-- > 0;) {
      Indices const indices = indices_of(row);
      if (indices[axis] != index) continue;
      present.push_back(indices);
      witness = row;
    }
    std::sort(present.begin(), present.end());
    Indices missing{};
    missing[axis] = index;
    while (std::binary_search(present.begin(), present.end(), missing)) {
      for (std::size_t i = axes_.size(); i-- > 0;) {
        if (i == axis) continue;
        if (++missing[i] < axes_[i].size()) break;
        missing[i] = 0;
      }
    }
    throw InputError(file_.where(witness),
                     fmt::format("there is a node at {}, but none at {}",
                                 describe(indices_of(witness)), describe(missing)),
                     "give a node for every combination of the coordinates: export the field on a "
                     "regular grid, not at the nodes of a mesh");
  }

  [[noreturn]] void refuse_repeat(std::size_t row) const {
    Indices const indices = indices_of(row);
    std::size_t first = 0;
    while (indices_of(first) != indices) ++first;
    throw InputError(
        file_.where(row),
        fmt::format("the node at {} is repeated{}", describe(indices),
                    file_.lines.empty() ? "" : fmt::format(" from line {}", file_.lines[first])),
        "give each node once");
  }

 private:
  void check_shapes() {
    MapColumn const& last = file_.components.back();
    std::vector<std::size_t> sizes;
    for (MapColumn const& column : file_.coordinates) {
      sizes.push_back(column.values.size());
      by_row_ = by_row_ && column.shape == last.shape;
    }
    for (MapColumn const& column : file_.components) {
      if (column.name.empty() || column.shape == (by_row_ ? last.shape : sizes)) continue;
      throw InputError(
          {file_.path},
          fmt::format("'{}' has the shape ({}), and the coordinates have ({}) values", column.name,
                      fmt::join(column.shape, ", "), fmt::join(sizes, ", ")),
          "give the components a dimension for each of (r, z) or (x, y, z), in that "
          "order, or give all datasets one shape");
    }
  }

  /// The axis and the index along it of the plane that has the least share of its nodes.
  std::pair<std::size_t, std::size_t> emptiest_plane() const {
    std::vector<Indices> all(rows());
    for (std::size_t row = 0; row < rows(); ++row) all[row] = indices_of(row);
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    std::pair<std::size_t, std::size_t> emptiest;
    double least = infinity;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      std::vector<double> counts(axes_[i].size());
      for (Indices const& indices : all) ++counts[indices[i]];
      auto const fewest = std::min_element(counts.begin(), counts.end());
      if (*fewest * counts.size() >= least) continue;
      least = *fewest * counts.size();
      emptiest = {i, fewest - counts.begin()};
    }
    return emptiest;
  }

  MapFile const& file_;
  bool by_row_ = true;
  std::vector<std::vector<double>> axes_;
};

MapAxis add_axis(std::vector<double> const& values, std::vector<double>& coordinates) {
  MapAxis axis{static_cast<std::uint32_t>(coordinates.size()),
               static_cast<std::uint32_t>(values.size()), values.front(), values.back()};
  coordinates.insert(coordinates.end(), values.begin(), values.end());
  axis.cells_per_cm = (axis.count - 1) / (axis.high - axis.low);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::fabs((values[i] - axis.low) * axis.cells_per_cm - i) > 1e-7) axis.cells_per_cm = 0;
  }
  return axis;
}

/// The narrowest cell, unless that is a sliver that only makes an edge sharp.
double narrowest_cell(std::vector<double> const& values) {
  double narrowest = infinity;
  for (std::size_t i = 1; i < values.size(); ++i) {
    narrowest = min(narrowest, values[i] - values[i - 1]);
  }
  return max(narrowest, 1e-3 * (values.back() - values.front()) / (values.size() - 1));
}

Vec3 field_in_row(MapFile const& file, std::size_t row, double scale) {
  auto const component = [&](MapColumn const& column) {
    return column.values.empty() ? 0 : scale * column.values[row];
  };
  return {component(file.components[0]), component(file.components[1]),
          component(file.components[2])};
}

/// Appends the nodes in the order of the grid, and returns the strongest field.
double add_nodes(MapFile const& file, NodeFinder const& finder, double scale,
                 std::vector<FieldNode>& nodes) {
  if (finder.node_count() > finder.rows()) finder.refuse_gap();
  std::size_t const first = nodes.size();
  std::vector<bool> given(finder.node_count());
  if (first + given.size() > std::numeric_limits<std::int32_t>::max()) {
    throw InputError({file.path}, "the maps have over two thousand million nodes", "use fewer");
  }
  nodes.resize(first + given.size());
  bool const starts_on_axis = finder.axes().size() == 2 && finder.axes()[0][0] == 0;
  double peak = 0;
  for (std::size_t row = 0; row < finder.rows(); ++row) {
    NodeFinder::Indices const indices = finder.indices_of(row);
    std::size_t const node = finder.node_at(indices);
    if (given[node]) finder.refuse_repeat(row);
    given[node] = true;
    Vec3 field = field_in_row(file, row, scale);
    if (!(norm(field) <= strongest_field)) {
      throw InputError(
          file.where(row),
          fmt::format("the field at {} is over a million tesla", finder.describe(indices)),
          "check its unit and the scale");
    }
    if (starts_on_axis && indices[0] == 0) field = {0, 0, field.z};  // by symmetry
    peak = max(peak, norm(field));
    nodes[first + node] = {static_cast<float>(field.x), static_cast<float>(field.y),
                           static_cast<float>(field.z)};
  }
  return peak;
}

}  // namespace

MapGrid MapTables::add(MapFile const& file, double scale, Vec3 origin) {
  NodeFinder const finder(file);
  std::vector<std::vector<double>> const& axes = finder.axes();
  MapGrid grid;
  grid.origin = origin;
  grid.first_node = nodes.size();
  grid.peak = add_nodes(file, finder, scale, nodes);
  grid.x = add_axis(axes.front(), coordinates);
  if (axes.size() == 3) grid.y = add_axis(axes[1], coordinates);
  grid.z = add_axis(axes.back(), coordinates);
  grid.cell_size = infinity;
  double reach = norm(origin);
  for (std::vector<double> const& axis : axes) {
    grid.cell_size = min(grid.cell_size, narrowest_cell(axis));
    reach += max(-axis.front(), axis.back());
  }
  grid.margin = 1e-14 * reach;
  return grid;
}

}  // namespace fluence::transport
