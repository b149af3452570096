#pragma once

#include "exec/graph.hpp"
#include "radiation/acceleration/diffusion_matrix.hpp"
#include "radiation/acceleration/multigrid/multigrid.hpp"
#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// Solves diffusion problems by conjugate gradients with a multigrid preconditioner, across all
/// ranks.
class DiffusionSolver {
 public:
  /// `extent` is the size of the whole mesh.
  DiffusionSolver(State& state, Domain const& domain, double extent);

  /// What the constructor allocates on the device.
  static std::size_t bytes(parallel::World const& world, Domain const& domain);

  /// Takes the areas, volumes and positions of a domain, which the state has too.
  void follow_nodes(Domain const& domain);

  /// For a kernel to fill.
  DiffusionProblem const& problem() const { return arrays_.matrix.problem; }

  /// Iterates until the preconditioned residual, which is close to the error in the matrix's own
  /// norm, has fallen to `reduction` of the first.
  void solve(double reduction);

  /// In all solves. Waits for the device.
  std::uint64_t iterations() const { return read_progress().all_iterations; }

  static constexpr std::uint32_t usual_iterations = 16;
  static constexpr std::uint32_t most_iterations = 1000;

  /// The numbers of conjugate gradients, which stay on the device.
  struct Progress {
    double new_residual = 0;  ///< is being summed: the source times the preconditioned source
    double curvature = 0;     ///< likewise: the direction times the matrix times the direction
    double residual = 0;
    double goal = 0;
    double memory = 0;  ///< the share of the last direction in the next
    std::uint64_t all_iterations = 0;
    std::uint64_t excess_iterations = 0;  ///< beyond the usual number of each solve
    std::uint32_t iterations = 0;         ///< of this solve
    bool is_done = false;
  };

  struct Arrays {
    DiffusionMatrix matrix;
    Span<double> direction;        ///< has ghosts
    Span<double> product;          ///< the matrix times `direction`; has ghosts
    Span<float> inverse_diagonal;  ///< times the matrix's unit of area
    Progress* progress = nullptr;

    Span<std::uint32_t const> vertex_of;  ///< each corner
    Span<Vec3> positions;                 ///< of the vertices
    Span<double> ghost_volumes;
    MultigridLevel vertices = {};

    double per_area = 1 / matrix.unit_area;

    FLUENCE_FUNCTION double inverse_of(std::uint32_t c) const {
      return inverse_diagonal[c] * per_area;
    }
  };

 private:
  Progress read_progress() const;
  void add_across_ranks(double* sum) const;
  void adapt();
  void precondition(bool is_first, double reduction);
  void iterate();

  State& state_;
  Multigrid multigrid_;
  exec::Uploader memory_;
  Arrays arrays_;
  Halo halo_;
  std::optional<exec::Graph> iteration_;  ///< on one rank
  Progress seen_;                         ///< when the host last looked
  std::uint64_t excess_to_adapt_at_ = 0;
  std::uint64_t solves_ = 0;
};

}  // namespace fluence::radiation
