#pragma once

#include "exec/block.hpp"
#include "radiation/acceleration/diffusion.hpp"
#include "radiation/acceleration/multigrid/cycle.hpp"

/// The kernels of DiffusionSolver. Each is for the corners, unless it says otherwise.
///
/// The preconditioner is the sum of two parts (an auxiliary space method: Xu, Computing 56 (1996)
/// 215). The inverse of the diagonal deals with differences between the corners at a vertex. A
/// multigrid cycle deals with those corners moving as one.
namespace fluence::radiation {

/// An open border passes half of the flux if the corner is thin (Marshak's condition), and a
/// quarter if it is thick.
FLUENCE_FUNCTION double open_conductance(double area, double volume, double coefficient) {
  return 0.25 * area * (1 + 1 / (1 + volume / (3 * coefficient * area)));
}

/// Adds a corner's source to its vertex's, and its own part of the residual.
FLUENCE_FUNCTION void restrict_source(DiffusionSolver::Arrays const& arrays, std::uint32_t c,
                                      double source, double* residual) {
  exec::add(&arrays.vertices.source[arrays.vertex_of[c]], source);
  residual[0] += source * (arrays.inverse_of(c) * source);
}

/// Finds the diagonal, and adds up the problem on the vertices, which must be zero.
struct BeginSolve {
  DomainView domain;
  DiffusionSolver::Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* residual) const {
    DiffusionMatrix const& matrix = arrays.matrix;
    DiffusionProblem const& problem = matrix.problem;
    double const volume = domain.corners[c].volume;
    double const coefficient = problem.coefficient[c];
    double removal = problem.removal[c] * volume;
    double diagonal = 0;
    Vec3 rise;
    for (Side const& side : domain.sides_of(c)) {
      rise = rise + side.inner;
      diagonal += problem.coefficient[side.mate] * dot(side.inner, side.inner) /
                  (4 * domain.corners[side.mate].volume);
      link_along(c, side);
      double const area = side.area();
      if (domain.is_interior(side)) {
        double const beyond = problem.coefficient[side.across];
        double const share = jump_share(coefficient, beyond);
        link_across(c, side, area, share * coefficient);
        rise = rise + share * side.outer;
        diagonal += area * (2 * half_penalty(share * coefficient * area / volume) +
                            square(2 - share) * beyond * area / (4 * volume));
      } else if (side.across >= domain.corner_count + domain.first_wall) {
        removal += (1 - domain.reflectance(side.across - domain.corner_count)) *
                   open_conductance(area, volume, coefficient);
      }
    }
    diagonal += removal + coefficient / (4 * volume) * dot(rise, rise);
    arrays.inverse_diagonal[c] =
        diagonal > 0 ? static_cast<float>(clamp(matrix.unit_area / diagonal, 1e-37, 1e37)) : 0;
    problem.removal[c] = removal;
    problem.solution[c] = arrays.direction[c] = 0;
    exec::add(&arrays.vertices.removal[arrays.vertex_of[c]], removal);
    restrict_source(arrays, c, problem.source[c], residual);
  }

  /// Adds the two-point conductance of an inner face.
  FLUENCE_FUNCTION void link_along(std::uint32_t c, Side const& side) const {
    double const area_squared = dot(side.inner, side.inner);
    if (area_squared == 0) return;
    std::uint32_t const to = arrays.vertex_of[side.mate];
    Vec3 const way = arrays.positions[to] - arrays.positions[arrays.vertex_of[c]];
    double const length_squared = dot(way, way);
    constexpr double least_cosine = 1e-6;  // a face that is askew must still conduct
    double const shape = max(dot(side.inner, way) / length_squared,
                             least_cosine * std::sqrt(area_squared / length_squared));
    Span<double> const coefficient = arrays.matrix.problem.coefficient;
    link(c, to, shape * (coefficient[c] + coefficient[side.mate]) / 2);
  }

  /// Adds that of an outer face, if it lies between vertices. In thin zones it is a few times an
  /// inner face's, so that the two in series conduct nearly as the zone does.
  FLUENCE_FUNCTION void link_across(std::uint32_t c, Side const& side, double area,
                                    double coefficient) const {
    bool const is_ghost = side.across >= domain.corner_count;
    std::uint32_t const border = side.across - domain.corner_count;
    std::uint32_t const to =
        is_ghost ? arrays.vertices.nodes + border : arrays.vertex_of[side.across];
    if (to == arrays.vertex_of[c]) return;
    double const volumes =
        domain.corners[c].volume +
        (is_ghost ? arrays.ghost_volumes[border] : domain.corners[side.across].volume);
    link(c, to, area * (0.25 + 3 * coefficient * area / volumes));
  }

  /// Adds to the edge from a corner's vertex to another, if there is one.
  FLUENCE_FUNCTION void link(std::uint32_t c, std::uint32_t to, double conductance) const {
    MultigridLevel const& vertices = arrays.vertices;
    std::uint32_t const from = arrays.vertex_of[c];
    for (std::uint32_t e = vertices.first_edge[from]; e < vertices.first_edge[from + 1]; ++e) {
      if (vertices.ends[e] == to) return exec::add(&vertices.conductance[e], conductance);
    }
  }
};

/// For each vertex, after a cycle: adds its part of the residual, and clears its source.
struct MeasureVertices {
  MultigridLevel vertices;

  FLUENCE_FUNCTION void operator()(std::uint32_t v, double* residual) const {
    residual[0] += vertices.source[v] * vertices.solution[v];
    vertices.source[v] = 0;
  }
};

/// For one thread: takes in the new residual, and tests it.
struct TestResidual {
  DiffusionSolver::Progress* progress;
  bool is_first;
  double reduction;

  FLUENCE_FUNCTION void operator()(std::uint32_t /*thread*/) const {
    DiffusionSolver::Progress& now = *progress;
    if (is_first) {
      now.goal = square(reduction) * now.new_residual;
      now.iterations = 0;
      now.is_done = false;
    } else if (!now.is_done) {
      ++now.all_iterations;
      if (++now.iterations > DiffusionSolver::usual_iterations) ++now.excess_iterations;
      now.is_done = !(now.curvature > 0) || now.iterations == DiffusionSolver::most_iterations;
    }
    if (!(now.new_residual > now.goal)) now.is_done = true;
    now.memory = is_first || now.is_done ? 0 : now.new_residual / now.residual;
    now.residual = now.new_residual;
    now.new_residual = now.curvature = 0;
  }
};

struct TurnDirection {
  DiffusionSolver::Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    double const inverse = arrays.inverse_of(c);
    double const preconditioned =
        inverse * arrays.matrix.problem.source[c] + arrays.vertices.solution[arrays.vertex_of[c]];
    arrays.direction[c] = preconditioned + arrays.progress->memory * arrays.direction[c];
    arrays.product[c] = 0;
  }
};

struct FindProduct {
  DomainView domain;
  DiffusionSolver::Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* curvature) const {
    curvature[0] += arrays.matrix.apply(
        domain, arrays.direction, c,
        [&](std::uint32_t to, double amount) { exec::add(&arrays.product[to], amount); });
  }
};

/// For each shared border: takes in what another rank's corner has added to its ghost.
struct AddFromGhosts {
  DomainView domain;
  Span<double> product;

  FLUENCE_FUNCTION void operator()(std::uint32_t border) const {
    double& ghost = product[domain.corner_count + border];
    exec::add(&product[domain.borders[border].corner], ghost);
    ghost = 0;
  }
};

struct Descend {
  DiffusionSolver::Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* residual) const {
    DiffusionSolver::Progress const& now = *arrays.progress;
    if (now.is_done || !(now.curvature > 0)) return;  // which the host may not have seen yet
    DiffusionProblem const& problem = arrays.matrix.problem;
    double const step = now.residual / now.curvature;
    double const solution = problem.solution[c] + step * arrays.direction[c];
    double const source = problem.source[c] - step * arrays.product[c];
    restrict_source(arrays, c, source, residual);
    problem.solution[c] = solution;
    problem.source[c] = source;
  }
};

/// The whole solve of a small problem on one rank, by one block of threads.
struct SolveInBlock {
  DomainView domain;
  DiffusionSolver::Arrays arrays;
  CoarseLevels levels;
  double reduction;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const {
    MultigridLevel const& vertices = arrays.vertices;
    DiffusionSolver::Progress* const progress = arrays.progress;
    std::uint32_t const corners = domain.corner_count;
    auto const clear = [&](Span<double> values) {
      for (std::uint32_t i = block.thread(); i < values.size; i += block.threads()) values[i] = 0;
    };
    clear(vertices.conductance);
    clear(vertices.removal);
    clear(levels.matrices);
    block.sync();
    block.sum(corners, BeginSolve{domain, arrays}, &progress->new_residual);
    coarsen_matrices_in(block, levels);
    for (bool is_first = true;; is_first = false) {
      cycle_in(block, levels);
      block.sum(vertices.nodes, MeasureVertices{vertices}, &progress->new_residual);
      block.for_each(1, TestResidual{progress, is_first, reduction});
      if (progress->is_done) return;
      block.for_each(corners, TurnDirection{arrays});
      block.sum(corners, FindProduct{domain, arrays}, &progress->curvature);
      block.sum(corners, Descend{arrays}, &progress->new_residual);
    }
  }
};

}  // namespace fluence::radiation
