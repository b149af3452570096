#include "radiation/sweep/sweeper.hpp"

#include <cmath>
#include <numeric>

#include "radiation/sweep/ports.hpp"
#include "radiation/sweep/stage.hpp"

namespace fluence::radiation {

struct AddScaled {
  double* to;
  double const* from;
  double factor;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const { to[i] += factor * from[i]; }
};

namespace {

std::size_t front_size(Schedule const& schedule, BatchPlan const& plan) {
  return std::size_t{plan.angles} * schedule.most.slots * Seat::per_face * plan.groups;
}

}  // namespace

template <class Place>
Sweeper::Tables Sweeper::lay_out(Place& place, Domain const& domain, Schedule const& schedule) {
  return {schedule.view(place), place(domain.mirror_pairs),
          place.template zeros<Leg>(Itinerary::count_legs(schedule)),
          place.zeros(domain.borders.size() - domain.lagged_count)};
}

Sweeper::Sweeper(State& state, Domain const& domain, Schedule const& schedule,
                 BatchPlan const& plan, SweepSettings const& settings, exec::Profile& profile)
    : state_(state),
      plan_(plan),
      closure_(settings.closure),
      slots_(schedule.most.slots),
      itinerary_(schedule, state.view().groups, plan),
      tables_(lay_out(memory_, domain, schedule)),
      front_(front_size(schedule, plan)),
      next_front_(plan.carries ? front_.size() : 0),
      carried_(plan.carries ? state.view().flux.size : 0),
      next_opacity_(plan.carries ? state.view().opacity.size : 0),
      relay_(domain, schedule, itinerary_, state.view().groups, plan, profile),
      flux_(itinerary_.slices, plan, Itinerary::slice_bytes(schedule, plan), settings.scratch,
            profile) {
  exec::upload(tables_.legs, itinerary_.legs);
  if (Itinerary::count_calls(schedule, plan) > 0) {
    calls_ = exec::Array(itinerary_.list_calls(schedule, domain.view(InPlace{})));
  }
}

std::size_t Sweeper::table_bytes(Domain const& domain, Schedule const& schedule) {
  exec::Measurer measurer;
  lay_out(measurer, domain, schedule);
  return measurer.bytes + Relay::table_bytes(schedule);
}

std::size_t Sweeper::plan_bytes(Problem const& problem, Domain const& domain,
                                Schedule const& schedule, BatchPlan const& plan) {
  std::size_t const front = sizeof(double) * front_size(schedule, plan);
  std::size_t const carrying = front +
                               sizeof(double) * flux_size(problem, domain, schedule.cuts.size()) +
                               sizeof(Opacity) * domain.zone_count() * problem.groups();
  return front + (plan.carries ? carrying : 0) +
         sizeof(Call) * Itinerary::count_calls(schedule, plan) +
         Relay::buffer_bytes(schedule, problem.groups(), plan) + plan.resident_bytes +
         plan.buffers * Itinerary::slice_bytes(schedule, plan);
}

void Sweeper::guess_inflow() const {
  StateView const& state = state_.view();
  exec::launch("guess_inflow", state.flux.size - state.first_port(), GuessInflow{state, cuts()});
}

BatchSweep Sweeper::driven_sweep(bool reads) const {
  BatchSweep sweep;
  sweep.state = state_.view();
  sweep.schedule = tables_.schedule;
  sweep.closure = closure_;
  sweep.sums = sweep.state.change.data;
  sweep.front = front_.data();
  sweep.slots = slots_;
  sweep.stored.is_single = plan_.value_bytes == sizeof(float);
  sweep.stored.source_per_value = reads ? sweep.state.time_opacity * stored_unit_ : 0;
  return sweep;
}

BatchSweep Sweeper::carrying_sweep(StateView const& state) {
  exec::clear(carried_.span());
  carried_step_ = state.step;
  BatchSweep sweep = driven_sweep(false);
  sweep.state = state;
  sweep.is_driven = false;
  sweep.sums = carried_.data();
  sweep.front = next_front_.data();
  sweep.stored.source_per_value = state.time_opacity * stored_unit_;
  return sweep;
}

void Sweeper::sweep() {
  StateView const& state = state_.view();
  exec::clear(state.ports_of(state.change));
  if (plan_.carries && has_stored()) {
    exec::launch("carry", state.change.size, AddScaled{state.change.data, carried_.data(), 1});
  }
  pass({driven_sweep(!plan_.carries)});
  turn_outflow_to_inflow();
}

std::optional<StateView> Sweeper::look_ahead(double step) const {
  if (!plan_.carries || step == 0) return std::nullopt;
  StateView next = state_.view();
  next.set_step(step);
  next.opacity = next_opacity_.span();
  return next;
}

void Sweeper::sweep_last(double typical, std::optional<StateView> const& next) {
  StateView const& state = state_.view();
  exec::clear(state.ports_of(state.change));
  exec::clear(tables_.leakage);
  BatchSweep last = driven_sweep(true);
  last.leakage = tables_.leakage;
  if (plan_.value_bytes > 0) {
    // A power of two keeps a float's range round the flux, and changes no digit.
    stored_unit_ = last.stored.is_single ? std::exp2(std::logb(max(typical, 1e-200))) : 1;
    last.stored.value_per_flux = 1 / stored_unit_;
  }
  carried_step_ = 0;
  if (next) {
    pass({last, carrying_sweep(*next)});
  } else {
    pass({last});
  }
  turn_outflow_to_inflow();
}

void Sweeper::pass(std::initializer_list<BatchSweep> sweeps) {
  StoredFlux const& use = sweeps.begin()->stored;
  AngularFlux::Access const access{use.source_per_value != 0, use.value_per_flux != 0};
  flux_.pass(access, [&](Itinerary::Slice const& slice, std::byte* values) {
    std::size_t offset = 0;
    for (std::size_t i = slice.first_stage; i < slice.end_stage; ++i) {
      Itinerary::Stage const& stage = itinerary_.stages[i];
      Call const* const calls = calls_.size() > 0 ? calls_.data() + stage.first_call : nullptr;
      for (BatchSweep sweep : sweeps) {
        sweep.batch = slice.batch;
        sweep.stored.values = values != nullptr ? values + offset : nullptr;
        sweep_stage(sweep, {tables_.legs.data + stage.first_leg, calls, stage.visits});
        relay_.pass_front(i, sweep.front, slice.batch.groups);
      }
      offset += plan_.value_bytes * stage.corners * slice.batch.groups;
    }
  });
  sweeps_ += sweeps.size();
}

void Sweeper::turn_outflow_to_inflow() {
  StateView const& state = state_.view();
  exec::launch("reflect", state.domain.lagged_borders().size * state.groups,
               Reflect{state, tables_.mirror_pairs});
  exec::launch("swap_cuts", cuts().size * state.groups, SwapCuts{state, cuts()});
  relay_.swap_cuts(state.change.data + state.cut_port(0), state.groups);
  Span<double> const ports = state.ports_of(state.change);
  exec::launch("inflow", ports.size, AddScaled{ports.data, state.ports_of(state.flux).data, -1});
}

double Sweeper::leakage() const {
  std::vector<double> const powers = exec::download(tables_.leakage);
  return std::accumulate(powers.begin(), powers.end(), 0.0);
}

}  // namespace fluence::radiation
