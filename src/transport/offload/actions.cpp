#include "transport/offload/actions.hpp"

#include "transport/offload/kernels.hpp"

namespace fluence::transport::offload {
namespace {

constexpr char const* plan_name = "plan";
constexpr char const* start_name = "start_tracks";

/// Runs a kernel over a count in the books. `more` are its members beyond those of a Mover.
template <class Kernel, class... More>
Action over(Launcher const& launcher, std::uint32_t const* count, char const* name,
            char const* after, More... more) {
  auto const launch = [&launcher, count, name, more...] {
    exec::launch(name, exec::DeviceCount{count, launcher.state.slot_count()},
                 Kernel{{{launcher.params, launcher.state}, launcher.offload}, more...});
  };
  return {name, {after}, {}, launch};
}

/// In a field, two forms of the kernel serve all problems, which halves the time to compile them.
Action advance(Launcher const& launcher, Scope scope, std::uint32_t const* count,
               char const* name) {
  Params const& params = launcher.params;
  if (params.field.kind == FieldKind::none) {
    return with_solid_set(params.solid_set, [&](auto known) {
      return over<Advance<known(), FieldKind::none>>(launcher, count, name, start_name, scope);
    });
  }
  if (params.field.kind == FieldKind::uniform && params.solid_set <= SolidSet::simple) {
    return over<Advance<SolidSet::simple, FieldKind::uniform>>(launcher, count, name, start_name,
                                                               scope);
  }
  return over<Advance<SolidSet::all, FieldKind::map>>(launcher, count, name, start_name, scope);
}

Action advance(Launcher const& launcher, Scope scope, Queue queue, char const* name) {
  Action action = advance(launcher, scope, &launcher.state.ledger->size(queue), name);
  action.tracks = {queue, 1};
  return action;
}

template <Process Which>
Action collisions(Launcher const& launcher, char const* name, char const* after) {
  return over<Collide<Which>>(launcher, &launcher.state.ledger->size(queue_of(Which)), name, after);
}

std::vector<Action> opening(Launcher const& launcher, std::uint32_t fused_stride) {
  Plan const plan{launcher.offload.books, launcher.state.slot_count(),
                  launcher.offload.records.size, fused_stride};
  return {{plan_name, {}, {}, [plan] { exec::launch(plan_name, 1, plan); }},
          over<Start>(launcher, &launcher.state.ledger->starting, start_name, plan_name)};
}

}  // namespace

std::vector<Action> Launcher::split_step(bool rayleigh) const {
  char const* const photons = "advance_photons";
  char const* const charged = "advance_charged";
  std::vector<Action> actions = opening(*this, 0);
  actions.insert(actions.end(),
                 {advance(*this, Scope::photons, Queue::photons, photons),
                  advance(*this, Scope::charged, Queue::charged, charged),
                  collisions<Process::photoelectric>(*this, "photoelectric", photons),
                  collisions<Process::compton>(*this, "compton", photons),
                  collisions<Process::pair_production>(*this, "pair_production", photons),
                  collisions<Process::ionisation>(*this, "ionisation", charged),
                  collisions<Process::bremsstrahlung>(*this, "bremsstrahlung", charged),
                  collisions<Process::annihilation>(*this, "annihilation", charged)});
  if (rayleigh) actions.push_back(collisions<Process::rayleigh>(*this, "rayleigh", photons));
  return actions;
}

std::vector<Action> Launcher::fused_step(std::uint32_t stride) const {
  std::vector<Action> actions = opening(*this, stride);
  actions.push_back(advance(*this, Scope::all, &offload.books->advancing, "advance_all"));
  return actions;
}

void Launcher::admit(Span<Arrival const> arrivals) const {
  exec::launch("admit", arrivals.size, Admit{{{params, state}, offload}, arrivals});
}

void Launcher::audit(Span<Account> totals) const {
  exec::launch("audit", totals.size, Audit{offload, totals});
}

void Launcher::gather_cells(std::uint32_t account, Span<CellEntry> list,
                            std::uint32_t* count) const {
  exec::launch("gather_cells", offload.cells.capacity,
               GatherCells{offload.cells.table(account), list, count});
}

}  // namespace fluence::transport::offload
