#include "radiation/acceleration/accelerator.hpp"

#include "exec/reduce.hpp"
#include "radiation/acceleration/grey.hpp"

namespace fluence::radiation {

/// Gives each lagged face the correction of the corner that feeds it, as isotropic radiation.
struct CorrectLagged {
  StateView state;
  Span<Cut const> cuts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    DomainView const& domain = state.domain;
    std::uint32_t const lagged = i / state.groups;
    Span<Border const> const borders = domain.lagged_borders();
    std::uint32_t const at_mirrors = borders.size * state.pairs();
    std::uint32_t const upwind = lagged < at_mirrors
                                     ? borders[lagged / state.pairs()].corner
                                     : domain.sides[cuts[lagged - at_mirrors].side].across;
    state.change[state.first_lagged() + i] +=
        state.work[upwind * state.groups + i % state.groups] / four_pi;
  }
};

Accelerator::Accelerator(State& state, Domain const& domain, Span<Cut const> cuts, double extent)
    : state_(state),
      cuts_(cuts),
      extent_(extent),
      diffusion_(state, domain, extent),
      scatters_(state.view().groups),
      device_scatters_(scatters_) {}

std::size_t Accelerator::bytes(Domain const& domain, std::uint32_t groups) {
  return DiffusionSolver::bytes(domain) + groups;
}

void Accelerator::begin_step(std::vector<double> const& scattering_shares) {
  for (std::size_t g = 0; g < scatters_.size(); ++g) {
    scatters_[g] = scatters_.size() > 1 && scattering_shares[g] > 0.4 ? 1 : 0;
  }
  exec::upload(device_scatters_.span(), scatters_);
}

void Accelerator::correct() {
  StateView const& state = state_.view();
  std::uint32_t const corners = state.domain.corner_count;
  ErrorView const error{state, diffusion_.problem(), device_scatters_.span(), extent_};
  contrast_ = 1;
  auto const solve = [&](char const* name, auto const& pose) {
    auto stiffness = exec::largest<Stiffness::count>(name, corners, pose, state.scratch);
    state_.world().largest(stiffness);
    double const contrast =
        min(stiffness[Stiffness::coefficient] * stiffness[Stiffness::inverse_coefficient],
            min(stiffness[Stiffness::reach], 1e12));
    contrast_ = max(contrast_, contrast);
    // The solution is only a correction, so the residual need not fall far. What is left of it
    // matters in proportion to the gain. But an error of a whole cavity adds less to the residual
    // than others do, by the root of the contrast, and if this solve misses it so do the sweeps.
    diffusion_.solve(1e-2 / max(clamp(stiffness[Stiffness::gain], 1.0, 10.0), std::sqrt(contrast)));
  };
  for (std::uint32_t g = 0; g < state.groups; ++g) {
    if (scatters_[g] == 0) continue;
    solve("pose_group", PoseGroup{error, g});
    exec::launch("correct_group", corners, CorrectGroup{error, g});
  }
  solve("pose_grey", PoseGrey{error});
  exec::launch("correct_grey", corners, CorrectGrey{error});

  state_.update_ghosts(state.work.data, state.groups);
  exec::launch("correct_lagged", state.lagged_of(state.change).size, CorrectLagged{state, cuts_});
}

}  // namespace fluence::radiation
