#include "radiation/acceleration/diffusion.hpp"

#include "exec/reduce.hpp"

namespace fluence::radiation {

using Arrays = DiffusionSolver::Arrays;

struct LinkCorners {
  DomainView domain;
  DiffusionMatrix matrix;

  FLUENCE_FUNCTION ShortArea shortened(Vec3 area) const {
    area = (1 / matrix.unit_area) * area;
    return {static_cast<float>(area.x), static_cast<float>(area.y), static_cast<float>(area.z)};
  }

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    for (auto s = domain.corners[c].first_side; s < domain.corners[c + 1].first_side; ++s) {
      Side const& side = domain.sides[s];
      matrix.outer[s] = domain.is_interior(side) ? OuterLink{shortened(side.outer), side.across}
                                                 : OuterLink{{}, c};
      matrix.inner[s] = shortened(side.inner);
      matrix.to_mate[s] = static_cast<std::int8_t>(side.mate - c);
    }
  }
};

/// An open border passes half of the flux if the corner is thin (Marshak's condition), and a
/// quarter if it is thick.
FLUENCE_FUNCTION double open_conductance(double area, double volume, double coefficient) {
  return 0.25 * area * (1 + 1 / (1 + volume / (3 * coefficient * area)));
}

/// The preconditioner divides by the matrix's diagonal twice: for each corner, and for all the
/// corners at a vertex moving as one. In thick zones those are held together far more tightly than
/// they are tied to other vertices, and the first alone would barely move them.
struct FindDiagonals {
  DomainView domain;
  Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    DiffusionProblem const& problem = arrays.matrix.problem;
    double const volume = domain.corners[c].volume;
    double const own = problem.coefficient[c] / (4 * volume);
    double removal = problem.removal[c] * volume;
    double by_mates = 0;
    double corner_alone = 0;
    Vec3 inner;
    Vec3 outer;
    for (Side const& side : domain.sides_of(c)) {
      inner = inner + side.inner;
      by_mates += problem.coefficient[side.mate] * dot(side.inner, side.inner) /
                  (4 * domain.corners[side.mate].volume);
      double const area = side.area();
      if (domain.is_interior(side)) {
        outer = outer + side.outer;
        corner_alone += 0.25 * area * (1 + problem.coefficient[side.across] * area / volume);
      } else if (domain.is_open(side)) {
        removal += open_conductance(area, volume, problem.coefficient[c]);
      }
    }
    problem.removal[c] = removal;
    double const both = removal + by_mates;
    double const diagonal = both + corner_alone + own * dot(inner + outer, inner + outer);
    arrays.inverse_diagonal[c] =
        diagonal > 0 ? static_cast<float>(clamp(arrays.matrix.unit_area / diagonal, 1e-37, 1e37))
                     : 0;
    exec::add(&arrays.vertex_diagonal[arrays.vertex_of[c]], both + own * dot(inner, inner));
    exec::add(&arrays.vertex_source[arrays.vertex_of[c]], problem.source[c]);
  }
};

struct Preconditioner {
  Arrays arrays;
  double per_area = 1 / arrays.matrix.unit_area;

  FLUENCE_FUNCTION double of_source(std::uint32_t c) const {
    std::uint32_t const vertex = arrays.vertex_of[c];
    double const inverse = arrays.inverse_diagonal[c] * per_area;
    double const value = arrays.matrix.problem.source[c] * inverse +
                         arrays.vertex_source[vertex] / arrays.vertex_diagonal[vertex];
    return inverse > 0 ? value : 0;
  }
};

struct MeasureSource {
  Preconditioner preconditioner;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    sums[0] += preconditioner.arrays.matrix.problem.source[c] * preconditioner.of_source(c);
  }
};

/// The ratio of two sums. They are positive unless nothing is left to solve, which the host may
/// not have seen yet.
struct Ratio {
  double const* above;
  double const* below;

  FLUENCE_FUNCTION double value() const { return *above > 0 && *below > 0 ? *above / *below : 0; }
};

struct TurnDirection {
  Preconditioner preconditioner;
  Ratio memory;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    Arrays const& arrays = preconditioner.arrays;
    arrays.direction[c] = preconditioner.of_source(c) + memory.value() * arrays.direction[c];
    arrays.product[c] = 0;
  }
};

struct FindProduct {
  DomainView domain;
  Arrays arrays;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    sums[0] += arrays.matrix.apply(
        domain, arrays.direction, c,
        [&](std::uint32_t to, double amount) { exec::add(&arrays.product[to], amount); });
  }
};

/// Takes in what other ranks' corners have added to their ghosts of this rank's.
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
  Arrays arrays;
  Ratio length;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    DiffusionProblem const& problem = arrays.matrix.problem;
    double const step = length.value();
    double const solution = problem.solution[c] + step * arrays.direction[c];
    double const source = problem.source[c] - step * arrays.product[c];
    exec::add(&arrays.vertex_source[arrays.vertex_of[c]], source);
    problem.solution[c] = solution;
    problem.source[c] = source;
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

constexpr int most_iterations = 5000;

template <class Place>
Arrays lay_out(Place& place, Domain const& domain, double extent) {
  std::size_t const corners = domain.corner_count();
  std::size_t const with_ghosts = corners + domain.shared_count;
  return {
      .matrix = {.problem = {place.zeros(with_ghosts), place.zeros(corners), place.zeros(corners),
                             place.zeros(corners)},
                 .outer = place.template zeros<OuterLink>(domain.sides.size()),
                 .inner = place.template zeros<ShortArea>(domain.sides.size()),
                 .to_mate = place.template zeros<std::int8_t>(domain.sides.size()),
                 .unit_area = square(extent)},
      .direction = place.zeros(with_ghosts),
      .product = place.zeros(with_ghosts),
      .inverse_diagonal = place.template zeros<float>(corners),
      .vertex_of = place(domain.vertices.of_corner),
      .shared_vertices = place(domain.vertices.shared),
      .vertex_diagonal = place.zeros(domain.vertices.count),
      .vertex_source = place.zeros(domain.vertices.count),
      .from_neighbours = place.zeros(domain.vertices.shared.size()),
  };
}

}  // namespace

DiffusionSolver::DiffusionSolver(State& state, Domain const& domain, double extent)
    : state_(state),
      arrays_(lay_out(memory_, domain, extent)),
      corner_halo_(domain.neighbours, 1),
      vertex_halo_(domain.vertices.neighbours, 1) {
  DomainView const& mesh = state.view().domain;
  exec::launch("link_corners", mesh.corner_count, LinkCorners{mesh, arrays_.matrix});
}

std::size_t DiffusionSolver::bytes(Domain const& domain) {
  exec::Measurer measurer;
  lay_out(measurer, domain, 1);
  return Halo::bytes(domain.neighbours, 1) + Halo::bytes(domain.vertices.neighbours, 1) +
         measurer.bytes;
}

void DiffusionSolver::add_across_ranks(Span<double> of_vertices) {
  vertex_halo_.swap(of_vertices.data, arrays_.shared_vertices, arrays_.from_neighbours.data, 1);
  exec::launch("add_vertices", vertex_halo_.items(), AddFromNeighbours{arrays_, of_vertices});
}

void DiffusionSolver::add_across_ranks(double* sum) const {
  if (state_.world().size() == 1) return;
  std::array<double, 1> total{};
  exec::copy_bytes(total.data(), sum, sizeof(total));
  state_.world().sum(total);
  exec::copy_bytes(sum, total.data(), sizeof(total));
}

void DiffusionSolver::measure_source(double* residual) {
  add_across_ranks(arrays_.vertex_source);
  exec::queue_sum<1>("residual", state_.view().domain.corner_count, MeasureSource{{arrays_}},
                     residual);
  add_across_ranks(residual);
}

void DiffusionSolver::iterate(double const* residual, double const* before, double* curvature) {
  DomainView const& domain = state_.view().domain;
  exec::launch("direction", domain.corner_count, TurnDirection{{arrays_}, {residual, before}});
  state_.update_ghosts(arrays_.direction.data, 1);

  exec::queue_sum<1>("product", domain.corner_count, FindProduct{domain, arrays_}, curvature);
  double* const ghosts = arrays_.product.data + domain.corner_count;
  add_across_ranks(curvature);
  corner_halo_.swap(ghosts, {}, ghosts, 1);
  exec::launch("add_ghosts", domain.shared_count, AddFromGhosts{domain, arrays_.product});

  exec::clear(arrays_.vertex_source);
  exec::launch("descend", domain.corner_count, Descend{arrays_, {residual, curvature}});
}

void DiffusionSolver::solve(double reduction) {
  StateView const& state = state_.view();
  for (Span<double> const values : {problem().solution, arrays_.direction, arrays_.vertex_diagonal,
                                    arrays_.vertex_source, state.scratch}) {
    exec::clear(values);
  }
  state_.update_ghosts(problem().coefficient.data, 1);
  exec::launch("diagonals", state.domain.corner_count, FindDiagonals{state.domain, arrays_});
  add_across_ranks(arrays_.vertex_diagonal);

  // The sums stay on the device, so that a GPU on its own need seldom wait for the host.
  std::array<double, 3> sums{};
  double* const on_device = state.scratch.data;
  constexpr int curvature = 2;
  int const between_tests = exec::launches_on_gpu && state_.world().size() == 1 ? 3 : 1;
  double goal = 0;
  for (int iteration = 0; iteration < most_iterations; ++iteration, ++iterations_) {
    int const residual = iteration % 2;
    measure_source(on_device + residual);
    if (iteration % between_tests == 0) {
      exec::copy_bytes(sums.data(), on_device, sizeof(sums));
      if (iteration == 0) goal = square(reduction) * sums[residual];
      if (!(sums[residual] > goal && (iteration == 0 || sums[curvature] > 0))) return;
    }
    iterate(on_device + residual, on_device + (1 - residual), on_device + curvature);
  }
}

}  // namespace fluence::radiation
