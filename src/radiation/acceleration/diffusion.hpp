#pragma once

#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// A one-group diffusion problem on the corners: -div(D grad f) + removal f = source, with nothing
/// coming in through open borders.
struct DiffusionProblem {
  Span<double> coefficient;  ///< D, in cm; has ghosts
  Span<double> removal;      ///< 1/cm
  Span<double> source;       ///< times the corner's volume; the solve uses it up
  Span<double> solution;
};

/// Solves such problems by conjugate gradients, across all ranks.
///
/// The discretisation is the one that corner balance itself tends to in thick zones, so that it
/// predicts the sweep's slowest errors at any optical depth. A corner's gradient takes the mean of
/// the two sides' values on each face. A face passes the mean of their currents, and an outer face
/// also a quarter of the jump between them. That makes the matrix symmetric and positive.
class DiffusionSolver {
 public:
  DiffusionSolver(State& state, Domain const& domain);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Domain const& domain);

  /// For a kernel to fill.
  DiffusionProblem const& problem() const { return arrays_.problem; }

  void solve();

  std::uint64_t iterations() const { return iterations_; }

  struct Arrays {
    DiffusionProblem problem;
    Span<double> direction;  ///< has ghosts
    Span<Vec3> current;      ///< minus that of `direction`; has ghosts
    Span<double> product;    ///< the matrix times `direction`
    Span<double> diagonal;

    Span<std::uint32_t const> vertex_of;  ///< each corner
    Span<std::uint32_t const> shared_vertices;
    Span<double> vertex_diagonal;
    Span<double> vertex_source;  ///< the sum of its corners'
    Span<double> from_neighbours;
  };

 private:
  void add_across_ranks(Span<double> of_vertices);

  State& state_;
  exec::Uploader memory_;
  Arrays arrays_;
  Halo vertex_halo_;
  std::uint64_t iterations_ = 0;
};

}  // namespace fluence::radiation
