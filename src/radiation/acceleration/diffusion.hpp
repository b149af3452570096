#pragma once

#include "radiation/acceleration/diffusion_matrix.hpp"
#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// Solves diffusion problems by conjugate gradients, across all ranks.
class DiffusionSolver {
 public:
  /// `extent` is the size of the whole mesh.
  DiffusionSolver(State& state, Domain const& domain, double extent);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Domain const& domain);

  /// For a kernel to fill.
  DiffusionProblem const& problem() const { return arrays_.matrix.problem; }

  /// Iterates until the residual has fallen to `reduction` of the source.
  void solve(double reduction);

  std::uint64_t iterations() const { return iterations_; }

  struct Arrays {
    DiffusionMatrix matrix;
    Span<double> direction;        ///< has ghosts
    Span<double> product;          ///< the matrix times `direction`; has ghosts
    Span<float> inverse_diagonal;  ///< times the matrix's unit of area

    Span<std::uint32_t const> vertex_of;  ///< each corner
    Span<std::uint32_t const> shared_vertices;
    Span<double> vertex_diagonal;
    Span<double> vertex_source;  ///< the sum of its corners'
    Span<double> from_neighbours;
  };

 private:
  void add_across_ranks(Span<double> of_vertices);
  void add_across_ranks(double* sum) const;
  void measure_source(double* residual);
  void iterate(double const* residual, double const* before, double* curvature);

  State& state_;
  exec::Uploader memory_;
  Arrays arrays_;
  Halo corner_halo_;
  Halo vertex_halo_;
  std::uint64_t iterations_ = 0;
};

}  // namespace fluence::radiation
