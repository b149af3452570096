#include "radiation/sweep/sweeper.hpp"

#include <numeric>

#include "radiation/sweep/corner_balance.hpp"
#include "radiation/sweep/ports.hpp"
#include "radiation/sweep/tetrahedron.hpp"

namespace fluence::radiation {

/// One level of every angle in a batch, for `blocks` blocks of N groups. Neighbouring threads take
/// the groups of one zone, and so read neighbouring numbers and share its geometry.
template <int N>
struct SweepLevel {
  BatchSweep sweep;
  std::uint32_t level;
  std::uint32_t width;  ///< the most zones that any of the angles has in this level
  std::uint32_t first_group;
  std::uint32_t blocks;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const place = i / blocks % width;
    std::uint32_t const angle = i / blocks / width;
    auto const [first, count] = sweep.schedule.level(sweep.batch.first_angle + angle, level);
    if (place >= count) return;
    std::size_t const pair = (sweep.batch.first_angle + angle) / 2;
    Visit const visit = sweep.schedule.visits[pair * sweep.state.domain.zone_count + first + place];
    ZoneTask<N> const zone(sweep, visit, angle, first_group + i % blocks * N);
    if (zone.corners() == 4 && zone.closure() != Closure::upstream) {
      solve_tetrahedron(zone);
    } else {
      CornerBalance<N>::solve(zone);
    }
  }
};

/// Takes as many of the batch's groups as it can in blocks of N, and the rest in smaller ones.
template <int N>
void sweep_level(BatchSweep const& sweep, std::uint32_t level, std::uint32_t width,
                 std::uint32_t first_group = 0) {
  std::uint32_t const blocks = (sweep.batch.groups - first_group) / N;
  exec::launch("sweep", sweep.batch.angles * width * blocks,
               SweepLevel<N>{sweep, level, width, first_group, blocks});
  if constexpr (N > 1) sweep_level<N / 2>(sweep, level, width, first_group + blocks * N);
}

struct FillIsotropic {
  StateView state;
  Batch batch;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const corner = i / batch.groups;
    std::uint32_t const group = i % batch.groups;
    double const flux = state.flux[corner * state.groups + batch.first_group + group] / four_pi;
    for (std::uint32_t a = 0; a < batch.angles; ++a) batch.fresh[batch.at(a, corner, group)] = flux;
  }
};

struct AddScaled {
  double* to;
  double const* from;
  double factor;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const { to[i] += factor * from[i]; }
};

template <class Place>
Sweeper::Tables Sweeper::lay_out(Place& place, Domain const& domain, Schedule const& schedule) {
  return {schedule.view(place), place(domain.mirror_pairs),
          place.zeros(domain.borders.size() - domain.lagged_count)};
}

Sweeper::Sweeper(State& state, Domain const& domain, Schedule const& schedule,
                 BatchPlan const& plan, Closure closure, exec::Profile& profile)
    : state_(state),
      host_schedule_(schedule.view(InPlace{})),
      plan_(plan),
      closure_(closure),
      tables_(lay_out(memory_, domain, schedule)),
      carried_(memory_.zeros(plan.carries ? state.view().flux.size : 0)),
      flux_({0, state.view().ordinates.size, 0, state.view().groups, domain.corner_count()}, plan,
            profile) {}

std::size_t Sweeper::table_bytes(Domain const& domain, Schedule const& schedule) {
  exec::Measurer measurer;
  lay_out(measurer, domain, schedule);
  return measurer.bytes;
}

void Sweeper::guess_inflow() const {
  StateView const& state = state_.view();
  exec::launch("guess_inflow", state.flux.size - state.first_port(), GuessInflow{state, cuts()});
}

void Sweeper::store_isotropic_flux() {
  if (!plan_.keeps_flux) return;
  flux_.pass({.stores = true}, [&](Batch const& batch) {
    exec::launch("fill", batch.corners * batch.groups, FillIsotropic{state_.view(), batch});
  });
}

void Sweeper::begin_step() {
  if (!plan_.carries) return;
  exec::clear(carried_);
  sweep_all({.reads = true}, false, carried_.data, false);
}

void Sweeper::sweep(bool is_last) {
  StateView const& state = state_.view();
  Span<double> const ports = state.ports_of(state.change);
  exec::clear(ports);
  bool const reads = plan_.keeps_flux && (is_last || !plan_.carries);
  if (!reads) exec::launch("carry", carried_.size, AddScaled{state.change.data, carried_.data, 1});
  if (is_last) exec::clear(tables_.leakage);
  sweep_all({reads, plan_.keeps_flux && is_last}, true, state.change.data, is_last);

  state_.halo().start(ports.data, state.pairs() * state.groups);
  std::uint32_t const reflecting = state.domain.lagged_count - state.domain.shared_count;
  exec::launch("reflect", reflecting * state.groups, Reflect{state, tables_.mirror_pairs});
}

void Sweeper::sweep_all(AngularFlux::Access access, bool is_driven, double* sums,
                        bool tallies_leakage) {
  DomainView const& domain = state_.view().domain;
  flux_.pass(access, [&](Batch const& batch) {
    BatchSweep const sweep{state_.view(), tables_.schedule, batch, closure_, is_driven, sums};
    std::uint32_t const end = batch.first_angle + batch.angles;
    for (std::uint32_t level = 0;; ++level) {
      std::uint32_t width = 0;
      for (std::uint32_t angle = batch.first_angle; angle < end; ++angle) {
        width = max(width, host_schedule_.level(angle, level).count);
      }
      if (width == 0) break;
      sweep_level<exec::launches_on_gpu ? 1 : 8>(sweep, level, width);
    }

    std::uint32_t const borders = tallies_leakage ? domain.borders.size : domain.lagged_count;
    exec::launch("borders", borders * batch.groups, CollectBorders{sweep, tables_.leakage});
    std::uint32_t const first_cut = host_schedule_.first_cut[batch.first_angle / 2];
    std::uint32_t const cut_count = host_schedule_.first_cut[(end + 1) / 2] - first_cut;
    exec::launch("cuts", cut_count * batch.groups, CollectCuts{sweep, first_cut});
  });
  ++sweeps_;
}

void Sweeper::receive_inflow() const {
  StateView const& state = state_.view();
  Span<double> const ports = state.ports_of(state.change);
  state_.halo().finish(ports.data);
  exec::launch("inflow", ports.size, AddScaled{ports.data, state.ports_of(state.flux).data, -1});
}

double Sweeper::leakage() const {
  std::vector<double> const powers = exec::download(tables_.leakage);
  return std::accumulate(powers.begin(), powers.end(), 0.0);
}

}  // namespace fluence::radiation
