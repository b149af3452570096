#pragma once

#include "exec/subwarp.hpp"
#include "radiation/sweep/cell/boundary_inflow.hpp"
#include "radiation/sweep/cell/corner.hpp"

namespace fluence::radiation {

/// Solves a hexahedron for one angle and group, with a lane for each corner. With few groups that
/// reads memory in longer runs than a thread for each zone does, and takes far fewer steps in turn.
///
/// A corner's closure does not depend on what its mates pass to it. So all corners are solved at
/// once without that, and what is left is a small triangular system. The lanes of a warp make each
/// call together; those with no zone to solve repeat another's, and are not `active`.
template <bool IsSecondOrder>
class CornerLanes {
  using Lanes8 = exec::Subwarp<8>;
  static constexpr std::uint32_t held = Lanes8::held;

 public:
  static constexpr std::uint32_t threads = Lanes8::threads;

  /// Does all that needs no inflow. `flows` are those of `zone`, and `thread` counts among the
  /// zone's threads.
  FLUENCE_FUNCTION CornerLanes(ZoneTask<1>& zone, ZoneFlows& flows, std::uint32_t thread)
      : zone_(zone), first_(thread * held) {
    Lanes<1> isotropic[held];
    Lanes<1> old[held];
    zone.read_sources(
        held, [&](std::uint32_t i) { return first_ + i; }, isotropic, old);
    flows.find<3>(zone.domain(), zone.visit(), 8,
                  zone.sweep().state.ordinates[zone.angle()].direction, thread, threads);
    zone.read_opacity();
    Lanes8::sync();

    double sources[held];
    for (std::uint32_t i = 0; i < held; ++i) sources[i] = (isotropic[i] + old[i])[0];
    for (std::uint32_t i = 0; i < held; ++i) {
      CornerProblem<3, 1>& problem = problems_[i];
      problem.corner = first_ + i;
      problem.isotropic = isotropic[i];
      problem.old = old[i];
      problem.inflow = 0;
      FLUENCE_UNROLL
      for (int k = 0; k < 3; ++k) {
        double const inner = zone.inner_flow(3 * problem.corner + k);
        problem.sides[k] = k;
        problem.outer[k] = zone.outer_flow(3 * problem.corner + k);
        problem.inner[k] = max(inner, 0.0);
        problem.feeds[k] = true;  // so that the lanes do not branch apart
        problem.beyond[k] = Lanes8::partner(sources, i, mate_bits(k));
        from_mate_[i][k] = max(-inner, 0.0);
      }
    }
  }

  /// Takes the inflow from the front, and puts the outflow there.
  FLUENCE_FUNCTION void solve(bool is_active) {
    if (is_active) let_in(zone_, 3 * first_, 3 * (first_ + held));
    if constexpr (IsSecondOrder) Lanes8::sync();  // which reads its mates' inflow too

    CornerProblem<3, 1>::Solution found[held];
    double passed[3][held];
    for (std::uint32_t i = 0; i < held; ++i) {
      CornerProblem<3, 1>& problem = problems_[i];
      FLUENCE_UNROLL
      for (int k = 0; k < 3; ++k) {
        problem.upwind[k] = problem.outer[k] < 0 ? zone_.upwind_flux(3 * problem.corner + k) : 0;
      }
      found[i] = problem.solve(zone_, IsSecondOrder);
      FLUENCE_UNROLL
      for (int k = 0; k < 3; ++k) passed[k][i] = found[i].passed[k][0];
    }
    double rises[held];
    find_rises(found, passed, is_active, rises);

    Lanes8::sync();  // the outflow may take the inflow's places
    for (std::uint32_t i = 0; i < held && is_active; ++i) {
      rest_[i] = found[i].rest[0] + rises[i];
      flux_[i] = zone_.baseline(problems_[i].isotropic)[0] + rest_[i];
      FLUENCE_UNROLL
      for (int k = 0; k < 3; ++k) {
        if (problems_[i].outer[k] > 0) *zone_.on_face(3 * (first_ + i) + k) = flux_[i];
      }
    }
    if (is_active) let_out(zone_, 3 * first_, 3 * (first_ + held));
  }

  /// After an active `solve`: adds to the scalar flux, and stores the angular flux.
  FLUENCE_FUNCTION void store() const {
    for (std::uint32_t i = 0; i < held; ++i) zone_.store(first_ + i, flux_[i], rest_[i]);
  }

 private:
  /// In which a corner's number differs from its mate's along an axis.
  FLUENCE_FUNCTION static std::uint32_t mate_bits(int axis) { return cube_place(1U << axis); }

  /// How much each corner's flux rises by what its mates pass on. Each round takes that one corner
  /// further; a twisted zone's corners may feed each other in a ring.
  FLUENCE_FUNCTION void find_rises(CornerProblem<3, 1>::Solution const (&found)[held],
                                   double const (&passed)[3][held], bool is_active,
                                   double (&rises)[held]) const {
    constexpr int fewest_rounds = 3;
    constexpr int most_rounds = 400;
    double direct[held];
    double shares[held][3];
    for (std::uint32_t i = 0; i < held; ++i) {
      double const response = exec::quotient(1, found[i].loss[0]);
      double inflow = 0;
      FLUENCE_UNROLL
      for (int k = 0; k < 3; ++k) {
        inflow += Lanes8::partner(passed[k], i, mate_bits(k));
        shares[i][k] = response * from_mate_[i][k];
      }
      rises[i] = direct[i] = response * inflow;
    }
    for (int round = 1; round < most_rounds; ++round) {
      double next[held];
      bool has_changed = false;
      for (std::uint32_t i = 0; i < held; ++i) {
        next[i] = direct[i];
        FLUENCE_UNROLL
        for (int k = 0; k < 3; ++k) {
          next[i] = multiply_add(shares[i][k], Lanes8::partner(rises, i, mate_bits(k)), next[i]);
        }
        has_changed = has_changed || std::abs(next[i] - rises[i]) > 1e-15 * std::abs(next[i]);
      }
      for (std::uint32_t i = 0; i < held; ++i) rises[i] = next[i];
      if (round >= fewest_rounds && !Lanes8::any_in_warp(is_active && has_changed)) return;
    }
  }

  ZoneTask<1> const& zone_;
  std::uint32_t first_;  ///< this thread's first corner
  CornerProblem<3, 1> problems_[held];
  double from_mate_[held][3];  ///< the flows in through the inner faces
  double flux_[held] = {};
  double rest_[held] = {};
};

}  // namespace fluence::radiation
