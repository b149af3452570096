#include "transport/gdml/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fluence::transport::gdml {
namespace {

/// Geant4 inserts each row before the first whose energy is no lower.
PropertyTable::Curve curve_of(Matrix const& matrix, Location where) {
  std::vector<std::pair<double, double>> points;
  for (std::size_t row = matrix.rows(); row-- > 0;) {
    points.emplace_back(matrix.at(row, 0), matrix.at(row, 1));
  }
  std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
  PropertyTable::Curve curve{{}, {}, std::move(where)};
  for (auto const& [energy, value] : points) {
    curve.energies.push_back(energy);
    curve.values.push_back(value);
  }
  return curve;
}

void read_property(Node const& node, Defines const& defines, PropertyTable& table) {
  node.allow_attributes({"name", "ref"});
  std::string const name(plain_name(node.get("name")));
  if (!node.find("ref")) {
    node.warn("it has no 'ref', so it is ignored, as in Geant4", "name a <matrix> of its values");
    return;
  }
  Matrix const matrix = defines.matrix(node);
  if (matrix.columns == 1) {
    if (matrix.rows() > 1) {
      node.warn(fmt::format("its matrix has one column, so it is the constant {:g}, as in Geant4",
                            matrix.at(0, 0)),
                R"(give coldim="2" for pairs of an energy and a value)");
    }
    table.constants[name] = {matrix.at(0, 0), node.where()};
    return;
  }
  if (matrix.columns > 2) {
    node.warn("only two columns of its matrix are read, as in Geant4",
              R"(give coldim="2" for pairs of an energy and a value)");
  }
  table.curves[name] = curve_of(matrix, node.where());
  if (name == "RINDEX" && table.curves.erase("GROUPVEL") > 0) {
    node.warn("the GROUPVEL before it is derived anew, as in Geant4", "give GROUPVEL after RINDEX");
  }
}

}  // namespace

PropertyTable read_property_table(Node const& owner, Defines const& defines) {
  PropertyTable table;
  owner.for_each_child([&](Node const& child) {
    if (child.tag() == "property") read_property(child, defines, table);
  });
  return table;
}

bool have_same_values(PropertyTable const& one, PropertyTable const& other) {
  auto const same_curve = [](auto const& a, auto const& b) {
    return a.first == b.first && a.second.energies == b.second.energies &&
           a.second.values == b.second.values;
  };
  auto const same_constant = [](auto const& a, auto const& b) {
    return a.first == b.first && a.second.value == b.second.value;
  };
  return std::ranges::equal(one.curves, other.curves, same_curve) &&
         std::ranges::equal(one.constants, other.constants, same_constant);
}

}  // namespace fluence::transport::gdml
