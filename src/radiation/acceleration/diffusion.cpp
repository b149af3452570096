#include "radiation/acceleration/diffusion.hpp"

#include "exec/reduce.hpp"

namespace fluence::radiation {

using Arrays = DiffusionSolver::Arrays;

/// The conductance between a corner and what is beyond an outer face. An open border passes half of
/// the flux if the corner is thin (Marshak's condition), and a quarter if it is thick.
FLUENCE_FUNCTION double conductance(DomainView const& domain, Side const& side, double volume,
                                    double coefficient) {
  if (domain.is_interior(side)) return 0.25 * side.area();
  if (!domain.is_open(side)) return 0;
  return 0.25 * side.area() * (1 + 1 / (1 + volume / (3 * coefficient * side.area())));
}

/// The preconditioner divides by the matrix's diagonal twice: for each corner, and for all the
/// corners at a vertex moving as one. In thick zones those are held together far more tightly than
/// they are tied to other vertices, and the first alone would barely move them.
struct FindDiagonals {
  DomainView domain;
  Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    DiffusionProblem const& problem = arrays.problem;
    double const volume = domain.corners[c].volume;
    double const own = problem.coefficient[c] / (4 * volume);
    double both = problem.removal[c] * volume;
    double corner_alone = 0;
    Vec3 inner;
    Vec3 outer;
    for (Side const& side : domain.sides_of(c)) {
      inner = inner + side.inner;
      both += problem.coefficient[side.mate] * dot(side.inner, side.inner) /
              (4 * domain.corners[side.mate].volume);
      double const passes = conductance(domain, side, volume, problem.coefficient[c]);
      if (domain.is_interior(side)) {
        outer = outer + side.outer;
        corner_alone +=
            passes + problem.coefficient[side.across] * square(side.area()) / (4 * volume);
      } else {
        both += passes;
      }
    }
    arrays.diagonal[c] = both + corner_alone + own * dot(inner + outer, inner + outer);
    exec::add(&arrays.vertex_diagonal[arrays.vertex_of[c]], both + own * dot(inner, inner));
    exec::add(&arrays.vertex_source[arrays.vertex_of[c]], problem.source[c]);
  }
};

FLUENCE_FUNCTION double preconditioned_source(Arrays const& arrays, std::uint32_t c) {
  if (arrays.diagonal[c] == 0) return 0;
  std::uint32_t const vertex = arrays.vertex_of[c];
  return arrays.problem.source[c] / arrays.diagonal[c] +
         arrays.vertex_source[vertex] / arrays.vertex_diagonal[vertex];
}

struct MeasureSource {
  Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    sums[0] += arrays.problem.source[c] * preconditioned_source(arrays, c);
  }
};

struct TurnDirection {
  Arrays arrays;
  double memory;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    arrays.direction[c] = preconditioned_source(arrays, c) + memory * arrays.direction[c];
  }
};

struct FindCurrents {
  DomainView domain;
  Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    Span<double> const f = arrays.direction;
    Vec3 sum;
    for (Side const& side : domain.sides_of(c)) {
      sum = sum + (f[side.mate] - f[c]) * side.inner;
      if (domain.is_interior(side)) sum = sum + (f[side.across] - f[c]) * side.outer;
    }
    arrays.current[c] = (arrays.problem.coefficient[c] / (2 * domain.corners[c].volume)) * sum;
  }
};

struct FindProduct {
  DomainView domain;
  Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    Span<double> const f = arrays.direction;
    double const volume = domain.corners[c].volume;
    Vec3 const current = arrays.current[c];
    double loss = arrays.problem.removal[c] * volume * f[c];
    for (Side const& side : domain.sides_of(c)) {
      loss -= 0.5 * dot(side.inner, current + arrays.current[side.mate]);
      double jump = f[c];
      if (domain.is_interior(side)) {
        loss -= 0.5 * dot(side.outer, current + arrays.current[side.across]);
        jump -= f[side.across];
      }
      loss += conductance(domain, side, volume, arrays.problem.coefficient[c]) * jump;
    }
    arrays.product[c] = loss;
    sums[0] += loss * f[c];
  }
};

struct Descend {
  Arrays arrays;
  double length;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    arrays.problem.solution[c] += length * arrays.direction[c];
    arrays.problem.source[c] -= length * arrays.product[c];
    exec::add(&arrays.vertex_source[arrays.vertex_of[c]], arrays.problem.source[c]);
  }
};

struct AddFromNeighbours {
  Arrays arrays;
  Span<double> of_vertices;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    exec::add(&of_vertices[arrays.shared_vertices[i]], arrays.from_neighbours[i]);
  }
};

namespace {

/// The solution is only a correction, so the residual need not fall far.
constexpr double reduction = 1e-3;
constexpr int most_iterations = 5000;

template <class Place>
Arrays lay_out(Place& place, Domain const& domain) {
  std::size_t const corners = domain.corner_count();
  std::size_t const with_ghosts = corners + domain.shared_count;
  return {
      .problem = {place.zeros(with_ghosts), place.zeros(corners), place.zeros(corners),
                  place.zeros(corners)},
      .direction = place.zeros(with_ghosts),
      .current = place.template zeros<Vec3>(with_ghosts),
      .product = place.zeros(corners),
      .diagonal = place.zeros(corners),
      .vertex_of = place(domain.vertices.of_corner),
      .shared_vertices = place(domain.vertices.shared),
      .vertex_diagonal = place.zeros(domain.vertices.count),
      .vertex_source = place.zeros(domain.vertices.count),
      .from_neighbours = place.zeros(domain.vertices.shared.size()),
  };
}

}  // namespace

DiffusionSolver::DiffusionSolver(State& state, Domain const& domain)
    : state_(state),
      arrays_(lay_out(memory_, domain)),
      vertex_halo_(domain.vertices.neighbours, 1) {}

std::size_t DiffusionSolver::bytes(Domain const& domain) {
  exec::Measurer measurer;
  lay_out(measurer, domain);
  return Halo::bytes(domain.vertices.neighbours, 1) + measurer.bytes;
}

void DiffusionSolver::add_across_ranks(Span<double> of_vertices) {
  vertex_halo_.swap(of_vertices.data, arrays_.shared_vertices, arrays_.from_neighbours.data, 1);
  exec::launch("add_vertices", vertex_halo_.items(), AddFromNeighbours{arrays_, of_vertices});
}

void DiffusionSolver::solve() {
  DomainView const& domain = state_.view().domain;
  std::uint32_t const corners = domain.corner_count;
  auto const total = [&](char const* name, auto const& kernel) {
    auto sums = exec::sum<1>(name, corners, kernel, state_.view().scratch);
    state_.world().sum(sums);
    return sums[0];
  };

  for (Span<double> const values : {arrays_.problem.solution, arrays_.direction,
                                    arrays_.vertex_diagonal, arrays_.vertex_source}) {
    exec::clear(values);
  }
  state_.update_ghosts(arrays_.problem.coefficient.data, 1);
  exec::launch("diagonals", corners, FindDiagonals{domain, arrays_});
  add_across_ranks(arrays_.vertex_diagonal);

  double goal = 0;
  double before = infinity;
  for (int iteration = 0; iteration < most_iterations; ++iteration, ++iterations_) {
    add_across_ranks(arrays_.vertex_source);
    double const residual = total("residual", MeasureSource{arrays_});
    if (iteration == 0) goal = square(reduction) * residual;
    if (!(residual > goal)) return;
    exec::launch("direction", corners, TurnDirection{arrays_, residual / before});
    before = residual;

    state_.update_ghosts(arrays_.direction.data, 1);
    exec::launch("currents", corners, FindCurrents{domain, arrays_});
    state_.update_ghosts(reinterpret_cast<double*>(arrays_.current.data), 3);
    double const curvature = total("product", FindProduct{domain, arrays_});
    if (!(curvature > 0)) return;
    exec::clear(arrays_.vertex_source);
    exec::launch("descend", corners, Descend{arrays_, residual / curvature});
  }
}

}  // namespace fluence::radiation
