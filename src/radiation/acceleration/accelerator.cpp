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
    double const share =
        lagged < at_mirrors ? domain.reflectance(domain.shared_count + lagged / state.pairs()) : 1;
    state.change[state.first_lagged() + i] +=
        share * state.work[upwind * state.groups + i % state.groups] / four_pi;
  }
};

Accelerator::Accelerator(State& state, Domain const& domain, Span<Cut const> cuts, double extent)
    : state_(state),
      cuts_(cuts),
      extent_(extent),
      diffusion_(state, domain, extent),
      scatters_(state.view().groups),
      device_scatters_(scatters_),
      stiffness_(Stiffness::count * (scatters_.size() + 2)),
      short_errors_(scatters_.size() > 1 ? domain.corner_count() : 0),
      all_shares_(short_errors_.size()) {}

std::size_t Accelerator::bytes(parallel::World const& world, Domain const& domain,
                               std::uint32_t groups) {
  return DiffusionSolver::bytes(world, domain) + groups +
         sizeof(double) * Stiffness::count * (groups + 2) +
         (groups > 1 ? (sizeof(ShortError) + sizeof(double)) * domain.corner_count() : 0);
}

void Accelerator::begin_step(std::vector<double> const& scattering_shares) {
  for (std::size_t g = 0; g < scatters_.size(); ++g) {
    scatters_[g] = scatters_.size() > 1 && scattering_shares[g] > 0.4 ? 1 : 0;
  }
  if (scatters_.size() > 1) exec::upload(device_scatters_.span(), scatters_);
  corrects_short_errors_ = false;
}

double Accelerator::contrast() const {
  std::vector<double> largest = stiffness_.download();
  state_.world().largest(largest);
  double contrast = 1;
  for (std::size_t first = 0; first < largest.size(); first += Stiffness::count) {
    double const* const its = &largest[first];
    contrast = max(contrast, min(its[Stiffness::coefficient] * its[Stiffness::inverse_coefficient],
                                 its[Stiffness::reach]));
  }
  return contrast;
}

void Accelerator::correct(bool is_far) {
  constexpr double reduction = 1e-2;  // a correction need not be close
  StateView const& state = state_.view();
  std::uint32_t const corners = state.domain.corner_count;
  ErrorView error{state,
                  diffusion_.problem(),
                  device_scatters_.span(),
                  short_errors_.span(),
                  all_shares_.span(),
                  extent_};
  exec::clear(stiffness_.span());
  auto const pose = [&](char const* name, std::uint32_t number, auto const& kernel) {
    Span<double> const largest =
        stiffness_.span().subspan(Stiffness::count * number, Stiffness::count);
    exec::queue_largest<Stiffness::count>(name, corners, kernel, largest.data);
    return largest;
  };
  for (std::uint32_t g = 0; g < state.groups; ++g) {
    if (scatters_[g] == 0) continue;
    pose("pose_group", g, PoseGroup{error, g});
    diffusion_.solve(reduction);
    exec::launch("correct_group", corners, CorrectGroup{error, g});
  }

  if (state.groups > 1 && state.step > 0 && (is_far || corrects_short_errors_)) {
    Span<double> const on_device = pose("pose_short", state.groups, PoseShortGrey{error});
    if (!corrects_short_errors_) {
      std::vector<double> largest = exec::download(on_device);
      state_.world().largest(largest);
      corrects_short_errors_ = largest[Stiffness::missed] > 0.3;  // or it would not repay its time
    }
  }
  if (corrects_short_errors_) {
    diffusion_.solve(reduction);
    exec::launch("keep_short", corners, KeepShortGrey{error});
  } else {
    error.short_errors = {};
  }

  pose("pose_grey", state.groups + 1, PoseGrey{error});
  diffusion_.solve(reduction);
  exec::launch("correct_grey", corners, CorrectGrey{error});

  state_.update_ghosts(state.work.data, state.groups);
  exec::launch("correct_lagged", state.lagged_of(state.change).size, CorrectLagged{state, cuts_});
}

}  // namespace fluence::radiation
