#pragma once

#include <map>

#include "radiation/model/model.hpp"

namespace fluence::radiation {

/// Sums the power that crosses each of the mesh's named boundaries. None crosses a mirror.
class BoundaryFlows {
 public:
  explicit BoundaryFlows(Model const& model);

  /// The numbers that each flow has: one, or one for each group.
  std::size_t width() const { return width_; }

  /// This rank's GJ/ns, by boundary: the inflow, and then the outflow. `incoming` is laid out as in
  /// StateView, and `leakage` has `width` numbers for each wall.
  std::vector<double> powers(std::vector<double> const& incoming,
                             std::vector<double> const& leakage) const;

 private:
  struct Surface {
    std::vector<std::uint32_t> walls;           ///< counted from the domain's first
    std::map<std::uint32_t, double> exposures;  ///< of those that have each condition
  };

  std::size_t groups_;
  std::size_t width_;
  std::vector<Surface> surfaces_;
};

}  // namespace fluence::radiation
