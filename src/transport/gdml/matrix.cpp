#include "transport/gdml/matrix.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace fluence::transport::gdml {

void Matrices::read(Node const& node, Evaluate const& evaluate) {
  matrices_.define(node, [&] {
    Matrix matrix;
    for (std::string_view const text : split(node.get("values"), " \t\r\n")) {
      if (!text.empty()) matrix.values.push_back(evaluate(text));
    }
    auto const size = static_cast<double>(matrix.values.size());
    double const columns = evaluate(node.get("coldim"));
    if (columns < 1 || columns > size || columns != std::round(columns) ||
        std::fmod(size, columns) != 0) {
      node.refuse(fmt::format("its {} values do not fill rows of {}", size, columns),
                  "correct coldim or the values");
    }
    matrix.columns = static_cast<std::size_t>(columns);
    return matrix;
  });
}

std::optional<double> Matrices::find_element(Node const& user, std::string_view name) const {
  std::vector<double> indices;
  while (indices.size() < 2) {
    std::size_t const mark = name.rfind('_');
    if (mark == name.npos) break;
    // An index below 1 leaves a minus sign, at which the name ends.
    std::optional const index = mark + 1 == name.size() ? -1 : parse_number(name.substr(mark + 1));
    if (!index) break;
    indices.insert(indices.begin(), *index);
    name = name.substr(0, mark);
    if (std::optional const number = matrices_.names().find(user, name)) {
      return element(user, *number, std::move(indices));
    }
  }
  return std::nullopt;
}

double Matrices::element(Node const& user, std::uint32_t number,
                         std::vector<double> indices) const {
  Matrix const& matrix = matrices_.at(number);
  std::size_t const rows = matrix.rows();
  if (indices.size() == 1 && rows == 1) indices.insert(indices.begin(), 0);
  if (indices.size() == 1 && matrix.columns == 1) indices.push_back(0);
  auto const is_below = [](double index, std::size_t size) {
    return index >= 0 && index < static_cast<double>(size);
  };
  if (indices.size() != 2 || !is_below(indices[0], rows) || !is_below(indices[1], matrix.columns)) {
    user.refuse(fmt::format("the matrix '{}' has no such element", matrices_.names().name(number)),
                fmt::format("use indices from [1,1] to [{},{}]", rows, matrix.columns));
  }
  return matrix.at(static_cast<std::size_t>(indices[0]), static_cast<std::size_t>(indices[1]));
}

}  // namespace fluence::transport::gdml
