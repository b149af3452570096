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

    std::vector<Vec3> normals = {};  ///< of each table
  };

  /// The number of the table for this unit normal.
  std::uint32_t find(Vec3 normal);

  /// Makes these the tables of the normals that have been found, unless they are already.
  void update(Problem const& problem, Tables& tables) const;

 private:
  std::map<std::array<double, 3>, std::uint32_t> numbers_;
  std::vector<Vec3> normals_;
};

}  // namespace fluence::radiation
