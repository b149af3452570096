#pragma once

#include "transport/gdml/names.hpp"

namespace fluence::transport::gdml {

struct Matrix {
  std::size_t columns = 0;
  std::vector<double> values;

  std::size_t rows() const { return values.size() / columns; }
  double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
};

/// The <matrix> definitions read so far. As in Geant4, m[1,2] is also named m_0_1.
class Matrices {
 public:
  using Evaluate = std::function<double(std::string_view)>;

  void read(Node const& node, Evaluate const& evaluate);

  /// The value of a name such as m_0_1 if there is such a matrix. Refuses wrong indices.
  std::optional<double> find_element(Node const& user, std::string_view name) const;

  Catalogue<Matrix> const& all() const { return matrices_; }

 private:
  double element(Node const& user, std::uint32_t number, std::vector<double> indices) const;

  Catalogue<Matrix> matrices_{"matrix", Names::Rule::local};
};

}  // namespace fluence::transport::gdml
