#pragma once

#include "radiation/sweep/cell/corner.hpp"

namespace fluence::radiation {

/// Upstream corner balance for a CPU, in a hexahedron whose corners have an upwind order.
///
/// The closure of an inner face needs no flux from inside the zone. So all twelve are found first,
/// and then the corners in turn. Which way each face flows is in coefficients and pointers, not in
/// branches, and each inner loop takes two vector registers of groups through a whole formula.
template <int N, bool IsSecondOrder>
class HexahedronByEdges {
  static constexpr int width = N < 2 * widest_register ? N : 2 * widest_register;
  using Real = Lanes<width>;

 public:
  /// `between(turn)` is called before each corner, for work that the solve can hide.
  template <class Between>
  static void solve(ZoneTask<N> const& zone, Between const& between) {
    HexahedronByEdges solver(zone);
    for (int axis = 0; axis < 3; ++axis) {
      for (int edge = 0; edge < 4; ++edge) solver.close_edge(axis, edge);
      between(axis);
    }
    for (std::uint32_t turn = 0; turn < 8; ++turn) {
      solver.balance(zone.corner_in_turn(turn, 8));
      between(3 + turn);
    }
    solver.pass_on();
  }

  static constexpr std::uint32_t pauses = 11;  ///< the calls of `between`

 private:
  static constexpr std::uint32_t lower_corners[3][4] = {{0, 3, 4, 7}, {0, 1, 4, 5}, {0, 1, 2, 3}};
  alignas(32) static constexpr double zeros[N] = {};

  static std::uint32_t mate_of(std::uint32_t c, int axis) { return c ^ cube_place(1U << axis); }

  explicit HexahedronByEdges(ZoneTask<N> const& zone) : zone_(zone) {
    zone.opacity().store(opacity_);
    zone.baseline(1).store(baseline_share_);
    zone.unmatched(1, 0).store(unmatched_share_);
    for (std::uint32_t s = 0; s < 24; ++s) {
      double const* const either[2] = {zeros, zone.on_face(s)};
      upwind_[s] = either[zone.outer_flow(s) < 0 ? 1 : 0];
    }
    for (std::uint32_t c = 0; c < 8; ++c) {
      double const* const isotropic = zone.isotropic_source(c);
      isotropic_[c] = isotropic != nullptr ? isotropic : zeros;
      solved_[c] = zeros;
      zone.old_source(c).store(old_[c]);
      for (int i = 0; i < N; i += width) {
        (Real::load(isotropic_[c] + i) + Real::load(old_[c] + i)).store(source_[c] + i);
      }
    }
  }

  /// Finds the excess flow of `excess_flow` through the inner face that an edge crosses.
  void close_edge(int axis, int edge) {
    std::uint32_t const lower = lower_corners[axis][edge];
    double const signed_flow = zone_.inner_flow(3 * lower + axis);
    std::uint32_t const upper = mate_of(lower, axis);
    std::uint32_t const from = lower ^ ((lower ^ upper) & -std::uint32_t{signed_flow < 0});
    std::uint32_t const to = lower ^ upper ^ from;
    double const flow = std::abs(signed_flow);
    double const volume = zone_.volume(from);
    double* const excess = excess_[4 * axis + edge];
    excess_of_[3 * from + axis] = excess_of_[3 * to + axis] = excess;
    excess_sign_[3 * from + axis] = -1;
    excess_sign_[3 * to + axis] = 1;

    if (flow == 0 || !(zone_.outer_flow(3 * from + axis) < 0)) {  // the closure's g is 0
      Lanes<N> const rise = Lanes<N>::load(source_[to]) - Lanes<N>::load(source_[from]);
      (0.5 * flow * zone_.mean_free_path() * rise).store(excess);
      return;
    }
    double const* const opposite = upwind_[3 * from + axis];
    double const* beside[2] = {};
    double sideways[2] = {};
    double fade = 1;
    if constexpr (IsSecondOrder) {  // see `along_edge`
      double steepest = 4 * flow;
      for (int step = 0; step < 2; ++step) {
        int const other = (axis + 1 + step) % 3;
        double const inner = zone_.inner_flow(3 * from + other);
        steepest = max(steepest, std::abs(inner));
        sideways[step] = -0.5 * inner / volume;
        beside[step] = upwind_[3 * mate_of(from, other) + axis];
        if (beside[step] == zeros) beside[step] = opposite;
      }
      fade = 4 * flow / steepest;
    }
    // The bound keeps the fourth power of a grazing face's depth finite.
    double const path = min(volume / flow, 1e40 * zone_.width());
    for (int i = 0; i < N; i += width) {
      Real const opacity = Real::load(opacity_ + i);
      Real const source = Real::load(source_[from] + i);
      Real const inflow = Real::load(opposite + i);
      Real streaming = multiply_add(-opacity, inflow, source);
      if constexpr (IsSecondOrder) {
        streaming = multiply_add(sideways[0], Real::load(beside[0] + i) - inflow, streaming);
        streaming = fade * multiply_add(sideways[1], Real::load(beside[1] + i) - inflow, streaming);
      }
      Real const rise = Real::load(source_[to] + i) - source;
      (volume * excess_per_volume(path * opacity, streaming, rise)).store(excess + i);
    }
  }

  void balance(std::uint32_t c) {
    double const volume = zone_.volume(c);
    double outflow = 0;
    double from_outside[3];
    double from_mate[3];
    double const* mates[3];
    for (int k = 0; k < 3; ++k) {
      double const outer = zone_.outer_flow(3 * c + k);
      double const inner = zone_.inner_flow(3 * c + k);
      from_outside[k] = 0.5 * (std::abs(outer) - outer);
      from_mate[k] = 0.5 * (std::abs(inner) - inner);
      outflow += (outer + from_outside[k]) + (inner + from_mate[k]);
      mates[k] = solved_[mate_of(c, k)];
    }
    alignas(32) double rests[N];
    for (int i = 0; i < N; i += width) {
      Real const response = 1 / multiply_add(volume, Real::load(opacity_ + i), outflow);
      Real const isotropic = Real::load(isotropic_[c] + i);
      Real const baseline = Real::load(baseline_share_ + i) * isotropic;
      Real gain = volume * multiply_add(Real::load(unmatched_share_ + i), isotropic,
                                        Real::load(old_[c] + i));
      Real flows = -outflow * baseline;
      for (int k = 0; k < 3; ++k) {
        gain = multiply_add(excess_sign_[3 * c + k], Real::load(excess_of_[3 * c + k] + i), gain);
        flows = multiply_add(from_outside[k], Real::load(upwind_[3 * c + k] + i), flows);
      }
      for (int k = 0; k < 3; ++k)
        flows = multiply_add(from_mate[k], Real::load(mates[k] + i), flows);
      Real const rest = response * (gain + flows);
      rest.store(rests + i);
      (baseline + rest).store(flux_[c] + i);
    }
    solved_[c] = flux_[c];
    zone_.store(c, Lanes<N>::load(flux_[c]), Lanes<N>::load(rests));
  }

  void pass_on() const {
    std::uint32_t leaving[24];
    std::uint32_t count = 0;
    for (std::uint32_t s = 0; s < 24; ++s) {
      leaving[count] = s;
      count += zone_.outer_flow(s) > 0 ? 1 : 0;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      Lanes<N>::load(flux_[leaving[i] / 3]).store(zone_.on_face(leaving[i]));
    }
  }

  ZoneTask<N> const& zone_;

  // By group.
  alignas(32) double opacity_[N];
  alignas(32) double baseline_share_[N];  ///< of the isotropic source
  alignas(32) double unmatched_share_[N];

  // By corner.
  alignas(32) double old_[8][N];
  alignas(32) double source_[8][N];  ///< both together
  alignas(32) double flux_[8][N];
  double const* isotropic_[8];
  double const* solved_[8];  ///< its flux, or zeros until that is known

  alignas(32) double excess_[12][N];

  // By side.
  double const* upwind_[24];  ///< zeros where nothing flows in
  double const* excess_of_[24];
  double excess_sign_[24];  ///< 1 if the excess flows in
};

}  // namespace fluence::radiation
