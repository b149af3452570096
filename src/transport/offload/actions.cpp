#include "transport/offload/actions.hpp"

#include "transport/offload/kernels.hpp"

namespace fluence::transport::offload {
namespace {

constexpr char const* plan_name = "plan";
constexpr char const* start_name = "start_tracks";

template <class Kernel>
Kernel kernel_for(Launcher const& launcher) {
  Kernel kernel{};
  static_cast<Mover&>(kernel) = {launcher.params, launcher.state, launcher.offload};
  return kernel;
}

/// Runs a kernel over a count in the books.
template <class Kernel>
Action over(Launcher const& launcher, std::uint32_t const* count, char const* name,
            char const* after) {
  auto const launch = [&launcher, count, name] {
    exec::launch(name, exec::DeviceCount{count, launcher.state.slot_count()},
                 kernel_for<Kernel>(launcher));
  };
  return {name, {after}, {}, launch};
}

template <class Kernel>
Action over(Launcher const& launcher, Queue queue, char const* name, char const* after) {
  Action action = over<Kernel>(launcher, &launcher.state.ledger->size(queue), name, after);
  action.tracks = {queue, 1};
  return action;
}

/// The same for a kernel that moves charged tracks, in the form that suits the problem.
template <template <Repertoire, FieldKind> class Kernel, class Items>
Action in_field(Launcher const& launcher, Items items, char const* name) {
  FieldKind const kind = launcher.params.field.kind;
  return with_repertoire(launcher.params.repertoire, [&](auto known) {
    if (kind == FieldKind::none) {
      return over<Kernel<known(), FieldKind::none>>(launcher, items, name, start_name);
    }
    if (kind == FieldKind::uniform) {
      return over<Kernel<known(), FieldKind::uniform>>(launcher, items, name, start_name);
    }
    return over<Kernel<known(), FieldKind::map>>(launcher, items, name, start_name);
  });
}

template <Process Which>
Action collisions(Launcher const& launcher, char const* name, char const* after) {
  return over<Collide<Which>>(launcher, queue_of(Which), name, after);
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
  Action const move_photons = with_repertoire(params.repertoire, [&](auto known) {
    return over<MovePhotons<known()>>(*this, Queue::photons, photons, start_name);
  });
  std::vector<Action> actions = opening(*this, 0);
  actions.insert(actions.end(),
                 {move_photons, in_field<MoveCharged>(*this, Queue::charged, charged),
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
  actions.push_back(in_field<MoveAll>(*this, &offload.books->advancing, "advance_all"));
  return actions;
}

void Launcher::admit(Span<Arrival const> arrivals) const {
  exec::launch("admit", arrivals.size, Admit{{params, state, offload}, arrivals});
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
