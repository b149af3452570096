#pragma once

#include <array>
#include <map>

#include "radiation/problem/problem.hpp"
#include "radiation/quadrature/interpolation.hpp"

namespace fluence::radiation {

/// Numbers the directions that a rank's mirrors face in, and makes a table of reflection for each.
class MirrorTables {
 public:
  struct Tables {
    /// Table t gives the flux that leaves a mirror in pair p in its row t * pairs + p.
    Interpolation rows;
    std::size_t pairs = 0;

    /// Whether any ordinate lacks an image. If none does, each row has one term.
    bool interpolates = false;
  };

  /// The number of the table for this unit normal.
  std::uint32_t find(Vec3 normal);

  Tables build(Problem const& problem) const;

 private:
  std::map<std::array<double, 3>, std::uint32_t> numbers_;
  std::vector<Vec3> normals_;
};

}  // namespace fluence::radiation
