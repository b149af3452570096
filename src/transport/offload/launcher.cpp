#include "transport/offload/launcher.hpp"

#include "transport/offload/client.hpp"
#include "transport/stepping/step_actions.hpp"

namespace fluence::transport::offload {
namespace {

struct SubmitTracks {
  Client client;
  Span<IncomingTrack const> tracks;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    client.submit(tracks[index], index);
  }
};

struct SumBalances {
  OffloadState offload;
  Span<EventEnergyBalance> totals;

  FLUENCE_FUNCTION void operator()(std::uint32_t subevent) const {
    EventEnergyBalance total;
    for (std::uint32_t i = 0; i < EventEnergyBalance::parts; ++i) {
      total.add(offload.balance(subevent, i));
    }
    totals[subevent] = total;
  }
};

/// Empties a table of cells into a list.
struct GatherCells {
  CellEntry* table;
  Span<CellEntry> list;
  std::uint32_t* count;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (table[index].key.low == 0) return;
    exec::append(list, count) = table[index];
    table[index] = {};
  }
};

Client client_of(Launcher const& launcher) {
  return {{launcher.params, launcher.state}, launcher.offload};
}

using Actions = StepActions<Client>;

/// One kernel serves every scope, and in a field two forms of it serve all problems, since each
/// takes long to compile. The precise list has one form for charged tracks, and is never fused.
Actions::Launch advance(Actions const& make, Params const& params, Scope scope) {
  if (scope == Scope::charged && params.physics.options.list == PhysicsList::precise) {
    return make.advance<SolidSet::all, FieldKind::map, Scope::charged, true>();
  }
  if (params.field.kind == FieldKind::none) {
    return with_solid_set(params.solid_set, [&](auto known) {
      return make.advance<decltype(known)::value, FieldKind::none, Scope::all>(scope);
    });
  }
  if (params.field.kind == FieldKind::uniform && params.solid_set <= SolidSet::simple) {
    return make.advance<SolidSet::simple, FieldKind::uniform, Scope::all>(scope);
  }
  return make.advance<SolidSet::all, FieldKind::map, Scope::all>(scope);
}

}  // namespace

std::vector<Action> Launcher::split_step() const {
  Actions const make([this] { return client_of(*this); }, &has_muons);
  return make.split_step(make.start<Client>(), advance(make, params, Scope::photons),
                         advance(make, params, Scope::charged));
}

std::vector<Action> Launcher::fused_step(std::uint32_t steps) const {
  Actions const make([this] { return client_of(*this); }, &has_muons);
  return make.fused_step(make.start<Client>(), advance(make, params, Scope::all), steps);
}

void Launcher::submit(Span<IncomingTrack const> tracks) const {
  exec::launch("submit_tracks", tracks.size, SubmitTracks{client_of(*this), tracks});
}

void Launcher::sum_balances(Span<EventEnergyBalance> totals) const {
  exec::launch("sum_balances", totals.size, SumBalances{offload, totals});
}

void Launcher::gather_cells(std::uint32_t subevent, Span<CellEntry> list,
                            std::uint32_t* count) const {
  exec::launch("gather_cells", offload.cells.capacity,
               GatherCells{offload.cells.table(subevent), list, count});
}

}  // namespace fluence::transport::offload
