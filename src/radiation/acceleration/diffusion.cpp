#include "radiation/acceleration/diffusion.hpp"

#include "radiation/acceleration/conjugate_gradients.hpp"

namespace fluence::radiation {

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

namespace {

template <class Place>
DiffusionSolver::Arrays lay_out(Place& place, Domain const& domain, double extent) {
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
      .progress = place.template zeros<DiffusionSolver::Progress>(1).data,
      .vertex_of = place(domain.vertices.of_corner),
      .positions = place.template zeros<Vec3>(domain.vertices.positions.size()),
      .ghost_volumes = place.zeros(domain.vertices.ghost_volumes.size()),
  };
}

}  // namespace

DiffusionSolver::DiffusionSolver(State& state, Domain const& domain, double extent)
    : state_(state),
      multigrid_(state.world(), domain),
      arrays_(lay_out(memory_, domain, extent)),
      halo_(domain.neighbours, 1) {
  arrays_.vertices = multigrid_.finest();
  follow_nodes(domain);
}

void DiffusionSolver::follow_nodes(Domain const& domain) {
  exec::upload(arrays_.positions, domain.vertices.positions);
  exec::upload(arrays_.ghost_volumes, domain.vertices.ghost_volumes);
  DomainView const& mesh = state_.view().domain;
  exec::launch("link_corners", mesh.corner_count, LinkCorners{mesh, arrays_.matrix});
}

std::size_t DiffusionSolver::bytes(parallel::World const& world, Domain const& domain) {
  exec::Measurer measurer;
  lay_out(measurer, domain, 1);
  return Multigrid::bytes(world, domain.vertices) + Halo::bytes(domain.neighbours, 1) +
         measurer.bytes;
}

DiffusionSolver::Progress DiffusionSolver::read_progress() const {
  Progress progress;
  exec::copy_bytes(&progress, arrays_.progress, sizeof(progress));
  return progress;
}

void DiffusionSolver::add_across_ranks(double* sum) const {
  if (state_.world().size() == 1) return;
  std::array<double, 1> total{};
  exec::copy_bytes(total.data(), sum, sizeof(total));
  state_.world().sum(total);
  exec::copy_bytes(sum, total.data(), sizeof(total));
}

/// The aggregates suit the opacities for which they were chosen. They are chosen again when the
/// iterations that new ones might have saved have cost about as much as choosing them does.
void DiffusionSolver::adapt() {
  constexpr std::uint64_t cost_in_iterations = exec::launches_on_gpu ? 200 : 50;
  excess_to_adapt_at_ = seen_.excess_iterations + cost_in_iterations;
  multigrid_.adapt();
  if (state_.world().size() > 1) return;
  iteration_.emplace();
  iteration_->add([this] { iterate(); }, {});
  iteration_->finish();
}

void DiffusionSolver::precondition(bool is_first, double reduction) {
  multigrid_.cycle();
  exec::queue_sum<1>("residual", arrays_.vertices.nodes, MeasureVertices{arrays_.vertices},
                     &arrays_.progress->new_residual);
  add_across_ranks(&arrays_.progress->new_residual);
  exec::launch("test_residual", 1, TestResidual{arrays_.progress, is_first, reduction});
}

void DiffusionSolver::iterate() {
  DomainView const& domain = state_.view().domain;
  exec::launch("direction", domain.corner_count, TurnDirection{arrays_});
  state_.update_ghosts(arrays_.direction.data, 1);

  exec::queue_sum<1>("product", domain.corner_count, FindProduct{domain, arrays_},
                     &arrays_.progress->curvature);
  double* const ghosts = arrays_.product.data + domain.corner_count;
  add_across_ranks(&arrays_.progress->curvature);
  halo_.swap(ghosts, {}, ghosts, 1);
  exec::launch("add_ghosts", domain.shared_count, AddFromGhosts{domain, arrays_.product});

  exec::queue_sum<1>("descend", domain.corner_count, Descend{arrays_},
                     &arrays_.progress->new_residual);
  precondition(false, 0);
}

void DiffusionSolver::solve(double reduction) {
  constexpr std::uint32_t most_corners_in_a_block = 4096;
  constexpr std::uint64_t solves_between_looks = 16;
  DomainView const& domain = state_.view().domain;
  bool const must_adapt = seen_.excess_iterations >= excess_to_adapt_at_;
  if (std::optional<CoarseLevels> const levels = multigrid_.whole();
      levels && !must_adapt && domain.corner_count <= most_corners_in_a_block) {
    exec::launch_blocks("diffusion", 1, SolveInBlock{domain, arrays_, *levels, reduction});
    if (++solves_ % solves_between_looks == 0) seen_ = read_progress();
    return;
  }

  exec::clear(arrays_.vertices.conductance);
  exec::clear(arrays_.vertices.removal);
  state_.update_ghosts(problem().coefficient.data, 1);
  exec::queue_sum<1>("begin_solve", domain.corner_count, BeginSolve{domain, arrays_},
                     &arrays_.progress->new_residual);
  if (must_adapt) adapt();
  multigrid_.coarsen_matrices();
  precondition(true, reduction);

  // A GPU on its own need not wait for the host in the iterations that it will surely need.
  if (exec::launches_on_gpu && iteration_) {
    for (std::uint32_t i = 0; i < seen_.iterations * 2 / 3; ++i) iteration_->replay();
  }
  for (seen_ = read_progress(); !seen_.is_done; seen_ = read_progress()) {
    iteration_ ? iteration_->replay() : iterate();
  }
}

}  // namespace fluence::radiation
